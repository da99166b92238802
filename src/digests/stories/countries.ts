// Countries are the one kind of name that the runtime can translate.

let finder: { pattern: RegExp; codes: Map<string, string> } | undefined;

function makeFinder(): NonNullable<typeof finder> {
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  const regions = letters.flatMap((first) => letters.map((second) => first + second));
  const codes = new Map<string, string>();
  for (const locale of ['en', 'zh-CN']) {
    for (const style of ['long', 'short'] as const) {
      const names = new Intl.DisplayNames(locale, { type: 'region', style, fallback: 'none' });
      for (const region of regions) {
        const name = names.of(region);
        // A former code, such as UK, has the name of the present one.
        if (name && /^[\p{L} ]+$/u.test(name))
          codes.set(name, new Intl.Locale('und', { region }).maximize().region ?? region);
      }
    }
  }
  const longestFirst = [...codes.keys()].sort((a, b) => b.length - a.length);
  return { pattern: new RegExp(`(?<![A-Za-z])(?:${longestFirst.join('|')})(?![A-Za-z])`, 'g'), codes };
}

/** The countries that a text names, in Chinese or English, each with its code and its place. */
export function countriesIn(text: string): { code: string; start: number; end: number }[] {
  finder ??= makeFinder();
  const { pattern, codes } = finder;
  return [...text.matchAll(pattern)].map(({ 0: name, index }) => ({
    code: codes.get(name) as string,
    start: index,
    end: index + name.length,
  }));
}
