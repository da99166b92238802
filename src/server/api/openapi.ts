import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { PRODUCT, packageFile, VERSION } from '../../package.js';
import type { Route } from './route.js';

const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
});

function jsonSchemaOf(schema: z.ZodObject) {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'output' });
  return rest;
}

function parametersOf({ path, query }: Route): object[] {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query) : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
  return [...inPath, ...inQuery];
}

function operationOf(route: Route, response: object): object {
  const body = route.body && jsonSchemaOf(route.body);
  return {
    operationId: route.operation,
    summary: route.summary,
    parameters: parametersOf(route),
    requestBody: body && {
      required: Boolean(body.required?.length),
      content: { 'application/json': { schema: body } },
    },
    responses: {
      [route.status ?? 200]: {
        description: route.summary,
        content: { [route.mediaType ?? 'application/json']: { schema: response } },
      },
      ...(route.cached && { 304: { description: 'The ETag in If-None-Match is still current' } }),
      default: {
        description: 'An error',
        content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
      },
    },
  };
}

export function openApiDocument(routes: Route[]): object {
  const responses = JSON.parse(readFileSync(packageFile('dist/responses.json'), 'utf8'));
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = {
      ...paths[path],
      [route.method.toLowerCase()]: operationOf(route, responses.operations[route.operation]),
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: PRODUCT, version: VERSION },
    paths,
    components: {
      schemas: { ...responses.schemas, Problem: jsonSchemaOf(problemSchema) },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
    security: [{}, { token: [] }],
  };
}
