import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nameOf } from "../../src/cli/args/command.js";
import { COMMON_FLAGS } from "../../src/cli/args/options.js";
import { parse } from "../../src/cli/args/parser.js";
import { ROUTES } from "../../src/cli/routes.js";
import { CHECK_SETTINGS, COLUMNS, EXPORT_FORMATS, FLAGS } from "../../src/index.js";
import { Cli, ROOT } from "../support/cli.js";

const manual = readFileSync(join(ROOT, "docs/commands.md"), "utf8");
const section = (heading: string): string =>
  heading === "check"
    ? readFileSync(join(ROOT, "docs/check.md"), "utf8")
    : (manual.split(`\n## ${heading}\n`)[1]?.split("\n## ")[0] ?? "");
const flagsIn = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? "");
const common = Object.keys(COMMON_FLAGS);

test.each(ROUTES.map(nameOf))("the manual and the help of %s list the same flags", async (name) => {
  const help = await new Cli().ok(name, "--help");
  expect(help.split("\n").filter((line) => line.length > 100)).toEqual([]);
  // The settings of a crawl have a page of their own.
  const settings = name === "crawl" || name === "plan" ? FLAGS.map((flag) => flag.name) : [];
  const elsewhere = [...common, ...(name === "check" ? CHECK_SETTINGS : settings)];
  const helped = flagsIn(help, /^ {2,6}(?:-\w, )?--(?:\[no-\])?([\w-]+)/gm);
  const documented = flagsIn(section(name), /^\| `(?:-\w`, `)?--([\w-]+)/gm);
  expect(helped.sort()).toEqual(
    [...elsewhere.filter((flag, index) => elsewhere.indexOf(flag) === index), ...documented].sort(),
  );

  for (const call of help.split("\n\n")[0]?.split("\n") ?? []) expect(section(name)).toContain(call);
});

test.each(ROUTES)("the examples of %s are taken", async (_signature, _summary, load) => {
  const { command } = await load();
  for (const [example] of command.examples) expect((await parse(example.split(" "), ROUTES)).command).toBe(command);
});

test("the main help lists every command, however it is asked for", async () => {
  const cli = new Cli();
  const help = await cli.ok("--help");
  expect(flagsIn(help.split("Commands:")[1]?.split("\n\n")[0] ?? "", /^ {2}crawlite (\w+)/gm)).toEqual(
    ROUTES.map(nameOf),
  );
  expect([await cli.ok(), await cli.ok("help")]).toEqual([help, help]);
});

test("the page on checks names every setting that a check takes", () => {
  expect(CHECK_SETTINGS.filter((name) => !section("check").includes(`\`--${name}`))).toEqual([]);
});

test("the manual has every common flag, export format and column", () => {
  for (const flag of common) expect(section("Every command")).toContain(`\`--${flag}`);
  for (const format of EXPORT_FORMATS) expect(section("export")).toContain(`| \`${format}\` |`);
  expect(flagsIn(section("A page record"), /^\| `(\w+)`/gm)).toEqual(COLUMNS);
});
