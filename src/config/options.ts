import { UsageError } from "../model/errors.js";
import { hasWebScheme } from "../parse/seeds/seed-url.js";
import { checkInput, distinct, type Texts } from "./input.js";
import { findSetting, shown } from "./names.js";
import { suggestion } from "./suggestion.js";
import { pattern } from "./rule-kinds.js";
import { check } from "./schema.js";
import { SETTINGS, type TABLE } from "./table.js";

export type { Duration, Limit, Size } from "./kinds.js";

type Table = typeof TABLE;
type InputOf<Key extends keyof Table> = NonNullable<Table[Key]["kind"]["input"]>;
type ValueOf<Key extends keyof Table> = ReturnType<Table[Key]["kind"]["schema"]["parse"]>;
type TableOptions = {
  -readonly [Key in keyof Table]?:
    | InputOf<Key>
    | (Table[Key] extends { repeatable: true } ? readonly InputOf<Key>[] : never)
    | undefined;
};

/**
 * The flags of `crawlite crawl` in camel case; docs/settings.md describes each.
 *
 * A duration is text (`"1h30m"`) or milliseconds, and a size is text (`"10MB"`) or bytes. A repeatable flag takes one
 * value or an array. `priority`, `recrawlAfter` and `header` also take an object: `{ "example.com": 5 }`,
 * `{ "*": "7d", "/news/": "1h" }`, `{ Authorization: "Bearer …" }`.
 */
export interface SettingOptions extends Omit<TableOptions, "seeds"> {
  /** An array holds seeds, each a URL or a line as in a seed file. A string is the seed file, unless it is a URL. */
  seeds?: string | readonly string[] | undefined;
}

export interface SettingRow {
  /** In kebab case. A repeatable setting has a row for each entry. */
  key: string;
  /** As it would be typed, with secrets masked; empty if there is none. */
  value: string;
  source: "default" | "remembered" | "file" | "flag";
  help: string;
}

/** The settings that one call or command line gave, checked. */
export interface Given {
  texts: Texts;
  /** Seeds given directly, unparsed. */
  seedLines: string[];
}

export function checkOptions(input: object): Given {
  const given: Given = { texts: {}, seedLines: [] };
  for (const [name, value] of Object.entries(input) as [string, unknown][]) {
    if (value === undefined || value === null) continue;
    const named = findSetting(name, SETTINGS);
    if (!named) {
      const known = SETTINGS.map((setting) => (name.includes("-") ? setting.name : setting.key));
      throw new UsageError(`there is no option ${shown(name)}${suggestion(name, known)}`);
    }
    const { setting } = named;
    if (setting.key === "seeds" && namesSeeds(value)) given.seedLines = seedLinesOf(value);
    else given.texts[setting.key] = distinct(setting, checkInput(named, value, `--${setting.name}`, "code"));
  }
  return given;
}

/** Whether a value of `seeds` is the seeds themselves and not the name of their file. */
export function namesSeeds(value: unknown): boolean {
  return Array.isArray(value) || (typeof value === "string" && hasWebScheme(value.trim()));
}

function seedLinesOf(value: unknown): string[] {
  return [value].flat().map((line: unknown) => {
    if (typeof line === "string" || line instanceof URL) return String(line);
    throw new UsageError(`--seeds takes a file name or an array of URLs, not an array with ${typeof line} in it`);
  });
}

/** Entries of a repeatable setting add up, as seeds do; for the rest `over` wins. */
export function mergeGiven(base: Given, over: Given): Given {
  const texts: Texts = {};
  for (const setting of SETTINGS) {
    const merged = distinct(setting, base.texts[setting.key], over.texts[setting.key]);
    if (merged.length > 0) texts[setting.key] = merged;
  }
  return { texts, seedLines: [...new Set([...base.seedLines, ...over.seedLines])] };
}

/** A pattern that is no setting, checked as `--include` is. */
export function checkPattern(text: string): string {
  return check(pattern.schema, text.trim(), `the pattern ${shown(text)}`);
}

/** The values of an option that is no setting, checked as those of the setting `key` are. `label` names it in messages. */
export function checkAs<Key extends keyof Table>(key: Key, input: unknown, label: string): ValueOf<Key>[] {
  const named = findSetting(key, SETTINGS);
  if (!named || input === undefined || input === null) return [];
  return checkInput(named, input, label, "code").map((text) => named.setting.kind.schema.parse(text) as ValueOf<Key>);
}
