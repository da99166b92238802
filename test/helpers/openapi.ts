import { Ajv } from 'ajv';
import { expect } from 'vitest';

/** Holds real answers to the response schemas of /openapi.json. */
export function schemaChecker({ paths, components }) {
  const ajv = new Ajv({ strict: false });
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      pattern: new RegExp(`^${method} ${path.replace(/\{\w+\}/g, '[^/?]+')}(?:\\?|$)`, 'i'),
    })),
  );
  const checked = new Set();
  return {
    check(line, { status, body }) {
      const operation = operations.find(({ pattern }) => pattern.test(line));
      const validate = ajv.compile({
        ...operation.responses[status].content['application/json'].schema,
        components,
      });
      expect([line, validate(body) || validate.errors]).toEqual([line, true]);
      expect(validate({})).toBe(false);
      checked.add(operation);
    },
    unchecked: () => operations.filter((it) => !checked.has(it)).map((it) => it.operationId),
  };
}
