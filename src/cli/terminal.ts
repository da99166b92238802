import { eastAsianWidth } from 'get-east-asian-width';
import { printable } from '../util/text.js';

const COLORS = { red: 31, green: 32, yellow: 33, gray: 90 };
export type Color = keyof typeof COLORS;

/** Text is made printable on its way into a table, so a cell's colour is the only escape code in it. */
export type Cell = string | number | null | { text: string; color: Color };

function usesColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY === true && TERM !== 'dumb';
}

/** Columns on a terminal: two for a Chinese character, none for a combining mark. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, '')].reduce(
    (sum, char) => sum + eastAsianWidth(char.codePointAt(0) ?? 0),
    0,
  );
}

/** Aligned columns. The last is not padded, so it may be long. */
export function table(rows: Cell[][]): string[] {
  const colored = usesColor();
  const texts = rows.map((row) =>
    row.map((cell) => printable(String(typeof cell === 'object' ? (cell?.text ?? '-') : cell))),
  );
  const widths = (texts[0] ?? []).map((_, column) =>
    texts.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0),
  );
  return texts.map((row, r) => {
    const cells = row.map((text, column) => {
      const cell = rows[r]?.[column];
      const painted =
        colored && typeof cell === 'object' && cell ? `\x1b[${COLORS[cell.color]}m${text}\x1b[0m` : text;
      return painted + ' '.repeat(column === row.length - 1 ? 0 : (widths[column] ?? 0) - widthOf(text));
    });
    return cells.join('  ').trimEnd();
  });
}

export const warn = (message: string): void => void process.stderr.write(`${printable(message)}\n`);

/** One line on stderr that is rewritten in place. Off a terminal it is never shown. */
export class ProgressLine {
  private shown = false;

  show(text: string): void {
    if (!process.stderr.isTTY) return;
    // Half the width, as every character could take two columns and a wrapped line cannot be rewritten.
    process.stderr.write(`\r\x1b[K${printable(text).slice(0, (process.stderr.columns || 80) / 2 - 1)}`);
    this.shown = true;
  }

  clear(): void {
    if (this.shown) process.stderr.write('\r\x1b[K');
    this.shown = false;
  }
}
