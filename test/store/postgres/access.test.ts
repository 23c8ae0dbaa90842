import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseAddress } from "../../../src/store/postgres/address.js";
import { connect } from "../../../src/store/postgres/connect.js";
import { migrate, versionOf } from "../../../src/store/postgres/migrate.js";
import { MIGRATIONS } from "../../../src/store/postgres/schema.js";
import { Cli, FAST } from "../../support/cli.js";
import { freePort } from "../../support/ports.mjs";
import { PostgresServer } from "../../support/postgres-server.mjs";
import { noPostgres } from "../../support/postgres.js";
import { startSite } from "../../support/site.js";

const PASSWORD = "hunter2hunter2";
const RULES = `local all admin trust
  host all admin 127.0.0.1/32 trust
  hostssl all member 127.0.0.1/32 scram-sha-256
  hostssl all plain 127.0.0.1/32 password
  hostssl all holder 127.0.0.1/32 cert`;

/** A certificate that is its own authority, and serves the server and the user `holder` alike. */
function certificate(): { cert: string; key: string } {
  const folder = mkdtempSync(join(tmpdir(), "crawlite-test-"));
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=holder -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", "key", "-out", "cert"], { cwd: folder, stdio: "ignore" });
  const [cert, key] = ["cert", "key"].map((name) => readFileSync(join(folder, name), "utf8"));
  rmSync(folder, { recursive: true });
  return { cert, key };
}

describe.skipIf(noPostgres)("getting in to PostgreSQL", () => {
  let server: PostgresServer;
  let tls: ReturnType<typeof certificate>;
  beforeAll(async () => {
    tls = certificate();
    const files = { "server.crt": tls.cert, "server.key": tls.key, "pg_hba.conf": RULES };
    server = await PostgresServer.start(["fsync = off", "ssl = on", "ssl_ca_file = 'server.crt'"], files);
    await server.query(`CREATE ROLE member LOGIN PASSWORD '${PASSWORD}'; CREATE ROLE holder LOGIN;
      CREATE ROLE plain LOGIN PASSWORD '${PASSWORD}';
      GRANT CREATE ON DATABASE postgres TO member, holder, plain`);
  });
  afterAll(() => server?.remove());
  const as = (who: string): string => server.newUrl().replace("admin", who);
  const addSeed = (cli: Cli, url: string) => cli.run("seed", "add", "http://127.0.0.1:1/", "--db", url);

  test("the password comes from the URL, PGPASSWORD or the password file", async () => {
    const cli = new Cli();
    cli.env.PGPASSFILE = cli.path("pgpass");
    expect(await addSeed(cli, as("member"))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("asks for a password"),
    });
    expect(await addSeed(cli, as(`member:${PASSWORD}`))).toMatchObject({ code: 0, stderr: "" });
    cli.write("pgpass", `127.0.0.1:${server.port}:*:member:${PASSWORD}\n`);
    chmodSync(cli.path("pgpass"), 0o600);
    expect(await addSeed(cli, as("member"))).toMatchObject({ code: 0, stderr: "" });
    Object.assign(cli.env, { PGHOST: "127.0.0.1", PGPORT: `${server.port}`, PGUSER: "member", PGDATABASE: "postgres" });
    Object.assign(cli.env, { PGPASSFILE: "none", PGPASSWORD: PASSWORD });
    expect(await addSeed(cli, "postgres://")).toMatchObject({ code: 0, stderr: "" });
  });

  test("a certificate is checked in the modes that promise it, and can stand for a password", async () => {
    const cli = new Cli();
    cli.write("ca.crt", tls.cert);
    cli.write("own.key", tls.key);
    const member = as(`member:${PASSWORD}`);
    expect((await addSeed(cli, `${member}&sslmode=disable`)).stderr).toMatch(/pg_hba\.conf/);
    expect((await addSeed(cli, `${member}&sslmode=verify-full`)).stderr).toMatch(
      /self.signed certificate.*sslrootcert/,
    );
    expect((await addSeed(cli, `${member}&sslmode=verify-full&sslrootcert=none.crt`)).stderr).toMatch(
      /cannot read the sslrootcert/,
    );
    const byName = `${member.replace("127.0.0.1", "localhost")}&sslrootcert=ca.crt&sslmode=`;
    expect((await addSeed(cli, `${byName}verify-full`)).stderr).toMatch(/does not match/);
    for (const url of [
      `${byName}verify-ca`,
      `${member}&sslmode=require`,
      `${member}&sslmode=verify-full&sslrootcert=ca.crt`,
      `${as("holder")}&sslcert=ca.crt&sslkey=own.key`,
    ]) {
      expect(await addSeed(cli, url)).toMatchObject({ code: 0, stderr: "" });
    }
  });

  async function sessionOf(url: string) {
    const connection = await connect(parseAddress(url, {}));
    const [session] = await connection.all("SELECT current_user AS name, current_setting('application_name') AS app");
    connection.close();
    return session;
  }

  test("channel_binding=require lets in only a server that proves it, and gives no other the password", async () => {
    const [member, plain] = [as(`member:${PASSWORD}`), as(`plain:${PASSWORD}`)];
    expect(await sessionOf(`${member}&channel_binding=require`)).toMatchObject({ name: "member" });
    for (const url of [member, plain, as("admin"), `${as("admin")}&sslmode=disable`])
      await sessionOf(`${url}&channel_binding=prefer`);
    for (const url of [plain, as("plain:wrong"), as("admin"), `${member}&sslmode=disable`])
      await expect(sessionOf(`${url}&channel_binding=require`)).rejects.toThrow(/offers no channel binding/);
    expect(server.log).not.toMatch(/password authentication failed for user "plain"/);
  });

  test("target_session_attrs refuses a server of another kind", async () => {
    const url = `${as("admin")}&target_session_attrs=`;
    const readOnly = "&options=-c%20default_transaction_read_only=on";
    for (const kind of ["any", "read-write", "primary", "prefer-standby", `read-only${readOnly}`, `primary${readOnly}`])
      await sessionOf(url + kind);
    for (const kind of ["standby", "read-only", `read-write${readOnly}`])
      await expect(sessionOf(url + kind)).rejects.toThrow(/is a read-\w+ primary, and target_session_attrs asks for/);
  });

  test("application_name names the connections", async () => {
    expect(await sessionOf(as("admin"))).toMatchObject({ app: "crawlite" });
    expect(await sessionOf(`${as("admin")}&application_name=night%20shift`)).toMatchObject({ app: "night shift" });
  });

  test("no command prints the password, and the database does not keep it", async () => {
    const cli = new Cli();
    const site = await startSite({ "/": '<a href="/a">a</a>', "/a": "A" });
    const url = as(`member:${PASSWORD}`);
    cli.write("crawlite.toml", `db = "${url}"`);
    const results = [await cli.run("crawl", site.url(), FAST, "--max-pages", 1, "--db", url)];
    for (const args of [
      ["status"],
      ["status", "--json"],
      ["config"],
      ["verify"],
      ["backup", "backup.db"],
      ["schedule", "1d", "--db", url],
      ["copy", "--to", as(`member:${PASSWORD}`)],
      ["copy", "--to", url],
      ["status", url],
      ["crawl", url],
      [url],
      ["status", `--database=${url}`],
      ["status", "--db", as(`member:${PASSWORD}wrong`)],
      ["status", "--db", url.replace("/postgres?", "/absent?")],
      ["crawl", site.url(), "--db", url.replace("/postgres?", "/absent?")],
    ]) {
      results.push(await cli.run(args));
    }
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2, 1, 2, 1]);
    expect(JSON.stringify(results) + cli.read("backup.db")).not.toContain(PASSWORD.slice(0, 7));
  });

  test("a server that is not there gets one clear line", async () => {
    const url = `postgres://me@127.0.0.1:${await freePort()}/crawl`;
    const { code, stderr } = await new Cli().run("crawl", "http://127.0.0.1:1/", "--db", url);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^crawlite: cannot reach postgres:.*ECONNREFUSED.*\n$/)]);
  });

  test("a command that only reads makes no schema", async () => {
    const url = server.newUrl();
    expect(await new Cli().run("status", "--db", url)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("there is no crawl at"),
    });
    expect(await server.query("SELECT current_schema() AS name", url)).toEqual([{ name: null }]);
  });

  test("a newer format and another program's tables are refused", async () => {
    const cli = new Cli();
    const url = server.newUrl();
    await addSeed(cli, url);
    await server.query("UPDATE format SET version = 99", url);
    expect(await addSeed(cli, url)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/newer crawlite \(format 99/),
    });
    await server.query("CREATE SCHEMA shop; CREATE TABLE shop.url (a INTEGER)");
    expect((await addSeed(cli, url.replace(/crawl_\d+/, "shop"))).stderr).toMatch(/another program's tables/);
  });

  test("each step of a migration runs once, and one that fails undoes those before it", async () => {
    const url = server.newUrl();
    const address = parseAddress(url, {});
    const steps = [...MIGRATIONS, "INSERT INTO meta VALUES ('step', 'taken')"];
    const upTo = async (migrations: readonly string[]) => {
      const connection = await connect(address);
      await migrate(connection, address, migrations);
      return versionOf(connection, address, 9).finally(() => connection.close());
    };
    await upTo(MIGRATIONS);
    await expect(upTo([...steps, "DROP TABLE absent"])).rejects.toThrow(/absent/);
    expect(await server.query("SELECT key FROM meta", url)).toEqual([]);
    expect([await upTo(steps), await upTo(steps)]).toEqual([steps.length, steps.length]);
    expect(await server.query("SELECT key FROM meta", url)).toEqual([{ key: "step" }]);
  });
});
