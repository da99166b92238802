import { StoreError } from '../util/errors.js';

/** The model gave no vectors. */
export class ModelError extends StoreError {
  /** `mayBeText` is for a failure that one of the texts could have caused. */
  constructor(
    readonly reason: string,
    readonly remedy: string,
    readonly mayBeText = false,
  ) {
    super('embedding', `The embedding model cannot be used: ${reason.replace(/\.$/, '')}. ${remedy}`);
  }
}
