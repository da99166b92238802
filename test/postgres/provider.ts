import { fixture } from '../helpers/released.js';
import { dataRoot } from '../helpers/root.js';
import { PASSWORD, psql } from './server.mjs';

/** A database of its own, whose owner is no superuser, as a provider gives it. `options` are those of CREATE DATABASE. */
export function providedDatabase(options = '') {
  const server = process.env.TEST_POSTGRES_URL;
  const name = `d${crypto.randomUUID().slice(0, 8)}`;
  const adminUrl = server.replace(/postgres$/, name);
  /** Roles belong to the whole server, so each has the database's name in its own. */
  function role(label, attributes = 'LOGIN', password = PASSWORD) {
    const user = `${name}_${label}`;
    psql(server, `CREATE ROLE ${user} ${attributes} PASSWORD '${password}'`);
    const url = adminUrl.replace(`skrya:${PASSWORD}`, `${user}:${password}`);
    return {
      name: user,
      url,
      run: (statement) => psql(url, statement),
      root: (sources?) => Object.assign(dataRoot(sources), { databaseUrl: url }),
    };
  }
  const owner = role('owner');
  psql(server, `CREATE DATABASE ${name} OWNER ${owner.name} ${options}`);
  return {
    owner,
    role,
    adminUrl,
    asAdmin: (statement) => psql(adminUrl, statement),
    restoreRelease: () => owner.run(String(fixture('postgres-format-2.sql'))),
  };
}
