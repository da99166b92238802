import { setMaxListeners } from 'node:events';
import { StoreError } from './errors.js';

export interface LinkedAbort {
  controller: AbortController;
  /** Detaches the controller from the signals that it follows. */
  release(): void;
}

/** A controller that also fires when any of `signals` does. */
export function linkedAbort(...signals: (AbortSignal | undefined)[]): LinkedAbort {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const abort = (): void =>
    controller.abort(new StoreError('aborted', 'Stopped before it was done. No source was blamed.'));
  for (const signal of signals) {
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
  }
  const release = (): void => {
    for (const signal of signals) signal?.removeEventListener('abort', abort);
  };
  return { controller, release };
}
