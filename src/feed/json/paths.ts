// Dotted paths into JSON.

const STEP = /\["((?:[^"\\]|\\.)*)"\]|[^.[\]]+/g;

/** `a.b`, `a.0`, `a[0]` or `["a.b"]`. `$` or `.` alone has no steps. */
export function stepsOf(path: string): string[] {
  const found = [...path.replace(/^\$(?=$|[.[])/, '').matchAll(STEP)].filter(([step]) => step !== '*');
  return found.map(([step, quoted]) => quoted?.replace(/\\(.)/g, '$1') ?? step);
}

export function pathOf(steps: string[]): string {
  const spelled = steps.map((step) =>
    /^[$*]?$|[.[\]]|^\s|\s$/.test(step) ? `["${step.replace(/["\\]/g, '\\$&')}"]` : `.${step}`,
  );
  return spelled.join('').replace(/^\./, '') || '$';
}

export const valueAt = (start: unknown, steps: string[]): unknown =>
  steps.reduce(
    (value, step) =>
      value instanceof Object && Object.hasOwn(value, step) ? (value as Record<string, unknown>)[step] : undefined,
    start,
  );

export const asText = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';
