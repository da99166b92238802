// Compares texts by their vectors. To a model, two headlines on one subject look like one story, and two languages
// look like two subjects. So each language's mean is taken away first, which leaves what is particular to a text.

export interface Embedded {
  vector: Int8Array;
  /** What brings the vector to a length of 1. */
  unit: number;
  isChinese: boolean;
}

/** Unrelated texts are this far from 0, whatever the model, once `closeness` has scaled them. */
const USUAL_SPREAD = 0.1;
/** No real model has less. Without it, vectors that are mostly zeros would make everything close. */
const LEAST_SPREAD = 0.05;
const SPREAD_SAMPLE = 120;

export function embedded(vector: Int8Array, isChinese: boolean): Embedded {
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += (vector[i] as number) ** 2;
  return { vector, unit: 1 / Math.sqrt(squares), isChinese };
}

function meanOf(texts: Embedded[], dimensions: number): Float32Array {
  const mean = new Float32Array(dimensions);
  for (const { vector, unit } of texts) {
    const share = unit / texts.length;
    for (let i = 0; i < dimensions; i++) mean[i] = (mean[i] as number) + (vector[i] as number) * share;
  }
  return mean;
}

/** What the texts of one topic have in common, and how each differs from that. */
export class Meanings {
  private readonly means: Float32Array[];
  private readonly scale: number;
  private readonly first: Float32Array;
  private readonly second: Float32Array;

  /** `texts` stand for the topic. All vectors have one length. */
  constructor(texts: Embedded[]) {
    const dimensions = texts[0]?.vector.length ?? 0;
    this.first = new Float32Array(dimensions);
    this.second = new Float32Array(dimensions);
    this.means = [false, true].map((isChinese) =>
      meanOf(
        texts.filter((text) => text.isChinese === isChinese),
        dimensions,
      ),
    );
    this.scale = USUAL_SPREAD / Math.max(this.spreadAmong(texts), LEAST_SPREAD);
  }

  /** About 0 for unrelated texts, and over 0.5 for two tellings of one story. */
  closeness(a: Embedded, b: Embedded): number {
    return this.cosine(a, b) * this.scale;
  }

  /** The text's vector without its language's mean. The next call overwrites it. */
  centred({ vector, unit, isChinese }: Embedded, into = this.first): Float32Array {
    const mean = this.means[Number(isChinese)] as Float32Array;
    for (let i = 0; i < into.length; i++) into[i] = (vector[i] as number) * unit - (mean[i] as number);
    return into;
  }

  private cosine(a: Embedded, b: Embedded): number {
    const one = this.centred(a, this.first);
    const other = this.centred(b, this.second);
    let product = 0;
    let squaresOfOne = 0;
    let squaresOfOther = 0;
    for (let i = 0; i < one.length; i++) {
      const x = one[i] as number;
      const y = other[i] as number;
      product += x * y;
      squaresOfOne += x * x;
      squaresOfOther += y * y;
    }
    return product / Math.sqrt(squaresOfOne * squaresOfOther) || 0;
  }

  /** Only unrelated pairs have a negative cosine, so those show the spread without any labels. */
  private spreadAmong(texts: Embedded[]): number {
    const step = Math.ceil(texts.length / SPREAD_SAMPLE);
    const sample = texts.filter((_, i) => i % step === 0);
    const cosines = sample.flatMap((a, i) => sample.slice(0, i).map((b) => this.cosine(a, b)));
    const negative = cosines.filter((cosine) => cosine < 0);
    return Math.sqrt(negative.reduce((sum, cosine) => sum + cosine * cosine, 0) / negative.length) || 0;
  }
}
