import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../model/errors.js";
import { parseSeedText } from "../parse/seeds/seed-row.js";
import { decodeTextFile } from "../parse/text-file.js";
import { whyUnreadable } from "../system/user-file.js";
import { checkInput, type Texts } from "./input.js";
import { findSetting, type Named, shown } from "./names.js";
import { suggestion } from "./suggestion.js";
import { namesSeeds } from "./options.js";
import { pathInFile } from "./paths.js";
import { hostRule } from "./rule-kinds.js";
import { check } from "./schema.js";
import { ALL_SETTINGS, type Setting } from "./table.js";
import { isTable, parseToml, type TomlFile, type TomlTable } from "./toml.js";

/** What a config file holds, checked, with its paths made absolute. */
export interface ConfigFile {
  path: string;
  texts: Texts;
  /** By host rule. A host's priority and interval are in `texts`, where flags can replace them. */
  hosts: Record<string, Texts>;
  seeds: string[];
}

const FILE_SETTINGS = ALL_SETTINGS.filter(({ key }) => key !== "config");
const MISPLACED = "move it above the first [table]";

export function readConfigFile(path: string): ConfigFile {
  return new FileReader(path, readText(path)).read();
}

/** The `db` of a file that is broken elsewhere, so that a slip in it sends no command to another database. */
export function salvageDb(path: string): Texts {
  try {
    const line = /^[ \t]*db\s*=.*$/m.exec(readText(path))?.[0] ?? "";
    return new FileReader(path, line).read().texts;
  } catch (error) {
    if (error instanceof UsageError) return {};
    throw error;
  }
}

function readText(path: string): string {
  try {
    return decodeTextFile(readFileSync(path));
  } catch (error) {
    throw new UsageError(`the config file ${path} ${whyUnreadable(error)}`, { cause: error });
  }
}

class FileReader {
  readonly #toml: TomlFile;
  readonly #file: Omit<ConfigFile, "hosts">;
  readonly #hosts = new Map<string, Texts>();

  constructor(path: string, text: string) {
    this.#toml = parseToml(text, path);
    this.#file = { path, texts: {}, seeds: [] };
  }

  read(): ConfigFile {
    for (const [name, value] of Object.entries(this.#toml.table)) {
      if (name.toLowerCase() === "hosts") this.#readHosts([name], value);
      else if (name.toLowerCase() === "seeds" && namesSeeds(value)) this.#readSeeds(name, value);
      else this.#readSetting(name, value);
    }
    return { ...this.#file, hosts: Object.fromEntries(this.#hosts) };
  }

  #fail(keys: string[], problem: string): never {
    throw new UsageError(`${this.#toml.placeOf(keys)}: ${problem}`);
  }

  /** Runs `read`, and puts the line of `keys` before what it refuses. */
  #at<Result>(keys: string[], read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      if (error instanceof UsageError) this.#fail(keys, error.message);
      throw error;
    }
  }

  #find(keys: string[], name: string, value: unknown): Named {
    const named = findSetting(name, FILE_SETTINGS);
    if (named) return named;
    const close = suggestion(name, ["hosts", ...FILE_SETTINGS.map((setting) => setting.name)]);
    const advice = isTable(value) ? `; settings need no heading, and a host's is [hosts."example.com"]` : "";
    return this.#fail(keys, `there is no setting ${shown(name)}${close || advice}`);
  }

  #readSetting(name: string, value: unknown): void {
    const named = this.#find([name], name, value);
    const { setting } = named;
    if (!setting.kind.joiner || !isTable(value)) {
      this.#add(this.#file.texts, [name], named, value);
      return;
    }
    for (const [keys, leaf] of leavesOf(value)) {
      const isField = setting.key === "extract";
      const entry = keys.join(isField ? " " : ".");
      // All that follows a heading belongs to it, and would be taken for a host, a header or a field.
      const stray = FILE_SETTINGS.find(({ key, name }) => entry === key || entry.replaceAll("_", "-") === name);
      const isSetting = stray !== undefined && (!isField || takes(stray, leaf));
      if (isSetting) this.#fail([name, entry], `${entry} has ended up under [${name}]; ${MISPLACED}`);
      this.#add(this.#file.texts, [name, ...keys], named, { [entry]: leaf });
    }
  }

  #add(into: Texts, keys: string[], named: Named, value: unknown): void {
    const { setting } = named;
    if (!setting.repeatable && into[setting.key]) this.#fail(keys, `${setting.name} is set twice`);
    const texts = this.#at(keys, () =>
      checkInput(named, value, setting.name, "file").map((text) => this.#placed(setting, text)),
    );
    const list = (into[setting.key] ??= []);
    for (const text of texts) list.push(text);
  }

  #placed({ kind, name }: Setting, text: string): string {
    return kind.path ? pathInFile(text, dirname(this.#file.path), `${name} ${shown(text)}`) : text;
  }

  #readSeeds(name: string, value: unknown): void {
    const urls = [value].flat().map((line: unknown) => {
      const seed = typeof line === "string" ? parseSeedText(line) : { problem: "each must be a URL in quotes" };
      if ("problem" in seed) return this.#fail([name], `seeds: ${seed.problem}`);
      if (seed.priority === null && seed.everyMs === null) return seed.url;
      return this.#fail([name], "seeds: priority= and every= belong in a seed file; here, use a [hosts] table");
    });
    this.#file.seeds = [...new Set([...this.#file.seeds, ...urls])];
  }

  #readHosts(top: string[], hosts: unknown): void {
    const advice = `a host's settings go under a heading like [hosts."example.com"]`;
    if (!isTable(hosts)) this.#fail(top, advice);
    for (const [path, value] of leavesOf(hosts)) {
      const keys = [...top, ...path];
      const host = path.slice(0, -1).join(".") || this.#fail(keys, advice);
      const holder = path.length > 2 ? findSetting(path.at(-2) ?? "", FILE_SETTINGS)?.setting : undefined;
      if (holder?.kind.joiner) this.#fail(keys.slice(0, -1), `a host's table cannot hold a table of ${holder.name}`);
      const rule = this.#at(keys.slice(0, -1), () => check(hostRule, host, shown(host)));
      const named = this.#find(keys, path.at(-1) ?? "", value);
      const { setting } = named;
      if (!setting.byHost) this.#fail(keys, `${setting.name} cannot be set per host; ${MISPLACED}`);
      if (setting.kind.joiner) this.#add(this.#file.texts, keys, named, { [rule]: value });
      else this.#add(this.#hostTexts(rule), keys, named, value);
    }
  }

  #hostTexts(rule: string): Texts {
    const texts = this.#hosts.get(rule) ?? {};
    this.#hosts.set(rule, texts);
    return texts;
  }
}

/**
 * Whether a value is valid for a setting. Under `[extract]`, `store = ".shop"` is a field, but `store = "html"` is the
 * setting in the wrong place.
 */
function takes(setting: Setting, value: unknown): boolean {
  if (/^(?:[.#][a-z_]|\[)/i.test(String(value))) return false;
  try {
    return checkInput({ setting, negated: false }, value, "", "file").length > 0;
  } catch {
    return false;
  }
}

/** Each value with the keys that lead to it. TOML reads an unquoted `example.com` as a table in a table. */
function leavesOf(table: TomlTable): [string[], unknown][] {
  return Object.entries(table).flatMap(([key, value]): [string[], unknown][] =>
    isTable(value) ? leavesOf(value).map(([keys, leaf]) => [[key, ...keys], leaf]) : [[[key], value]],
  );
}
