import type { Argv } from "yargs";
import type { Flag } from "./args.js";
import { type Command, COMMANDS } from "./command.js";
import { COMMON_FLAGS } from "./flags.js";

const EXAMPLES: Command["examples"] = [
  ["demo", "See it work, with no network"],
  ["crawl https://example.com", "Start a crawl; stop it at any moment"],
  ["crawl", "Carry on, or revisit what has gone stale"],
  ["export -o pages.csv", "Get the pages out"],
];

export async function mainHelp(): Promise<string> {
  const page = await helpPage(
    "crawlite COMMAND [flags]\n\nAn incremental web crawler: stop, resume and recrawl from one file.",
  );
  for (const [name, load] of COMMANDS) page.command(name, (await load()).command.summary);
  const version: Flag = { name: "version", type: "switch", help: "Show the version" };
  page.epilogue("Each command has its own help: crawlite COMMAND --help");
  return finish(page, [...COMMON_FLAGS, version], EXAMPLES);
}

export async function commandHelp({ usage, summary, details, flags, examples }: Command): Promise<string> {
  const calls = usage.map((call) => `crawlite ${call}`).join("\n");
  return finish(
    await helpPage(`${calls}\n\n${summary}.${details ? ` ${details}` : ""}`),
    [...flags, ...COMMON_FLAGS],
    examples,
  );
}

async function helpPage(usage: string): Promise<Argv> {
  const { default: yargs } = await import("yargs");
  const width = Math.min(100, process.stdout.columns || 100);
  const page = yargs([]).scriptName("crawlite").locale("en").help(false).version(false).wrap(width).usage(usage);
  // The published types are a release behind.
  return (page as Argv & { usageConfiguration(options: object): Argv }).usageConfiguration({ "hide-types": true });
}

async function finish(page: Argv, flags: readonly Flag[], examples: Command["examples"]): Promise<string> {
  for (const flag of flags) {
    const { name, alias, type, placeholder, defaultText, repeatable, group = "Flags" } = flag;
    const spelling = type === "value" ? `${name} ${placeholder}` : defaultText === "on" ? `[no-]${name}` : name;
    const notes = [repeatable && "repeatable", type === "value" && defaultText && `default: ${defaultText}`].filter(
      Boolean,
    );
    const describe = flag.help.replace(/\.$/, "") + (notes.length > 0 ? ` (${notes.join("; ")})` : "");
    page.option(spelling, { describe, group: `${group}:`, ...(alias ? { alias } : {}) });
  }
  for (const [args, meaning] of examples) page.example(`crawlite ${args}`, meaning);
  return (await page.getHelp()).trimEnd();
}
