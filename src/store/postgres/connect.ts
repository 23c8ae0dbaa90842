import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { ConnectionOptions } from "node:tls";
import pg from "pg";
import { messageOf, StoreError, UsageError } from "../../model/errors.js";
import type { Address } from "./address.js";
import { Connection } from "./connection.js";
import { ServerError } from "./explain.js";

/** Reads the password file. It ships no types. */
const pgpass = createRequire(import.meta.url)("pgpass") as (
  server: Pick<Address, "host" | "port" | "database" | "user">,
  found: (password: string | undefined) => void,
) => void;

/**
 * Every statement is written for an index and a nested loop, and is planned once, perhaps while its tables are empty.
 * A transaction that a stopped process has left open would hold up every other worker.
 */
const SETTINGS = `SET plan_cache_mode = force_generic_plan; SET jit = off; SET enable_seqscan = off;
  SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
  SET bytea_output = hex; SET default_transaction_isolation = 'read committed'; SET client_min_messages = error;
  SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0;
  SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3`;

export async function connect(address: Address): Promise<Connection> {
  const { mode } = address.ssl;
  const tls = mode === "disable" || address.host.startsWith("/") ? false : tlsOf(address);
  try {
    return await open(address, tls);
  } catch (error) {
    // The server has no TLS, or has no rule that lets this user in with it.
    const mayDoWithout = tls && (mode === "prefer" || mode === "allow");
    if (!mayDoWithout || !/does not support SSL|pg_hba\.conf/.test(messageOf(error))) throw error;
    return open(address, false);
  }
}

async function open(address: Address, ssl: ConnectionOptions | false): Promise<Connection> {
  const { host, port, database, user, options, schema } = address;
  const client = new pg.Client({
    host,
    port,
    database,
    user,
    options,
    ssl,
    password: () => passwordOf(address),
    application_name: "crawlite",
    connectionTimeoutMillis: address.connectMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  const connection = new Connection(client);
  try {
    await client.connect();
    await client.query(`${SETTINGS}; SET search_path = "${schema}"`);
    return connection;
  } catch (error) {
    connection.destroy();
    throw error instanceof StoreError ? error : new ServerError(error);
  }
}

async function passwordOf(address: Address): Promise<string> {
  const password = address.password ?? (await new Promise<string | undefined>((found) => pgpass(address, found)));
  if (password) return password;
  throw new StoreError(`${address.name} asks for a password. Give it in the URL, PGPASSWORD or ~/.pgpass.`);
}

/** As in libpq: only the `verify` modes check the certificate, and `require` does if an authority is named. */
function tlsOf({ host, ssl: { mode, rootCert, cert, key } }: Address): ConnectionOptions {
  const checksName = mode === "verify-full" || rootCert === "system";
  return {
    host,
    rejectUnauthorized: checksName || mode === "verify-ca" || (mode === "require" && rootCert !== undefined),
    ...(checksName ? {} : { checkServerIdentity: () => undefined }),
    ca: rootCert === "system" ? undefined : contentOf(rootCert, "sslrootcert"),
    cert: contentOf(cert, "sslcert"),
    key: contentOf(key, "sslkey"),
  };
}

function contentOf(path: string | undefined, parameter: string): Buffer | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    throw new UsageError(`cannot read the ${parameter} file (${messageOf(error)})`, { cause: error });
  }
}
