import { describe, expect, onTestFinished, test } from "vitest";
import { parseAddress } from "../../../src/store/postgres/address.js";
import { connect } from "../../../src/store/postgres/connect.js";
import { NEVER } from "../../../src/store/sql/database.js";
import { noPostgres, sharedServer } from "../../support/postgres.js";

describe.skipIf(noPostgres)("a connection to PostgreSQL", () => {
  const server = sharedServer();
  async function open() {
    const connection = await connect(parseAddress(server().newUrl(), {}));
    onTestFinished(() => connection.close());
    return connection;
  }

  test.each([
    ["DOUBLE PRECISION", 0.25, 0.25],
    ["DOUBLE PRECISION", 1e300, 1e300],
    ["DOUBLE PRECISION", -Infinity, -Infinity],
    ["NUMERIC", -1.5, -1.5],
    ["TEXT", 0.5, "0.5"],
    ["BIGINT", 1000.6, 1001],
    ["BIGINT", Infinity, NEVER],
  ])("gives a %s %d as %s, whether or not the statement is new", async (type, value, n) => {
    const statement = `SELECT CAST(? AS ${type}) AS n`;
    const [fresh, used] = [await open(), await open()];
    await used.all(statement, [1]);
    expect([await fresh.all(statement, [value]), await used.all(statement, [value])]).toEqual([[{ n }], [{ n }]]);
  });

  test("keeps statements in order while it asks for their types", async () => {
    const connection = await open();
    await connection.script("CREATE TEMPORARY TABLE t (n DOUBLE PRECISION)");
    const [, rows] = await Promise.all([
      connection.all("INSERT INTO t VALUES (?)", [0.5]),
      connection.all("SELECT n FROM t"),
    ]);
    expect(rows).toEqual([{ n: 0.5 }]);
  });

  test.each([
    ["'why?' AS a", { a: "why?" }],
    ["'it''s ?' AS a", { a: "it's ?" }],
    ["E'\\'?' AS a", { a: "'?" }],
    ["'\\' AS a", { a: "\\" }],
    ["$x$'?$x$ AS a", { a: "'?" }],
    ['1 AS "a?"', { "a?": 1 }],
    ["1 AS a -- isn't it?\n", { a: 1 }],
    ["1 /* isn't\nit? */ AS a", { a: 1 }],
  ])("finds no parameter in %j", async (text, row) => {
    const rows = await (await open()).all(`SELECT ? AS before, ${text}, ? AS after, '' AS last`, ["1", "2"]);
    expect(rows).toEqual([{ before: "1", ...row, after: "2", last: "" }]);
  });
});
