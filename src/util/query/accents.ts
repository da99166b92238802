// People leave these out when they type. The tokenizer itself takes accents off Latin letters alone.

const ACCENTED = /[\u0370-\u03ff\u1f00-\u1fff][\u0300-\u036f]*|[Ёёİ]/g;
const VOWEL_POINTS = /[\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670]/g;
/** Unicode does not take these for a letter with an accent. */
const PLAIN_LETTERS: Record<string, string> = {
  ς: 'σ',
  ł: 'l',
  ø: 'o',
  đ: 'd',
  ı: 'i',
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
};
const SPECIAL_LETTER = /[σςłøđıßæœ]/giu;

const bare = (letter: string): string => letter.normalize('NFD').charAt(0);

/** All of the above lie in this range. Most text beyond ASCII has only quotation marks or Chinese. */
const MAYBE_ACCENTED = /[\u00c6-\u1fff]/;

export function withoutAccents(text: string): string {
  if (!MAYBE_ACCENTED.test(text)) return text;
  return text
    .replace(ACCENTED, bare)
    .replace(VOWEL_POINTS, '')
    .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter.toLowerCase()] ?? letter.toLowerCase());
}
