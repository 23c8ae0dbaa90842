import { userInfo } from "node:os";
import { parse } from "pg-connection-string";
import { UsageError } from "../../model/errors.js";

const SSL_MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"] as const;
const BINDINGS = ["disable", "prefer", "require"] as const;
const SESSIONS = ["any", "read-write", "read-only", "primary", "standby", "prefer-standby"] as const;

/** Where a crawl is on a PostgreSQL server, and how to get in. */
export type Address = ReturnType<typeof parseAddress>;

/** What a URL's query may hold, and the variable that gives each if it does not. */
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
  channel_binding: "PGCHANNELBINDING",
  target_session_attrs: "PGTARGETSESSIONATTRS",
  application_name: "PGAPPNAME",
  schema: "",
};
type Parameter = keyof typeof PARAMETERS;

/** One host, and no `#`, or `@` in the path: either is a sign of a password that would be taken for another part. */
const SOUND = /^\w+:\/\/(?:[^/?#]*@)?[^/?#@,]*(?:\/(?<path>[^/?#@]*))?(?:\?(?<query>[^#]*))?$/;
const NO_HOST = "no-host.invalid";

/** No error quotes the URL: one that was misread may have its password anywhere. */
export function parseAddress(url: string, env: NodeJS.ProcessEnv = process.env) {
  const { path = "", query = "" } = SOUND.exec(url)?.groups ?? malformed();
  const pairs = query.split("&").filter((pair) => pair !== "");
  if (!pairs.every((pair) => Object.hasOwn(PARAMETERS, /^\w+(?==)/.exec(pair)?.[0] ?? ""))) {
    throw new UsageError(`the query of a postgres:// URL takes only ${Object.keys(PARAMETERS).join(", ")}`);
  }
  const given = partsOf(url, path);
  const value = (key: Parameter): string | undefined => given(key) || env[PARAMETERS[key]] || undefined;
  const checked = (key: Parameter, fallback: string, pattern: RegExp, expected: string): string => {
    const text = value(key) ?? fallback;
    if (pattern.test(text)) return text;
    throw new UsageError(`${given(key) ? `the ${key} of a postgres:// URL` : PARAMETERS[key]} must be ${expected}`);
  };
  const choice = <Choice extends string>(key: Parameter, fallback: Choice, all: readonly Choice[]): Choice =>
    checked(key, fallback, new RegExp(`^(${all.join("|")})$`), `one of ${all.join(", ")}`) as Choice;

  const port = Number(checked("port", "5432", /^[1-9]\d{0,4}$/, "a number from 1 to 65535"));
  if (port > 65535) throw new UsageError("the port of a PostgreSQL server must be a number from 1 to 65535");
  const user = value("user") ?? ownName();
  const shown = pairs.filter((pair) => !pair.startsWith("password=")).join("&");
  return {
    /** The URL as it was given, without its password. */
    name: url.replace(/\?.*/s, "").replace(/(?<=\/\/[^:/]*):.*@/s, "@") + (shown && `?${shown}`),
    host: (value("host") ?? "localhost").replace(/^\[(.*)\]$/, "$1"),
    port,
    database: value("dbname") ?? user,
    schema: checked("schema", "crawlite", /^(?!pg_)[a-z_][a-z\d_]{0,62}$/, "a name of small letters, digits and _"),
    user,
    password: value("password"),
    options: value("options"),
    applicationName: value("application_name") ?? "crawlite",
    connectMs: 1000 * (Number(checked("connect_timeout", "10", /^\d{1,5}$/, "a number of seconds")) || 10),
    channelBinding: choice("channel_binding", "disable", BINDINGS),
    session: choice("target_session_attrs", "any", SESSIONS),
    ssl: {
      mode: choice("sslmode", "prefer", SSL_MODES),
      rootCert: value("sslrootcert"),
      cert: value("sslcert"),
      key: value("sslkey"),
    },
  };
}

/**
 * Makes the library read a URL as libpq does. By itself it takes `+` for a space, leaves some escapes in the path, and
 * refuses a port with no host. It would also open the files that `ssl...` names, so those keys go by other names.
 */
function partsOf(url: string, path: string): (key: Parameter) => string | undefined {
  try {
    if (decodeURIComponent(url).includes("\0")) malformed();
    const parts = parse(
      url
        .replace(/[\s+]/g, encodeURIComponent)
        .replace(/^(\w+:\/\/(?:[^/?]*@)?)(?=(?::\d*)?(?:[/?]|$))/, `$1${NO_HOST}`)
        .replace(/\?.*/, (query) => query.replace(/(^\?|&)ssl/g, "$1tls")),
    ) as Record<string, string | undefined>;
    if (parts.host === NO_HOST) parts.host = "";
    parts.dbname ??= decodeURIComponent(path);
    return (key) => parts[key.replace(/^ssl/, "tls")];
  } catch {
    return malformed();
  }
}

function malformed(): never {
  throw new UsageError(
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
