// A lazy loader puts a placeholder in `src`, and the real picture where its script will find it.

type Attributes = Record<string, string>;

export const PICTURE_FILE = /\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|[?#!@~])/i;
const ADDRESS = /^(?:https?:|\.{0,2}\/)/i;
const SOURCE_NAME = /src|original|lazy|echo|bg|background|im(?:age|g)/;
const STAND_IN_NAME = /placeholder|fallback|default|error|lqip|blur|low|loading|hover|link|href|share|pin/;
const STAND_IN_FILE =
  /^data:|^about:|(?:^|\/)(?:[\w-]{0,80}placeholder[\w-]{0,80}|blank|spacer|loading|lazy(?:load)?|pixel|transparent|1x1)\.\w+(?:$|\?)/i;

/** The widest of a `srcset`. An address may have commas in it, so only one after a size or before a space parts two. */
function widest(srcset = ''): string {
  const candidates = srcset.split(/(?<=\s[\d.]{1,9}[wx])\s?,|,\s/).map((candidate) => {
    const [address = '', size = '1'] = candidate.trim().split(/\s+/);
    return { address, size: Number.parseFloat(size) };
  });
  return candidates.sort((a, b) => b.size - a.size)[0]?.address ?? '';
}

/** Each loader has its own name for the attribute, so any `data-` attribute that holds a picture's address will do. */
function deferred(attributes: Attributes): string[] {
  const own = Object.entries(attributes)
    .filter(([name]) => /^(?:data-|_|lazy|original)/.test(name) && !STAND_IN_NAME.test(name))
    .map(([name, value]) => ({ name, address: name.endsWith('set') ? widest(value) : value.trim() }))
    .filter(({ name, address }) => {
      const isFile = PICTURE_FILE.test(address) && (address.includes('/') || /src|original/.test(name));
      return (isFile && !/^[{[]/.test(address)) || (SOURCE_NAME.test(name) && ADDRESS.test(address));
    });
  const usual = own.filter(({ name }) => /src$|original$/.test(name));
  return [...usual, ...own].map(({ address }) => address);
}

const background = (style = ''): string => /url\(\s*["']?([^"'()]{1,2000})/i.exec(style)?.[1] ?? '';

/** The picture that some elements stand for, such as an `img` and its `source`s, or `''`. */
export function realPicture(elements: Attributes[]): string {
  const addresses = [
    ...elements.flatMap(deferred),
    ...elements.map(({ src = '' }) => src.trim()),
    ...elements.map(({ srcset }) => widest(srcset)),
    ...elements.map(({ style }) => background(style)),
  ];
  return addresses.find((address) => address && !STAND_IN_FILE.test(address)) ?? '';
}
