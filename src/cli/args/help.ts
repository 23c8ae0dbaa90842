import type { Argv } from "yargs";
import { UsageError } from "../../index.js";
import { type Command, flagsOf, nameOf, type Route } from "./command.js";
import { noSuchCommand } from "./mistakes.js";
import { COMMON_FLAGS, type OptionSet, toggle } from "./options.js";
import { parserOf } from "./parser.js";

const EXAMPLES: Command["examples"] = [
  ["demo", "See it work, with no network"],
  ["crawl https://example.com", "Start a crawl; stop it at any moment"],
  ["crawl", "Carry on, or revisit what has gone stale"],
  ["export -o pages.csv", "Get the pages out"],
];

/** The help of the command with this name, or with no name the list of commands. */
export async function helpOf(name: string, routes: readonly Route[]): Promise<string> {
  // The published types are a release behind.
  const page = parserOf([]) as Argv & { usageConfiguration(options: object): Argv };
  page.usageConfiguration({ "hide-types": true }).wrap(Math.min(100, process.stdout.columns || 100));
  const route = routes.find((route) => nameOf(route) === name);
  if (route) {
    const [signature, summary, load] = route;
    const { command } = await load();
    const { usage = [`${signature} [flags]`], details = "", examples } = command;
    page.usage(usage.map((call) => `$0 ${call}`).join("\n") + `\n\n${summary}. ${details}`.trimEnd());
    return describe(page, flagsOf(command), examples);
  }
  if (name) throw new UsageError(noSuchCommand(name, routes.map(nameOf)));
  page.usage("$0 COMMAND [flags]\n\nAn incremental web crawler: stop, resume and recrawl from one file.");
  for (const [signature, summary] of routes) page.command(signature, summary);
  page.epilogue("Each command has its own help: crawlite COMMAND --help");
  return describe(page, { ...COMMON_FLAGS, version: toggle("Show the version") }, EXAMPLES);
}

/** yargs has no place for a flag's placeholder, so that is made part of the name. */
async function describe(page: Argv, flags: OptionSet, examples: Command["examples"]): Promise<string> {
  for (const [name, flag] of Object.entries(flags)) {
    const { alias, placeholder, help, defaultText, repeatable, group = "Flags" } = flag;
    const spelling = placeholder ? `${name} ${placeholder}` : defaultText === "on" ? `[no-]${name}` : name;
    const notes = [repeatable && "repeatable", placeholder && defaultText && `default: ${defaultText}`].filter(Boolean);
    page.option(spelling, {
      alias,
      group: `${group}:`,
      describe: notes.length > 0 ? `${help} (${notes.join("; ")})` : help,
    });
  }
  for (const [args, meaning] of examples) page.example(`$0 ${args}`, meaning);
  return (await page.getHelp()).trimEnd();
}
