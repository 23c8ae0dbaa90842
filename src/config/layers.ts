import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../model/errors.js";
import { whyNoFile } from "../system/user-file.js";
import { type ConfigFile, readConfigFile } from "./file.js";
import { distinct, entryId, type Texts } from "./input.js";
import { type Memory, parseMemory } from "./memory.js";
import type { SettingRow } from "./options.js";
import { absolutePath } from "./paths.js";
import { type Setting, SETTINGS } from "./table.js";

/** The sources of a run's settings. */
export interface Layers {
  /** Brought up to date with the config file, and not yet with `flags`. */
  memory: Memory;
  /** With absolute paths. */
  flags: Texts;
  /** Why the config file could not be read, in which case `memory` has it as it was last seen. */
  fileProblem: string | null;
}

export interface Entry {
  id: string;
  text: string;
  source: SettingRow["source"];
}

/** The config file that a new database would take up, if there is one. */
export function localConfigFile(cwd: string): string | null {
  const path = resolve(cwd, "crawlite.toml");
  return existsSync(path) ? path : null;
}

/** Only a config file that `given` newly names must be readable. */
export function loadLayers(given: Texts, remembered: string | null, cwd: string): Layers {
  const memory = parseMemory(remembered);
  const flags = { ...given };
  for (const { key, kind } of SETTINGS) {
    if (kind.path && given[key]) flags[key] = given[key].map((path) => absolutePath(path, cwd));
  }
  const named = flags.config?.[0];
  const path = named ?? memory.file?.path ?? (remembered === null ? localConfigFile(cwd) : null);
  if (path === null) return { memory, flags, fileProblem: null };
  try {
    takeUp(readConfigFile(path), memory);
    return { memory, flags, fileProblem: null };
  } catch (error) {
    if (!(error instanceof UsageError) || (named && named !== memory.file?.path)) throw error;
    // A new database keeps the path of a broken file, or mending the file would have no effect.
    memory.file ??= { path, texts: {}, seeds: [], hosts: {} };
    return { memory, flags, fileProblem: error.message };
  }
}

/**
 * Puts the file as it is now in the memory. Remembered flags override the file, so an edit to the file would have no
 * effect. A flag is therefore forgotten when the file gets a new, different value for it.
 */
function takeUp(file: ConfigFile, memory: Memory): void {
  const before = memory.file?.path === file.path ? memory.file.texts : {};
  for (const setting of SETTINGS) {
    const { key } = setting;
    const flags = memory.flags[key];
    if (!flags) continue;
    const byId = (texts: string[] = []) => new Map(texts.map((text) => [entryId(setting, text), text]));
    const [was, is] = [byId(before[key]), byId(file.texts[key])];
    memory.flags[key] = flags.filter((text) => {
      const id = entryId(setting, text);
      return [undefined, text, was.get(id)].includes(is.get(id));
    });
  }
  memory.file = file;
}

/**
 * The memory, with the flags added that are to be remembered. It throws for a flag that names a file which is not
 * there.
 */
export function withFlags({ memory, flags }: Layers): Memory {
  const kept = { ...memory.flags };
  for (const setting of SETTINGS) {
    const { key, name, kind } = setting;
    const texts = flags[key];
    if (!texts || !setting.remembered || key === "config") continue;
    for (const text of texts) {
      // A login command writes the cookie file, so that need not exist yet.
      if (key === "cookies" && (flags.loginCommand ?? memory.file?.texts.loginCommand)) continue;
      const problem = kind.path === "existing" && !kept[key]?.includes(text) && whyNoFile(text);
      if (problem) throw new UsageError(`--${name} ${text} ${problem}`);
    }
    kept[key] = distinct(setting, kept[key], texts);
  }
  return { ...memory, flags: kept };
}

/** The entries of a setting that are in force. */
export function entriesOf(setting: Setting, { memory, flags }: Layers): Entry[] {
  const { key } = setting;
  const sources = [
    ["default", setting.default === undefined ? [] : [setting.default]],
    ["file", memory.file?.texts[key]],
    ["remembered", key === "config" && memory.file ? [memory.file.path] : memory.flags[key]],
    ["flag", flags[key]],
  ] as const;
  const entries = new Map<string, Entry>();
  for (const [source, texts = []] of sources) {
    for (const text of texts) {
      const id = entryId(setting, text);
      entries.set(id, { id, text, source });
    }
  }
  return [...entries.values()];
}
