import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { latestToken, loggedAfter, logLinks } from "../../src/store/sql/link-log.js";
import { SqliteDatabase } from "../../src/store/sqlite/driver.js";
import { MIGRATIONS } from "../../src/store/sqlite/schema.js";

function database(steps: string[]): SqliteDatabase {
  const db = new Sqlite(":memory:").exec(steps.join(";"));
  onTestFinished(() => void db.close());
  return new SqliteDatabase(db, "test");
}

test("the log gives all that followed an entry, stays small, and says when it no longer can", () =>
  database([...MIGRATIONS]).write(async (sql) => {
    const tokens = [];
    const pagesOf = (commit: number) => Array.from({ length: 100 }, (_, n) => 100_000 + commit * 100 + n);
    for (let commit = 0; commit < 1000; commit++) {
      await logLinks(sql, pagesOf(commit));
      tokens.push(await latestToken(sql));
    }
    expect(await loggedAfter(sql, tokens[999])).toEqual([]);
    const later = Array.from({ length: 9 }, (_, n) => pagesOf(991 + n)).flat();
    expect(new Set(await loggedAfter(sql, tokens[990]))).toEqual(new Set(later));
    expect(await loggedAfter(sql, tokens[0])).toBeNull();
    expect(await sql.all("SELECT key FROM meta")).toHaveLength(257);
  }));

test("two upgraded crawls that have links are told apart", async () => {
  const steps = [MIGRATIONS[0], "INSERT INTO link VALUES (1, x'02', NULL)", ...MIGRATIONS.slice(1)];
  const [one, other] = await Promise.all([database(steps).read(latestToken), database(steps).read(latestToken)]);
  expect(one).not.toBe(other);
});
