// yargs says that a command line is wrong. This says so in one line that names the way out.
import { suggestion } from "../../index.js";
import { unmarked } from "./arrange.js";
import { type Command, flagsOf } from "./command.js";

export function noSuchCommand(typed: string, names: readonly string[]): string {
  if (!typed) return `name a command: ${names.join(", ")}. See: crawlite --help`;
  const problem = `there is no command "${typed}"`;
  if (/^https?:\/\/|^[\w-]+(\.[\w-]+)+(:\d+)?(\/|$)/i.test(typed))
    return `${problem}. To crawl it, run: crawlite crawl ${typed}`;
  if (/^(start|run|resume|recrawl)$/.test(typed)) return `${problem}. To start, resume or recrawl, run: crawlite crawl`;
  return problem + (suggestion(typed, names) || ". See: crawlite --help");
}

export function noUseFor(name: string, word: string): string {
  return `${name} has no use for "${word}". See: crawlite ${name} --help`;
}

/** `message` is yargs's. */
export function commandMistake(message: string, name: string, command: Command<never>): string {
  const [flags, words] = [flagsOf(command), command.words ?? {}];
  const [, extra] = /^Unknown arguments?: (.*)/s.exec(unmarked(message)) ?? [];
  if (extra !== undefined) return noUseFor(name, extra);

  const [, bare] = /^Not enough arguments following: (.*)/.exec(message) ?? [];
  const [long, flag] = Object.entries(flags).find(([long, { alias = long }]) => bare === long || bare === alias) ?? [];
  if (flag) return `--${long} needs a value: --${long} ${flag.placeholder}`;

  const [, key = "", given = ""] = /Argument: (\S+), Given: "(.*?)", Choices/.exec(message) ?? [];
  const choices = (words[key] ?? flags[key])?.choices;
  if (choices) {
    const list = `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`;
    return `${key in words ? name : `--${key}`} takes ${list}, not "${given}"${suggestion(given, choices) || "."}`;
  }
  return (message.startsWith("Not enough non-option") && Object.values(words)[0]?.missing) || message;
}

/**
 * The first flag that is misspelt. yargs does not name it as it was typed, and lets some pass: it reads `--json=yes` as
 * false, `--no-delay` as a value, and `--url` as the positional.
 */
export function flagMistake(args: readonly string[], name: string, command: Command<never>): string | undefined {
  const spellings = new Map<string, { long: string; isSwitch: boolean }>();
  for (const [long, { alias, type }] of Object.entries(flagsOf(command))) {
    const flag = { long, isSwitch: type === "boolean" };
    spellings.set(`--${long}`, flag);
    if (alias) spellings.set(`-${alias}`, flag);
    if (flag.isSwitch) spellings.set(`--no-${long}`, flag);
  }
  for (const arg of args) {
    const [, typed, value] = /^(-[^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    if (!typed || /^-\d*\.?\d+$/.test(arg)) continue;
    const flag = spellings.get(typed);
    const isGroup = /^-\w+$/.test(typed) && typed.match(/\w/g)?.every((letter) => spellings.has(`-${letter}`));
    if (!flag && !isGroup) {
      const longs = [...spellings.keys()].filter((spelling) => spelling.startsWith("--"));
      return `${name} has no flag ${typed}${suggestion(typed, longs) || `. See: crawlite ${name} --help`}`;
    }
    if (flag?.isSwitch && value !== undefined && (typed.startsWith("--no-") || !/^(true|false)$/.test(value))) {
      return `${typed} takes no value. Use --${flag.long} or --no-${flag.long}.`;
    }
  }
  return undefined;
}
