// yargs says that a command line is wrong. This says so in one line that names the way out.
import { foreignAdvice } from "../../config/suggestion.js";
import { FLAGS, suggestion } from "../../index.js";
import { unmarked } from "./arrange.js";
import { type Command, flagsOf } from "./command.js";

export function noSuchCommand(typed: string, names: readonly string[]): string {
  if (!typed) return `name a command: ${names.join(", ")}. See: crawlite --help`;
  const problem = `there is no command "${typed}"`;
  if (/^https?:\/\/|^[\w-]+(\.[\w-]+)+(:\d+)?(\/|$)/i.test(typed))
    return `${problem}. To crawl it, run: crawlite crawl ${typed}`;
  if (/^(start|run|resume|recrawl|runspider)$/.test(typed))
    return `${problem}. To start, resume or recrawl, run: crawlite crawl`;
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
 * The flags that it does not have, or the first that is misused. yargs does not name it as it was typed, and lets some pass: it reads `--json=yes` as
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
  const longs = [...spellings.keys()].filter((spelling) => spelling.startsWith("--"));
  /** Each with its advice. A line that was written for wget has several, and is mended in one go. */
  const unknown = new Map<string, string>();
  for (const [index, arg] of args.entries()) {
    const [, typed, value] = /^(-[^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    if (!typed || /^-\d*\.?\d+$/.test(arg)) continue;
    const flag = spellings.get(typed);
    const isGroup = /^-\w+$/.test(typed) && typed.match(/\w/g)?.every((letter) => spellings.has(`-${letter}`));
    const next = value ?? args[index + 1] ?? "";
    if (!flag && !isGroup) {
      const [subject, advice] = adviceOn(typed, next, longs, name, command);
      unknown.set(subject, advice);
    } else if (typed.endsWith("H") && /^(?:https?:\/\/|-)/i.test(next)) {
      // It would take the URL for a header named https.
      return "-H is short for --header, and needs 'NAME: VALUE'. To follow links to other hosts, use --scope.";
    }
    if (flag?.isSwitch && value !== undefined && (typed.startsWith("--no-") || !/^(true|false)$/.test(value))) {
      return `${typed} takes no value. Use --${flag.long} or --no-${flag.long}.`;
    }
  }
  if (unknown.size === 0) return undefined;
  const lines = [...unknown].map(([subject, advice]) => subject + (advice.endsWith("?") ? advice : `${advice}.`));
  const help = [...unknown.values()].includes("") ? ` See: crawlite ${name} --help` : "";
  return `${name} has no flag ${lines.join(" Nor ")}${help}`;
}

/** Gives the flag as the message is to name it, and what to say of it. `next` is its value, if it takes one. */
function adviceOn(
  typed: string,
  next: string,
  longs: readonly string[],
  name: string,
  { words = {} }: Command<never>,
): [subject: string, advice: string] {
  // wget's -e robots=off, and Scrapy's -s DOWNLOAD_DELAY=2 and -a start_url=URL.
  const key = /^(?:-[esa]|--execute|--set)$/.test(typed) ? /^([\w-]+) ?=/.exec(next)?.[1] : undefined;
  const subject = key ? `${typed} ${key}` : typed;
  const isUrl = /^(?:--)?(?:start[-_]?)?urls?$/i.test(key ?? typed) && ("url" in words || "target" in words);
  if (isUrl) return [subject, `; a URL needs no flag: crawlite ${name === "seed" ? "seed add" : name} URL`];
  if (name === "schedule" && FLAGS.some((flag) => typed.replace(/^--(?:no-)?/, "") === flag.name))
    return [subject, `; the crawl's flags go after --, as in: crawlite schedule 1d -- ${typed}`];
  // Short flags may be run together, as in -mkp or -l2.
  const letters = /^-[a-zA-Z]{1,6}\d*$/.test(typed) ? (typed.match(/n[a-zA-Z]|[a-zA-Z]/g) ?? []) : [];
  const advices = [suggestion(key ?? typed, longs), ...letters.map((letter) => foreignAdvice(`-${letter}`, longs))];
  return [subject, advices.find(Boolean) ?? ""];
}
