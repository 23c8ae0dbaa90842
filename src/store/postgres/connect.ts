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
 * For the time between transactions, in which VACUUM runs and a client may vanish. The name is not given at the start,
 * since PgBouncer would leave it on the session for the next program that gives none.
 */
const OWN_SESSION = `SELECT set_config('application_name', ?, FALSE),
  set_config('statement_timeout', '0', FALSE), set_config('lock_timeout', '0', FALSE),
  set_config('tcp_keepalives_idle', '30', FALSE), set_config('tcp_keepalives_interval', '10', FALSE),
  set_config('tcp_keepalives_count', '3', FALSE)`;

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
  const { host, port, database, user, options } = address;
  const client = new pg.Client({
    host,
    port,
    database,
    user,
    options,
    ssl,
    password: () => passwordOf(address),
    enableChannelBinding: ssl !== false && address.channelBinding !== "disable",
    connectionTimeoutMillis: address.connectMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  const connection = new Connection(client, address);
  let toldPid = 0;
  client.connection.once("backendKeyData", ({ processID }: { processID: number }) => (toldPid = processID));
  try {
    await (address.channelBinding === "require" ? connectBound(client, address, ssl !== false) : client.connect());
    // A pooler makes up the process id that it tells a client, since no one process of the server is that client's.
    const [backend] = await connection.all<{ pid: number }>("SELECT pg_backend_pid() AS pid");
    connection.ownsSession = backend?.pid === toldPid;
    if (connection.ownsSession) await connection.all(OWN_SESSION, [address.applicationName]);
    // A pooler in statement mode refuses a transaction only when one is left open.
    else for (const statement of ["BEGIN", "ROLLBACK"]) await connection.script(statement);
    await checkSession(connection, address);
    return connection;
  } catch (error) {
    connection.destroy();
    throw error instanceof StoreError || error instanceof ServerError ? error : new ServerError(error);
  }
}

/** By itself `pg` only prefers channel binding, and would give the password to any server that asks in another way. */
async function connectBound(client: pg.Client, { name }: Address, hasTls: boolean): Promise<void> {
  const refusal = new StoreError(
    `${name} offers no channel binding, which channel_binding=require demands. It needs TLS and a SCRAM password.`,
  );
  if (!hasTls) throw refusal;
  const wire = client.connection;
  const refuse = (): void => void wire.stream.destroy(refusal);
  const proof = { isGiven: false };
  wire
    .on("authenticationCleartextPassword", refuse)
    .on("authenticationMD5Password", refuse)
    .on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
      if (!mechanisms.includes("SCRAM-SHA-256-PLUS")) refuse();
    })
    .on("authenticationSASLFinal", () => (proof.isGiven = true));
  await client.connect();
  if (!proof.isGiven) throw refusal;
}

/** Enforces target_session_attrs. `prefer-standby` accepts any server, since a URL names only one. */
async function checkSession(connection: Connection, { name, session }: Address): Promise<void> {
  if (session === "any" || session === "prefer-standby") return;
  const [kinds] = await connection.all<{ role: string; access: string }>(
    `SELECT CASE WHEN pg_is_in_recovery() THEN 'standby' ELSE 'primary' END AS role,
       CASE current_setting('transaction_read_only') WHEN 'on' THEN 'read-only' ELSE 'read-write' END AS access`,
  );
  if (kinds?.role === session || kinds?.access === session) return;
  throw new StoreError(`${name} is a ${kinds?.access} ${kinds?.role}, and target_session_attrs asks for ${session}.`);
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
