// Where in the database the store is, or would be made, and whether it can be.
import type { Session } from './session.js';

/** The names are quoted for SQL. */
export interface Place {
  /** The first schema of the search path that has a store, or else the first of all. */
  schema: string | null;
  searchPath: string;
  role: string;
  encoding: string;
  /** Of the tables, if there are any. */
  owner: string | null;
  actsAsOwner: boolean | null;
  /** Whether the owner, or else this role, may make tables there. */
  mayCreate: boolean | null;
  isReadOnly: boolean;
  /** The number of migrations that the store has had. */
  version: number;
}

/** It reads the catalog, since the cache behind `to_regclass` may not know of a store that another host has just made. */
const PLACE = `
  SELECT quote_ident(name) AS schema, current_setting('search_path') AS "searchPath", quote_ident(current_user) AS role,
    current_setting('server_encoding') AS encoding, quote_ident(tableowner) AS owner,
    pg_has_role(tableowner, 'USAGE') AS "actsAsOwner",
    has_schema_privilege(coalesce(tableowner, current_user), name, 'CREATE') AS "mayCreate",
    current_setting('transaction_read_only')::boolean AS "isReadOnly"
  FROM unnest(current_schemas(false) || NULL::name) WITH ORDINALITY path(name, position)
  LEFT JOIN pg_tables ON schemaname = name AND tablename = 'store_format'
  ORDER BY tablename IS NULL, position LIMIT 1`;

export async function findPlace(on: Session): Promise<Place> {
  const place: Omit<Place, 'version'> = (await on.query(PLACE)).rows[0];
  if (place.owner === null) return { ...place, version: 0 };
  const { rows } = await on.query(`SELECT version FROM ${place.schema}.store_format`);
  return { ...place, version: rows[0].version };
}

function obstacleToMaking({ schema, searchPath, role, mayCreate, isReadOnly }: Place): string | null {
  if (schema === null)
    return `has no schema that ${role} may use in the search path (${searchPath}). Make it with CREATE SCHEMA, or run GRANT USAGE ON SCHEMA for that role.`;
  if (isReadOnly)
    return 'has no store, and this connection is read-only. Check the search path, or run any command once as a role that can write.';
  if (mayCreate) return null;
  return `has no store, and ${role} may not make tables in the schema ${schema}. Have its owner run: GRANT CREATE ON SCHEMA ${schema} TO ${role};`;
}

function obstacleToUpgrading({ schema, owner, actsAsOwner, mayCreate, isReadOnly }: Place): string | null {
  const cause = 'has a store of an older format';
  if (isReadOnly || !actsAsOwner)
    return `${cause}, which this connection may not upgrade. Run any command once as ${owner}, on a server that takes writes.`;
  if (mayCreate) return null;
  return `${cause}, and the upgrade has to make tables. Have the schema's owner run: GRANT CREATE ON SCHEMA ${schema} TO ${owner};`;
}

/** Why a store of the format `latest` cannot be had there, with the remedy. It follows the database's name. */
export function obstacleAt(place: Place, latest: number): string | null {
  const { encoding, version } = place;
  // SQL_ASCII keeps any bytes, so a store that is there already has lost nothing.
  if (encoding !== 'UTF8' && !(encoding === 'SQL_ASCII' && version > 0)) {
    const move = version > 0 ? ' Then move the store there with pg_dump.' : '';
    return `is encoded in ${encoding}, and the store needs UTF-8. Make a database with: CREATE DATABASE <name> ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0;${move}`;
  }
  if (version > latest)
    return `was written by a newer skrya-store (format ${version}; this version knows ${latest}). Upgrade skrya-store.`;
  if (version === latest) return null;
  return version === 0 ? obstacleToMaking(place) : obstacleToUpgrading(place);
}
