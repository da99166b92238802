import { secretsInUrl } from '../util/web/secrets.js';

const PLACEHOLDER = /\$\{(SKRYA_SECRET_\w+)\}/g;

export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

export class UnsetSecret extends FieldError {}

const UNSET = /^the environment variable \w+ is not set$/;

/** Whether a problem is this process's, and not the file's. */
export const lacksVariable = ({ message }: { message: string }): boolean => UNSET.test(message);

export const namesSecret = (value: string): boolean => value.includes('${');

/** What is typed out in a value. */
export const withoutVariables = (value: string): string => value.replace(PLACEHOLDER, '');

/** Expands placeholders, and remembers every credential that it comes across. */
export class Secrets {
  readonly credentials: string[] = [];
  usesVariables = false;

  expand(field: string, template: string, isUrl: boolean): string {
    const value = template.replace(PLACEHOLDER, (placeholder, name: string, at: number) => {
      const secret = process.env[name]?.trim();
      if (!secret) throw new UnsetSecret(field, `the environment variable ${name} is not set`);
      this.credentials.push(secret);
      this.usesVariables = true;
      // As a password or a query value, a secret with "@", "#" or "&" in it would change the URL's meaning.
      const inLogin = /^[^/?#]*@/.test(template.slice(at + placeholder.length));
      return isUrl && (inLogin || template.slice(0, at).includes('?')) ? encodeURIComponent(secret) : secret;
    });
    if (isUrl) this.credentials.push(...secretsInUrl(value));
    return value;
  }
}
