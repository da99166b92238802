// Made-up English and Chinese that compresses and indexes like real prose: 8,000 words with Zipf frequencies.
const VOCABULARY = 8000;

/** The same seed gives the same numbers, in [0, 1). */
export function seededRandom(seed) {
  let state = Math.imul(seed + 1, 2_654_435_761) | 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  for (let warmUp = 0; warmUp < 8; warmUp++) next();
  return next;
}

function language(common, syllables, gap, fullStop, sentenceWords) {
  const random = seededRandom(syllables.length);
  const coin = () =>
    Array.from({ length: random() < 0.4 ? 3 : 2 }, () => syllables[Math.floor(random() * syllables.length)]).join(
      '',
    );
  const words = Array.from({ length: VOCABULARY }, (_, rank) => common[rank] ?? coin());
  const say = (draw, count) =>
    Array.from({ length: count }, () => words[Math.floor(VOCABULARY ** draw()) - 1]).join(gap);
  const sentences = (draw, count) =>
    Array.from(
      { length: count },
      () => say(draw, Math.ceil(sentenceWords * (0.6 + 0.8 * draw()))) + fullStop,
    ).join('');
  return { words, say, sentences };
}

const consonants = [...'bcdfgklmnprstv'];
export const ENGLISH = language(
  'the a of to and in is it on for as by at be this are was from have not model chip market'.split(' '),
  consonants.flatMap((first, i) => [...'aeio'].map((vowel, j) => first + vowel + ((i + j) % 3 === 0 ? 'n' : ''))),
  ' ',
  '. ',
  17,
);
export const CHINESE = language(
  '的 是 将 与 已经 今天 企业 产品 用户 平台 智能 芯片 行业 服务 系统'.split(' '),
  Array.from({ length: 150 }, (_, i) => String.fromCodePoint(0x4e00 + i * 97)),
  '',
  '。',
  15,
);
