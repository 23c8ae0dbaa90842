import { expect, test } from "vitest";
import { UsageError } from "../../../src/model/errors.js";
import { withoutPasswords } from "../../../src/parse/passwords.js";
import { locate } from "../../../src/store/open.js";
import { parseAddress } from "../../../src/store/postgres/address.js";

test.each([
  [
    "postgres://db/crawl",
    { host: "db", port: 5432, database: "crawl", schema: "crawlite", name: "postgres://db/crawl" },
  ],
  [
    "postgresql://me:p%2Fw@d@db:6543/a%20b",
    { user: "me", password: "p/w@d", port: 6543, database: "a b", name: "postgresql://me@db:6543/a%20b" },
  ],
  [
    "postgres://[::1]/c?password=x&schema=two",
    { host: "::1", password: "x", schema: "two", name: "postgres://[::1]/c?schema=two" },
  ],
  ["postgres://me@/c?host=/run/postgresql", { host: "/run/postgresql", user: "me" }],
  ["postgres://%2Ftmp/c?sslmode=verify-full", { host: "/tmp", ssl: { mode: "verify-full" } }],
  ["postgres://me@db", { database: "me", ssl: { mode: "prefer" } }],
  [
    "postgres://me:a+b %2F@db/a%2Fb%2525",
    { password: "a+b /", database: "a/b%25", name: "postgres://me@db/a%2Fb%2525" },
  ],
  ["postgres://db/c?password=a+b&options=-c%20x=1&dbname=d", { password: "a+b", options: "-c x=1", database: "d" }],
  ["postgres://me:pw@:6543/c", { host: "localhost", port: 6543, user: "me", password: "pw" }],
  [
    "postgres://:pw@db:6543/c?user=a@b",
    { host: "db", user: "a@b", password: "pw", name: "postgres://@db:6543/c?user=a@b" },
  ],
  ["postgres://me@?host=/tmp", { host: "/tmp", user: "me", database: "me" }],
  ["postgres://me:a&sslb@db?sslmode=verify-ca&sslrootcert=system", { password: "a&sslb", ssl: { rootCert: "system" } }],
  [
    "postgres://db/c?channel_binding=require&application_name=news&target_session_attrs=primary",
    { channelBinding: "require", applicationName: "news", session: "primary" },
  ],
])("%s is read", (url, address) => {
  expect(parseAddress(url, {})).toMatchObject(address);
});

test("the PG variables give what the URL leaves out", () => {
  const env = { PGHOST: "h", PGPORT: "7", PGUSER: "u", PGPASSWORD: "p", PGDATABASE: "d", PGSSLMODE: "require" };
  expect(parseAddress("postgres://", env)).toMatchObject({
    host: "h",
    port: 7,
    user: "u",
    password: "p",
    database: "d",
    ssl: { mode: "require" },
  });
  expect(parseAddress("postgres://me@db:8/c", env)).toMatchObject({
    host: "db",
    port: 8,
    user: "me",
    password: "p",
    database: "c",
  });
  expect(() => parseAddress("postgres://", { PGPORT: "many" })).toThrow(/PGPORT must be a number/);
});

test.each([
  "postgres://me:SECRET#1@db/crawl",
  "postgres://me:12/SECRET@db/crawl",
  "postgres://me:12?SECRET=1@db/crawl",
  "postgres://me:SECRET%@db/crawl",
  "postgres://me:SECRET/crawl",
  "postgres://me:SECRET@db:99999/crawl",
  "postgres://me:SECRET@one,two/crawl",
  "postgres://me:SECRET@db/crawl?sslmode=always",
  "postgres://me:SECRET@db/crawl?channel_binding=yes",
  "postgres://me:SECRET@db/crawl?target_session_attrs=best",
  "postgres://me:SECRET@db/crawl?gssencmode=require",
  "postgres://me@db/crawl?%70assword=SECRET",
  "postgres://me:SECRET%00@db/crawl",
  "postgres://me:SECRET@db/crawl?schema=a%22b",
  "postgres:/me:SECRET@db/crawl",
  " postgres://me:SECRET@db/crawl",
  "host=db password=SECRET",
  "mysql://me:SECRET@db/crawl",
])("%s is refused without being quoted", (url) => {
  expect(() => locate(url, undefined)).toThrow(UsageError);
  expect(() => locate(url, undefined)).not.toThrow(/SECRET/);
});

test.each([
  ['no command "postgres://me:a@b/c@db/crawl" here', 'no command "postgres://me@db/crawl" here'],
  ["--db postgres://db/c?password=x&schema=s", "--db postgres://db/c?schema=s"],
  ["postgresql://db/c?schema=s&password=x is down", "postgresql://db/c?schema=s is down"],
  ["postgres://me@db:5432/c and http://a:b@c/", "postgres://me@db:5432/c and http://a:b@c/"],
])("%s loses its password", (text, safe) => {
  expect(withoutPasswords(text)).toBe(safe);
});
