import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { Writable } from "node:stream";
import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { DiskFullError, UsageError } from "../../src/model/errors.js";
import { checkOutput, writeOutput } from "../../src/report/output/output.js";
import { Cli } from "../support/cli.js";

const failing = (code: string): Writable =>
  new Writable({ write: (_chunk, _encoding, done) => done(Object.assign(new Error(code), { code })) });

function* endless(taken = { count: 0 }): Generator<string> {
  for (;;) {
    taken.count++;
    yield "x".repeat(100_000);
  }
}

test("a write that fails leaves the old file, and nothing else", async () => {
  const cli = new Cli();
  cli.write("out.csv", "old");
  function* broken(): Generator<string> {
    yield "x".repeat(100_000);
    throw new Error("broken");
  }
  await expect(writeOutput(broken(), cli.path("out.csv"))).rejects.toThrow("broken");
  expect(cli.read("out.csv")).toBe("old");
  expect(readdirSync(cli.folder)).toEqual(["out.csv"]);
});

test("replacing a file keeps its mode and the links to it", async () => {
  const cli = new Cli();
  cli.write("real.csv", "old");
  chmodSync(cli.path("real.csv"), 0o600);
  symlinkSync("real.csv", cli.path("link.csv"));
  await writeOutput(["new"], cli.path("link.csv"));
  expect(cli.read("real.csv")).toBe("new");
  expect(lstatSync(cli.path("link.csv")).isSymbolicLink()).toBe(true);
  expect(statSync(cli.path("real.csv")).mode & 0o777).toBe(0o600);
});

test("missing folders are made", async () => {
  const cli = new Cli();
  await writeOutput(["text"], cli.path("a/b/out.txt"));
  expect(cli.read("a/b/out.txt")).toBe("text");
});

test("a named pipe is fed, not replaced", async () => {
  const pipe = new Cli().path("pipe");
  execFileSync("mkfifo", [pipe]);
  const [text] = await Promise.all([readFile(pipe, "utf8"), writeOutput(["a", "b"], pipe)]);
  expect(text).toBe("ab");
  expect(statSync(pipe).isFIFO()).toBe(true);
});

test("a reader that takes nothing holds the writer up", async () => {
  const taken = { count: 0 };
  void writeOutput(endless(taken), new Writable({ write() {} }));
  for (let turns = 0; turns < 20; turns++) await turn();
  expect(taken.count).toBe(1);
});

test("a reader that leaves ends the writing quietly, and a full disk does not", async () => {
  await expect(writeOutput(endless(), failing("EPIPE"))).resolves.toBe(false);
  await expect(writeOutput(endless(), failing("ENOSPC"))).rejects.toThrow(DiskFullError);
});

test.each([
  ["crawl.db", /database/],
  ["crawl.db-wal", /database/],
  ["crawl.db-lock", /database/],
  ["symbolic.csv", /database/],
  ["hard.csv", /database/],
  ["here/crawl.db-shm", /database/],
  ["here", /folder/],
  ["new/", /folder/],
  ["crawl.db/out.csv", /not a folder/],
])("%s is refused as an output", (name, cause) => {
  const cli = new Cli();
  cli.write("crawl.db", "");
  symlinkSync("crawl.db", cli.path("symbolic.csv"));
  linkSync(cli.path("crawl.db"), cli.path("hard.csv"));
  symlinkSync(".", cli.path("here"));
  const check = (): void => checkOutput(cli.path(name), cli.path("crawl.db"));
  expect(check).toThrow(UsageError);
  expect(check).toThrow(cause);
});
