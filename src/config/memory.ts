import { StoreError } from "../model/errors.js";
import type { ConfigFile } from "./file.js";
import type { Texts } from "./input.js";
import { ALL_SETTINGS } from "./table.js";
import * as z from "./zod.js";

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

const DAMAGED =
  "the settings kept in the database are damaged; run `crawlite restore BACKUP` or `crawlite recover --to FILE`";
const SCHEMAS = new Map(ALL_SETTINGS.map(({ key, kind }) => [key, kind.schema]));

const unknownKey = (lists: object) => Object.keys(lists).find((key) => !SCHEMAS.has(key));
const isValid = ([key, list]: [string, string[]]) => list.every((text) => SCHEMAS.get(key)?.safeParse(text).success);

const strings = z.array(z.string());
const lists = z.record(z.string(), strings).check(
  // An unknown setting is an error, since to ignore it could make the crawl wider than it was.
  z.refine((byKey) => unknownKey(byKey) === undefined, {
    error: ({ input }) =>
      `the database has the setting ${unknownKey(input as object)} of a newer release; upgrade crawlite`,
  }),
);
const texts = lists.check(z.refine((byKey) => Object.entries(byKey).every(isValid)));
const file = z.object({ path: z.string(), texts, seeds: strings, hosts: z.record(z.string(), texts) });
const memory: z.ZodMiniType<Memory> = z.object({
  flags: z.withDefault(texts, () => ({})),
  file: z.withDefault(z.nullable(file), null),
  used: z.withDefault(lists, () => ({})),
  droppedFile: z.withDefault(z.nullable(z.string()), null),
});

export function parseMemory(json: string | null): Memory {
  let stored: unknown;
  try {
    stored = JSON.parse(json ?? "{}");
  } catch (error) {
    throw new StoreError(DAMAGED, { cause: error });
  }
  const { data, error } = memory.safeParse(stored, { error: () => DAMAGED });
  if (error) throw new StoreError(error.issues[0]?.message ?? DAMAGED, { cause: error });
  return data;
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
    // `db` is left out: its URL may hold a password, and whoever can read the memory has found the database already.
    if (list?.length && !kind.mask && key !== "db") kept[key] = list;
  }
  return kept;
}
