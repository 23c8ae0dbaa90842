import { CrawliteError, suggestion, UsageError } from "../index.js";
import { Args } from "./args.js";
import { COMMANDS } from "./command.js";
import { COMMON_FLAGS } from "./flags.js";
import { Terminal } from "./terminal.js";

/** Runs a command line and ends the process. `program` is how the user started it. */
export async function main(argv: readonly string[], program: string): Promise<void> {
  const terminal = new Terminal(program);
  let code = 1;
  try {
    code = await dispatch(argv, terminal);
  } catch (error) {
    terminal.live([]);
    if (error instanceof CrawliteError) {
      terminal.error(error.message);
      code = error.exitCode;
    } else {
      terminal.error("this is a fault in crawlite. What was stored is safe. Please report it with these lines:");
      const details = error instanceof Error ? (error.stack ?? error.message) : String(error);
      for (const line of details.split("\n")) terminal.error(line);
    }
  }
  await terminal.flush();
  // A lookup or a connection that was given up on must not keep the command from ending.
  process.exit(code);
}

async function dispatch(argv: readonly string[], terminal: Terminal): Promise<number> {
  const takesValue = (arg?: string): boolean =>
    COMMON_FLAGS.some((flag) => flag.type === "value" && arg === `--${flag.name}`);
  const at = argv.findIndex((arg, index) => !arg.startsWith("-") && !takesValue(argv[index - 1]));
  const name = argv[at];
  const rest = argv.filter((_arg, index) => index !== at);
  if (name === "help") return dispatch([...rest.filter((arg) => arg !== "help"), "--help"], terminal);
  if (name === undefined) {
    if (argv.length > 0 && !argv.includes("--help") && !argv.includes("-h")) {
      throw new UsageError(`name a command: ${[...COMMANDS.keys()].join(", ")}. See: crawlite --help`);
    }
    await terminal.print(await (await import("./help.js")).mainHelp());
    return 0;
  }
  const load = COMMANDS.get(name);
  if (!load) throw new UsageError(`there is no command "${name}"${commandHint(name)}`);
  const { command } = await load();
  if (rest.includes("--help") || rest.includes("-h")) {
    await terminal.print(await (await import("./help.js")).commandHelp(command));
    return 0;
  }
  const args = new Args(name, rest, [...command.flags, ...COMMON_FLAGS]);
  terminal.quiet = args.switch("quiet") ?? false;
  return command.run(args, terminal);
}

function commandHint(typed: string): string {
  if (/^https?:\/\/|^[\w-]+(\.[\w-]+)+(:\d+)?(\/|$)/i.test(typed)) return `. To crawl it, run: crawlite crawl ${typed}`;
  if (/^(start|run|resume|recrawl)$/.test(typed)) return ". To start, resume or recrawl, run: crawlite crawl";
  return suggestion(typed, [...COMMANDS.keys()]) || ". See: crawlite --help";
}
