import parser from "yargs-parser";
import { suggestion, UsageError } from "../index.js";

export interface Flag {
  name: string;
  type: "switch" | "value";
  help: string;
  alias?: string | undefined;
  repeatable?: boolean | undefined;
  placeholder?: string | undefined;
  defaultText?: string | undefined;
  group?: string | undefined;
}

/** Every value stays the text that was typed: checking it is the library's job. */
const PLAIN = {
  "camel-case-expansion": false,
  "dot-notation": false,
  "parse-numbers": false,
  "parse-positional-numbers": false,
};

/** A command's arguments, with no flag that it does not know. A flag that is given twice takes the last value. */
export class Args {
  readonly words: string[];
  readonly #command: string;
  readonly #parsed: Record<string, unknown>;

  constructor(command: string, argv: readonly string[], flags: readonly Flag[]) {
    checkFlags(command, argv, flags);
    const named = (type: Flag["type"]): string[] => flags.filter((flag) => flag.type === type).map(({ name }) => name);
    const { argv: parsed, error } = parser.detailed([...argv], {
      boolean: named("switch"),
      string: named("value"),
      // One value each, so that a repeatable flag does not swallow the URL after it.
      narg: Object.fromEntries(named("value").map((name) => [name, 1])),
      alias: Object.fromEntries(flags.flatMap(({ name, alias }) => (alias ? [[name, alias]] : []))),
      configuration: PLAIN,
    });
    if (error) {
      const key = error.message.split(" ").at(-1);
      const flag = flags.find(({ name, alias }) => name === key || alias === key);
      throw new UsageError(flag ? `--${flag.name} needs a value: --${flag.name} ${flag.placeholder}` : error.message);
    }
    this.words = parsed._.map(String);
    this.#command = command;
    this.#parsed = parsed;
  }

  values(name: string): string[] {
    return [this.#parsed[name] ?? []].flat().map(String);
  }

  value(name: string): string | undefined {
    return this.values(name).at(-1);
  }

  /** Undefined if neither the switch nor its opposite was given. */
  switch(name: string): boolean | undefined {
    const value = this.value(name);
    return value === undefined ? undefined : value === "true";
  }

  /** Refuses more words than the command has a use for. */
  atMost(count: number): string[] {
    const extra = this.words[count];
    if (extra === undefined) return this.words;
    throw new UsageError(`${this.#command} has no use for "${extra}". See: crawlite ${this.#command} --help`);
  }
}

/** The parser takes any flag, and reads `--json=yes` as false. */
function checkFlags(command: string, argv: readonly string[], flags: readonly Flag[]): void {
  const spellings = new Map<string, Flag>();
  for (const flag of flags) {
    spellings.set(`--${flag.name}`, flag);
    if (flag.alias) spellings.set(`-${flag.alias}`, flag);
    if (flag.type === "switch") spellings.set(`--no-${flag.name}`, flag);
  }
  for (const arg of argv) {
    if (arg === "--") return;
    const [, typed = "", value] = /^(-[^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    if (!typed || /^-\d*\.?\d+$/.test(arg)) continue;
    const group = typed.startsWith("--") ? [typed] : typed.match(/[^-]/g)?.map((letter) => `-${letter}`);
    if (!group?.every((spelling) => spellings.has(spelling))) {
      const hint = suggestion(
        typed,
        [...spellings.keys()].filter((spelling) => spelling.startsWith("--")),
      );
      throw new UsageError(`${command} has no flag ${typed}${hint || `. See: crawlite ${command} --help`}`);
    }
    const flag = spellings.get(typed);
    if (
      flag?.type === "switch" &&
      value !== undefined &&
      (typed.startsWith("--no-") || !/^(true|false)$/.test(value))
    ) {
      throw new UsageError(`${typed} takes no value. Use --${flag.name} or --no-${flag.name}.`);
    }
  }
}
