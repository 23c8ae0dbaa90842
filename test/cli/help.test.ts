import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { flagsOf, nameOf } from "../../src/cli/args/command.js";
import { COMMON_FLAGS } from "../../src/cli/args/options.js";
import { parse } from "../../src/cli/args/parser.js";
import { command as crawl } from "../../src/cli/commands/crawl.js";
import { ROUTES } from "../../src/cli/routes.js";
import { CHECK_SETTINGS, COLUMNS, EXPORT_FORMATS, FLAGS } from "../../src/index.js";
import { Cli, ROOT } from "../support/cli.js";

const manual = readFileSync(join(ROOT, "docs/commands.md"), "utf8");
const section = (heading: string): string =>
  heading === "check"
    ? readFileSync(join(ROOT, "docs/check.md"), "utf8")
    : (manual.split(`\n## ${heading}\n`)[1]?.split("\n## ")[0] ?? "");
const flagsIn = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? "");
const listedIn = (help: string): string[] => flagsIn(help, /^ {2,6}(?:-\w, )?--(?:\[no-\])?([\w-]+)/gm);
/** The flags in the first column of a page's tables. */
const rowsOf = (text: string): string[] => flagsIn(flagsIn(text, /^\| (`-[^|]*)/gm).join(), /`--([\w-]+)/g);
const common = Object.keys(COMMON_FLAGS);

test.each(ROUTES.map(nameOf))("the manual and the help of %s list the same flags", async (name) => {
  const help = await new Cli().ok(name, "--help");
  expect(help.split("\n").filter((line) => line.length > 100)).toEqual([]);
  // The settings of a crawl have a page of their own.
  const settings = name === "crawl" || name === "plan" ? FLAGS.map((flag) => flag.name) : [];
  const elsewhere = [...common, ...(name === "check" ? CHECK_SETTINGS : settings)];
  const helped = listedIn(help);
  const listing = section(name).includes("#list-flags)")
    ? rowsOf(manual.split("\n### List flags\n")[1]?.split("\n#")[0] ?? "")
    : [];
  expect(helped.sort()).toEqual([...new Set([...elsewhere, ...listing, ...rowsOf(section(name))])].sort());

  for (const call of help.split("\n\n")[0]?.split("\n") ?? []) expect(section(name)).toContain(call);
});

test("the first screen of crawl's help has its examples and the dozen most used flags, and no other flag", async () => {
  const screen = (await new Cli().ok("crawl", "--help")).split("\n").slice(0, 24).join("\n");
  expect(listedIn(screen)).toEqual(crawl.mostUsed);
  expect(crawl.mostUsed).toHaveLength(12);
  for (const [example] of crawl.examples) expect(screen).toContain(`crawlite ${example}`);
  expect(crawl.mostUsed).toEqual(expect.arrayContaining(flagsIn(screen, /--([\w-]+)/g)));
});

test("crawl's help lists each flag once, and ends with the fine print", async () => {
  const help = await new Cli().ok("crawl", "--help");
  expect(listedIn(help).sort()).toEqual(Object.keys(flagsOf(crawl)).sort());
  const finePrint = help.split("Show this help\n")[1] ?? "";
  expect(flagsIn(/Later runs remember.*?these:(.*?)\n\n/s.exec(finePrint)?.[1] ?? "", /--([\w-]+)/g)).toEqual(
    FLAGS.filter(({ remembered }) => !remembered).map(({ name }) => name),
  );
});

test.each([
  ["crawl", ["DURATION", "PATTERN", "HOSTRULE"]],
  ["changes", ["TIME", "PATTERN"]],
  ["status", []],
])("the help of %s explains just the kinds of value that its flags take", async (name, kinds) => {
  expect(flagsIn(await new Cli().ok(name, "--help"), /^A ([A-Z]+) /gm)).toEqual(kinds);
});

test.each(["show", "check", "copy"])("the help of %s keeps a long example on one line, for pasting", async (name) => {
  const help = await new Cli().ok(name, "--help");
  const examples = (await ROUTES.find((route) => nameOf(route) === name)?.[2]())?.command.examples ?? [];
  expect(examples).not.toEqual([]);
  for (const [example] of examples) expect(help).toContain(`crawlite ${example}`);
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
