import { userInfo } from "node:os";
import { UsageError } from "../../model/errors.js";

const SSL_MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"] as const;

/** Where a crawl is on a PostgreSQL server, and how to get in. */
export interface Address {
  /** The URL as it was given, without its password. */
  name: string;
  host: string;
  port: number;
  database: string;
  schema: string;
  user: string;
  password: string | undefined;
  options: string | undefined;
  connectMs: number;
  ssl: {
    mode: (typeof SSL_MODES)[number];
    rootCert: string | undefined;
    cert: string | undefined;
    key: string | undefined;
  };
}

/** What a URL's query may hold, and the variable that stands in for each. */
const PARAMETERS = {
  host: "PGHOST",
  port: "PGPORT",
  dbname: "PGDATABASE",
  user: "PGUSER",
  password: "PGPASSWORD",
  options: "PGOPTIONS",
  connect_timeout: "PGCONNECT_TIMEOUT",
  sslmode: "PGSSLMODE",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
  schema: "",
};
type Parameter = keyof typeof PARAMETERS;

/** Not `URL`, which refuses a user without a host, as is usual with a socket. */
const PARTS =
  /^(?<scheme>\w+):\/\/(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?(?<host>\[[^\]]*\]|[^:/?#@,]*)(?::(?<port>\d*))?(?:\/(?<dbname>[^/?#@]*))?(?:\?(?<query>[^#]*))?$/;

/** No error quotes the URL: one that was misread may have its password anywhere. */
export function parseAddress(url: string, env: NodeJS.ProcessEnv = process.env): Address {
  const parts = PARTS.exec(url)?.groups;
  if (!parts) throw malformed();
  const given = new Map<string, string>();
  for (const key of ["user", "password", "host", "port", "dbname"]) if (parts[key]) given.set(key, decoded(parts[key]));
  const pairs = parts.query?.split("&").filter((pair) => pair !== "") ?? [];
  for (const pair of pairs) {
    const [, key = "", text = ""] = /^([^=]*)=(.*)$/.exec(pair) ?? [];
    if (!Object.hasOwn(PARAMETERS, key)) {
      throw new UsageError(`the query of a postgres:// URL takes only ${Object.keys(PARAMETERS).join(", ")}`);
    }
    given.set(key, decoded(text));
  }
  const value = (key: Parameter): string | undefined => given.get(key) || env[PARAMETERS[key]] || undefined;
  const checked = (key: Parameter, fallback: string, pattern: RegExp, expected: string): string => {
    const text = value(key) ?? fallback;
    if (pattern.test(text)) return text;
    throw new UsageError(`${given.has(key) ? `the ${key} of a postgres:// URL` : PARAMETERS[key]} must be ${expected}`);
  };

  const port = Number(checked("port", "5432", /^[1-9]\d{0,4}$/, "a number from 1 to 65535"));
  if (port > 65535) throw new UsageError("the port of a PostgreSQL server must be a number from 1 to 65535");
  const mode = checked("sslmode", "prefer", new RegExp(`^(${SSL_MODES.join("|")})$`), `one of ${SSL_MODES.join(", ")}`);
  const user = value("user") ?? ownName();
  const query = pairs.filter((pair) => !pair.startsWith("password=")).join("&");
  return {
    name: [
      `${parts.scheme}://${parts.user ? `${parts.user}@` : ""}${parts.host}`,
      parts.port ? `:${parts.port}` : "",
      parts.dbname === undefined ? "" : `/${parts.dbname}`,
      query && `?${query}`,
    ].join(""),
    host: (value("host") ?? "localhost").replace(/^\[(.*)\]$/, "$1"),
    port,
    database: value("dbname") ?? user,
    schema: checked("schema", "crawlite", /^(?!pg_)[a-z_][a-z\d_]{0,62}$/, "a name of small letters, digits and _"),
    user,
    password: value("password"),
    options: value("options"),
    connectMs: 1000 * (Number(checked("connect_timeout", "10", /^\d{1,5}$/, "a number of seconds")) || 10),
    ssl: {
      mode: mode as Address["ssl"]["mode"],
      rootCert: value("sslrootcert"),
      cert: value("sslcert"),
      key: value("sslkey"),
    },
  };
}

function decoded(text: string): string {
  let plain: string;
  try {
    plain = decodeURIComponent(text);
  } catch {
    throw malformed();
  }
  if (plain.includes("\0")) throw malformed();
  return plain;
}

function malformed(): UsageError {
  return new UsageError(
    "a PostgreSQL URL is postgres://USER:PASSWORD@HOST:PORT/DATABASE, with one host. Write any % / ? # in a password as %25 %2F %3F %23, or give it in PGPASSWORD.",
  );
}

function ownName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user that has no name.
    return "postgres";
  }
}
