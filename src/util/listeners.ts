/** Calls a listener of the embedding program, whose mistakes are not the store's to fail on. */
export function callListener<T>(listener: ((value: T) => unknown) | undefined, value: T): void {
  try {
    Promise.resolve(listener?.(value)).catch(() => {});
  } catch {}
}
