import type { Options } from "yargs";
import { EXPORT_FORMATS, FLAGS, ROW_FORMATS, type RowFormat, type SettingOptions, UsageError } from "../../index.js";
import { unmarked } from "./arrange.js";

/** A flag or a positional, as yargs takes it. A value stays the text that was typed: the library checks it. */
export interface Option<Value = unknown> extends Pick<Options, "type" | "nargs" | "group"> {
  alias?: string;
  /** yargs gives an array for a flag that was given twice. */
  coerce: (typed: unknown) => Value;
  choices?: readonly string[];
  help?: string;
  placeholder?: string;
  /** "on" or "off" for a switch. */
  defaultText?: string;
  repeatable?: boolean;
  /** What to say if this positional is left out. */
  missing?: string;
}

export type OptionSet = Record<string, Option>;
export type ValuesOf<Set extends OptionSet> = { [Name in keyof Set]: ReturnType<Set[Name]["coerce"]> };

const all = (typed: unknown): string[] => [typed].flat().map(String).map(unmarked);
const last = (typed: unknown): string => all(typed).at(-1) ?? "";

/** Undefined if neither the switch nor its opposite was given. */
export function toggle(help: string, defaultText = "off"): Option<boolean | undefined> {
  return { type: "boolean", coerce: (typed) => last(typed) === "true", help, defaultText };
}

export function value(placeholder: string, help: string, defaultText = ""): Option<string | undefined> {
  return { type: "string", nargs: 1, coerce: last, placeholder, help, defaultText };
}

/** It takes one value each time, so that it does not swallow the URL after it. */
export function repeatable(placeholder: string, help: string, defaultText = ""): Option<string[] | undefined> {
  return { ...value(placeholder, help, defaultText), coerce: all, repeatable: true };
}

/** `option`, limited to `choices` in any letter case. */
export function oneOf<const Choice extends string, Value>(choices: readonly Choice[], option: Option<Value>) {
  const coerce = (typed: unknown) => last(typed).toLowerCase() as Choice | Extract<Value, undefined>;
  return { ...option, choices, coerce };
}

export const OPTIONAL_WORD: Option<string | undefined> = { type: "string", coerce: last };
export const WORDS: Option<string[]> = { type: "string", coerce: all };

export function word(missing: string): Option<string> {
  return { type: "string", coerce: last, missing };
}

/** Every command takes these. */
export const COMMON_FLAGS = {
  db: value("PATH", "The crawl's database: a file, or a postgres:// URL", "$CRAWLITE_DB, else data/crawl.db"),
  config: value("FILE", "A TOML file of settings", "./crawlite.toml for a new database"),
  quiet: { ...toggle("Print only results and errors"), alias: "q" },
  help: { ...toggle("Show this help"), alias: "h" },
};

export type CommonArgs = ValuesOf<typeof COMMON_FLAGS>;

export const JSON_FLAG = toggle("Print the result as JSON");

const BOM_FLAG = toggle("Start a CSV with a byte order mark, so that Excel opens it as UTF-8");

export const EXPORT_FLAGS = {
  output: { ...value("PATH", "Export to this file or folder; an extension sets the format"), alias: "o" },
  format: value("FORMAT", `One of ${EXPORT_FORMATS.join(", ")}`),
  bom: BOM_FLAG,
};

/** `others` are formats of the command's own. */
export function listingFlags<const Other extends string = never>(...others: Other[]) {
  const formats = [...(Object.keys(ROW_FORMATS) as RowFormat[]), ...others];
  return {
    format: oneOf(formats, value("FORMAT", `List as ${formats.join(", ")}`, "table")),
    json: JSON_FLAG,
    bom: BOM_FLAG,
  };
}

export function listingFormat<Format>(args: {
  format: Format | undefined;
  json: boolean | undefined;
  bom?: boolean | undefined;
}) {
  if (args.bom && args.format !== "csv") throw new UsageError("--bom is only for CSV. Add --format csv.");
  return args.format ?? (args.json ? "json" : "table");
}

/** The same flags under a heading of their own in the help. */
export function inGroup<Set extends OptionSet>(group: string, flags: Set): Set {
  return Object.fromEntries(Object.entries(flags).map(([name, flag]) => [name, { ...flag, group }])) as Set;
}

export const SETTING_FLAGS: OptionSet = Object.fromEntries(
  FLAGS.filter(({ name }) => !(name in COMMON_FLAGS)).map((flag) => {
    const { name, type, placeholder, help, defaultText, alias, group } = flag;
    const takes = flag.repeatable ? repeatable : value;
    const option = type === "switch" ? toggle(help, defaultText) : takes(placeholder, help, defaultText);
    return [name, { ...option, alias, group }];
  }),
);

/** The library takes a setting by its flag's name too. */
export function settingsOf(args: object): SettingOptions {
  return Object.fromEntries(Object.entries(args).filter(([name]) => Object.hasOwn(SETTING_FLAGS, name)));
}

export const ALL_PAGES_FLAG = toggle("Include tool pages, such as edit forms, and duplicates");
