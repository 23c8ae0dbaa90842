import { existsSync } from "node:fs";
import { UsageError } from "../model/errors.js";
import type { Placed, Settings } from "../model/settings.js";
import { mayHoldSecret } from "../parse/http/headers.js";
import { formatDuration } from "../parse/units.js";
import { type ConfigFile, salvageDb } from "./file.js";
import { checkInput, distinct, type Texts } from "./input.js";
import type { Kind } from "./kinds.js";
import { type Entry, entriesOf, type Layers, loadLayers, localConfigFile, withFlags } from "./layers.js";
import { formatMemory } from "./memory.js";
import type { Given } from "./options.js";
import { COMMAND_SETTINGS, type COMMAND_TABLE, type Setting, SETTINGS, type TABLE } from "./table.js";

type Table = typeof TABLE;
type ValueOf<Row extends { kind: Kind }> = ReturnType<Row["kind"]["schema"]["parse"]>;
type Fields = {
  [Key in keyof Table as Table[Key] extends { field: infer Field extends string } ? Field : Key]: Table[Key] extends {
    repeatable: true;
  }
    ? ValueOf<Table[Key]>[]
    : ValueOf<Table[Key]> | (Table[Key] extends { default: string } ? never : null);
};

/** What the config file says about the flags that belong to the command line. Paths are absolute. */
export type CommandDefaults = {
  -readonly [Key in keyof typeof COMMAND_TABLE]?: ValueOf<(typeof COMMAND_TABLE)[Key]>;
};

export interface ResolveRequest {
  given: Given;
  /** The text that the database keeps; null for a new database, which takes up ./crawlite.toml. */
  remembered: string | null;
  /** A crawl must have its config file, and the headers and proxy that it had before. A reader does without. */
  purpose: "crawl" | "read";
  cwd?: string | undefined;
  /** The config file may be on another machine, and then a crawl too goes on with it as it was last read. */
  isShared?: boolean;
}

export interface Resolved {
  settings: Settings;
  /** The text for the database to keep. Resolving it again gives the same settings and the same text. */
  remembered: string;
  warnings: string[];
}

export function resolveSettings(request: ResolveRequest): Resolved {
  const { given, remembered, purpose, cwd = process.cwd(), isShared = false } = request;
  const texts = purpose === "crawl" ? { ...fromEnvironment(given.texts), ...given.texts } : given.texts;
  const layers = loadLayers(texts, remembered, cwd);
  const { fileProblem } = layers;
  const isElsewhere = isShared && !given.texts.config && !existsSync(layers.memory.file?.path ?? "");
  if (fileProblem && purpose === "crawl" && !isElsewhere) {
    const ifMoved = existsSync(layers.memory.file?.path ?? "") ? "" : "; if it has moved, give --config FILE";
    const wayOut =
      remembered === null ? "" : `${ifMoved} (to crawl without this file, run \`crawlite config unset config\`)`;
    throw new UsageError(fileProblem + wayOut);
  }
  const memory = withFlags(layers);
  const settings = settingsOf(layers);
  // Without the config file, only the database's copy of it names these commands. A database may come from anywhere,
  // and must not be able to run a command on this machine.
  if (fileProblem && !given.texts.onChange) settings.onChange = null;
  if (fileProblem && !given.texts.loginCommand) settings.loginCommand = null;
  if (purpose === "crawl") memory.used = secretsInUse(layers);
  const fileWarnings = fileProblem ? [`${fileProblem} (going on with the settings as last read)`] : [];
  return {
    settings,
    remembered: formatMemory(memory),
    warnings: [...fileWarnings, ...(purpose === "crawl" ? crawlWarnings(layers, cwd) : [])],
  };
}

/** The settings that variables hold, but for those that are `given`. */
function fromEnvironment(given: Texts): Texts {
  const texts: Texts = {};
  for (const setting of SETTINGS) {
    const { key, variable } = setting;
    const value = variable && !given[key] && process.env[variable];
    if (value) texts[key] = checkInput({ setting, negated: false }, value, variable, "code");
  }
  return texts;
}

/** Works with a broken config file too, unless `given` names it: the commands that mend a crawl must still run. */
export function commandDefaults(given: Given, remembered: string | null, cwd = process.cwd()): CommandDefaults {
  const { memory, fileProblem } = loadLayers(given.texts, remembered, cwd);
  if (!memory.file) return {};
  if (!fileProblem) return fieldsIn(memory.file.texts, COMMAND_SETTINGS);
  // The database's copy of the file must not decide which file is written on this machine.
  const { output: _output, format: _format, ...rest } = memory.file.texts;
  return fieldsIn({ ...rest, ...salvageDb(memory.file.path) }, COMMAND_SETTINGS);
}

/** The values of those settings that `texts` has, by their field names. */
function fieldsIn(texts: Texts, settings: readonly Setting[]): Record<string, unknown> {
  return Object.fromEntries(
    settings.flatMap(
      ({ key, field = key, kind }) => texts[key]?.map((text) => [field, kind.schema.parse(text)] as const) ?? [],
    ),
  );
}

const SINGLE = SETTINGS.filter(({ repeatable }) => !repeatable);

/** The entries of a repeatable setting that stand in hosts' tables, each with its host rule. */
function ofHosts(setting: Setting, file: ConfigFile | null): object[] {
  return Object.entries(file?.hosts ?? {}).flatMap(([host, texts]) =>
    distinct(setting, texts[setting.key]).map((text) => ({ ...(setting.kind.schema.parse(text) as Placed), host })),
  );
}

function settingsOf(layers: Layers): Settings {
  const { file } = layers.memory;
  const fields = SETTINGS.map((setting) => {
    const values = entriesOf(setting, layers).map(({ text }) => setting.kind.schema.parse(text));
    return [
      setting.field ?? setting.key,
      setting.repeatable ? [...values, ...ofHosts(setting, file)] : (values[0] ?? null),
    ];
  });
  const { config: _, recrawlAfter, headers, ...plain } = Object.fromEntries(fields) as Fields;
  // The default is the first entry, and whatever replaces an entry takes its place.
  const [general, ...recrawlRules] = recrawlAfter;
  if (plain.minIntervalMs > plain.maxIntervalMs) {
    const [least, most] = [plain.minIntervalMs, plain.maxIntervalMs].map((ms) => formatDuration(ms));
    throw new UsageError(`--min-interval (${least}) is longer than --max-interval (${most})`);
  }
  const headerNames = [...headers.map(({ rule }) => rule), ...(layers.memory.used.header ?? [])];
  return {
    ...plain,
    hasCredentials: plain.cookieFile !== null || plain.loginUrl !== null || headerNames.some(mayHoldSecret),
    concurrencyIsCap: firstEntry("concurrency", layers)?.source !== "default",
    configSeeds: file?.seeds ?? [],
    recrawlMs: general?.value ?? Number.POSITIVE_INFINITY,
    recrawlRules,
    hosts: Object.entries(file?.hosts ?? {}).map(([rule, texts]) => ({ rule, value: fieldsIn(texts, SINGLE) })),
    headers: Object.fromEntries(headers.map(({ rule, value }) => [rule, value])),
  };
}

/**
 * The ids of the secrets that this run has. It throws if one that an earlier run used is missing: without its login a
 * crawl would store sign-in pages over good ones, and without its proxy it would connect directly.
 */
function secretsInUse(layers: Layers): Record<string, string[]> {
  const used: Record<string, string[]> = {};
  for (const setting of SETTINGS.filter(({ isNeededAgain }) => isNeededAgain)) {
    const { key, name } = setting;
    const ids = entriesOf(setting, layers).map(({ id }) => id);
    const missing = layers.memory.used[key]?.filter((id) => !ids.includes(id)) ?? [];
    if (missing.length > 0) {
      const what = `--${name} ${missing.join(", ")}`.trim();
      const advice = `give it again, or run \`crawlite config unset ${name}\` to go on without`;
      throw new UsageError(`this crawl has used ${what}, which is never stored; ${advice}`);
    }
    used[key] = ids.sort();
  }
  return used;
}

function crawlWarnings(layers: Layers, cwd: string): string[] {
  const { file, droppedFile } = layers.memory;
  const warnings: string[] = [];
  for (const setting of SETTINGS.filter(({ caution }) => caution)) {
    const [entry] = entriesOf(setting, layers);
    if (entry?.text !== "true" || entry.source === "flag") continue;
    const origin = entry.source === "file" ? `set in ${file?.path}` : "remembered from an earlier run";
    warnings.push(`${setting.caution}: --${setting.name} is ${origin}; --no-${setting.name} turns it off`);
  }
  if (isIntervalOverruled(layers)) {
    warnings.push(
      "this crawl is --adaptive, so its learned intervals and --min-interval go over --recrawl-after; " +
        "give --no-adaptive, or run `crawlite requeue` to revisit everything once",
    );
  }
  const unused = file ? null : localConfigFile(cwd);
  if (unused && unused !== droppedFile) {
    warnings.push(`${unused} is not in use, since this crawl began without it; give --config crawlite.toml to use it`);
  }
  return warnings;
}

/** Whether a general interval is given to a crawl whose `--adaptive` is nowhere on the command line. */
function isIntervalOverruled(layers: Layers): boolean {
  const [recrawl, adaptive] = [firstEntry("recrawlAfter", layers), firstEntry("adaptive", layers)];
  return recrawl?.source === "flag" && adaptive?.text === "true" && adaptive.source !== "flag";
}

function firstEntry(key: keyof Table, layers: Layers): Entry | undefined {
  const setting = SETTINGS.find((setting) => setting.key === key);
  return setting && entriesOf(setting, layers)[0];
}
