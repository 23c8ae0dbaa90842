import type { Argv } from "yargs";
import { UsageError } from "../../index.js";
import { type Command, flagsOf, nameOf, type Route } from "./command.js";
import { noSuchCommand } from "./mistakes.js";
import { COMMON_FLAGS, inGroup, type OptionSet, toggle } from "./options.js";
import { parserOf } from "./parser.js";
import { notesOnValues } from "./value-notes.js";

const EXAMPLES: Command["examples"] = [
  ["demo", "See it work, with no network"],
  ["crawl https://example.com", "Start a crawl; stop it at any moment"],
  ["crawl", "Carry on, or revisit what has gone stale"],
  ["export -o pages.csv", "Export the pages as CSV"],
];

/** The help of the command with this name, or with no name the list of commands. */
export async function helpOf(name: string, routes: readonly Route[]): Promise<string> {
  const route = routes.find((route) => nameOf(route) === name);
  if (name && !route) throw new UsageError(noSuchCommand(name, routes.map(nameOf)));
  // yargs would put the examples last, so each section is laid out by itself.
  const sections = route ? await commandSections(route) : await mainSections(routes);
  return sections.filter(Boolean).join("\n\n");
}

async function mainSections(routes: readonly Route[]): Promise<string[]> {
  return [
    await layOut((page) => {
      page.usage("$0 COMMAND [flags]\n\nAn incremental web crawler: stop, resume and recrawl from one file.");
      for (const [signature, summary] of routes) page.command(signature, summary);
    }),
    await flagTables({ ...COMMON_FLAGS, version: toggle("Show the version") }),
    exampleList(EXAMPLES),
    "Each command has its own help: crawlite COMMAND --help",
  ];
}

async function commandSections([signature, summary, load]: Route): Promise<string[]> {
  const { command } = await load();
  const { usage = [`${signature} [flags]`], details = "", examples, mostUsed = [], notes = [] } = command;
  const flags = flagsOf(command);
  const first = Object.entries(flags)
    .filter(([name]) => mostUsed.includes(name))
    .sort(([a], [b]) => mostUsed.indexOf(a) - mostUsed.indexOf(b));
  const rest = Object.entries(flags).filter(([name]) => !mostUsed.includes(name));
  return [
    usage.map((call) => `crawlite ${call}`).join("\n"),
    await paragraphs([`${summary}. ${details}`]),
    exampleList(examples),
    await flagTables(inGroup("Most used flags", Object.fromEntries(first))),
    await flagTables(Object.fromEntries(rest), first.length > 0 ? "Other flags" : "Flags"),
    await paragraphs([...notesOnValues(flags), ...notes]),
  ];
}

/** yargs has no place for a flag's placeholder, so that is made part of the name. */
function flagTables(flags: OptionSet, defaultGroup = "Flags"): Promise<string> {
  return layOut((page) => {
    for (const [name, flag] of Object.entries(flags)) {
      const { alias, placeholder, help, defaultText, repeatable, group = defaultGroup } = flag;
      const spelling = placeholder ? `${name} ${placeholder}` : defaultText === "on" ? `[no-]${name}` : name;
      const notes = [repeatable && "repeatable", placeholder && defaultText && `default: ${defaultText}`].filter(
        Boolean,
      );
      page.option(spelling, {
        alias,
        group: `${group}:`,
        describe: notes.length > 0 ? `${help} (${notes.join("; ")})` : help,
      });
    }
  });
}

/** yargs would break a long command over two lines, and then it could not be pasted. */
function exampleList(examples: Command["examples"]): string {
  const calls = examples.map(([args, meaning]) => [`  crawlite ${args}`, meaning] as const);
  const column = Math.max(...calls.map(([call]) => call.length)) + 2;
  const sideBySide = calls.map(([call, meaning]) => call.padEnd(column) + meaning);
  const fits = sideBySide.every((line) => line.length <= width());
  return ["Examples:", ...(fits ? sideBySide : calls.map(([call, meaning]) => `${call}\n      ${meaning}`))].join("\n");
}

function paragraphs(texts: readonly string[]): Promise<string> {
  return layOut((page) => page.epilogue(texts.join("\n\n")));
}

async function layOut(fill: (page: Argv) => unknown): Promise<string> {
  // The published types are a release behind.
  const page = parserOf([]) as Argv & { usageConfiguration(options: object): Argv };
  page.usageConfiguration({ "hide-types": true }).wrap(width());
  fill(page);
  return (await page.getHelp()).trimEnd();
}

function width(): number {
  return Math.min(100, process.stdout.columns || 100);
}
