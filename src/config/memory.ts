import { StoreError } from "../model/errors.js";
import type { ConfigFile } from "./file.js";
import type { Texts } from "./input.js";
import { ALL_SETTINGS } from "./table.js";

/** What the database remembers of a crawl's settings. */
export interface Memory {
  flags: Texts;
  /** The config file as last read, without its secrets. */
  file: ConfigFile | null;
  /** The ids of the secret entries that a crawl has used, by setting: header names, and "" for the proxy. */
  used: Record<string, string[]>;
  /** The config file that was last unset, which is therefore not mentioned again. */
  droppedFile: string | null;
}

export function parseMemory(json: string | null): Memory {
  const empty: Memory = { flags: {}, file: null, used: {}, droppedFile: null };
  if (json === null) return empty;
  let memory: Memory;
  let unknownKey: string | undefined;
  try {
    memory = { ...empty, ...(JSON.parse(json) as Partial<Memory>) };
    const { flags, file, used } = memory;
    const lists = [flags, used, ...(file ? [file.texts, ...Object.values(file.hosts)] : [])].flatMap(Object.entries);
    if (!lists.every(([, list]) => Array.isArray(list))) throw new TypeError("a setting is not a list");
    unknownKey = lists.map(([key]) => key).find((key) => !ALL_SETTINGS.some((setting) => setting.key === key));
  } catch (error) {
    throw new StoreError("the settings kept in the database are damaged; restore it from a backup", { cause: error });
  }
  // To pass over it could make the crawl wider than it was.
  if (unknownKey)
    throw new StoreError(`the database has the setting ${unknownKey} of a newer release; upgrade crawlite`);
  return memory;
}

/** Equal settings give equal text, and no secret is in it. */
export function formatMemory({ flags, file, used, droppedFile }: Memory): string {
  return JSON.stringify({
    flags: storable(flags),
    file: file && { ...file, texts: storable(file.texts) },
    used: Object.fromEntries(Object.entries(used).filter(([, ids]) => ids.length > 0)),
    droppedFile,
  });
}

function storable(texts: Texts): Texts {
  const kept: Texts = {};
  for (const { key, kind } of ALL_SETTINGS) {
    const list = texts[key];
    // A database's URL may hold a password, and whoever reads this has found the database.
    if (list?.length && !kind.mask && key !== "db") kept[key] = list;
  }
  return kept;
}
