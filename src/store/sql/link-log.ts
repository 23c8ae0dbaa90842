import { randomBytes } from "node:crypto";
import { type Sql, upsert } from "./database.js";
import { getMeta } from "./meta.js";

/**
 * The link log says which pages' links the latest commits have changed, so that an index can catch up without a look at
 * the rest. It is a ring of values in `meta`: the head takes new entries, and moves to the next slot when it is full.
 */
interface Slot {
  number: number;
  /** The token is random, so that a restored backup that has gone another way does not have the same. */
  entries: [token: string, ...pageIds: number[]][];
}

const HEAD = "link-log";
const SLOTS = 256;
const SLOT_CHARS = 1500;
const SAVE = upsert("meta", "key", ["value"]);

const keyOf = (number: number): string => `${HEAD} ${number % SLOTS}`;

async function slotAt(sql: Sql, key: string): Promise<Slot | null> {
  return JSON.parse((await getMeta(sql, key)) ?? "null") as Slot | null;
}

/** The caller has called `inOrder`, or is the only writer. */
export async function logLinks(sql: Sql, pageIds: readonly number[]): Promise<void> {
  if (pageIds.length === 0) return;
  const text = await getMeta(sql, HEAD);
  let head: Slot = text === null ? { number: 0, entries: [] } : (JSON.parse(text) as Slot);
  if (text !== null && text.length >= SLOT_CHARS) {
    await sql.run(SAVE, [keyOf(head.number), text]);
    head = { number: head.number + 1, entries: [] };
  }
  head.entries.push([randomBytes(6).toString("base64url"), ...pageIds]);
  await sql.run(SAVE, [HEAD, JSON.stringify(head)]);
}

/** The token of the latest entry; null if there is none. */
export async function latestToken(sql: Sql): Promise<string | null> {
  return (await slotAt(sql, HEAD))?.entries.at(-1)?.[0] ?? null;
}

/** The pages of the entries after that one; null if the log does not have it. */
export async function loggedAfter(sql: Sql, token: string): Promise<number[] | null> {
  const pageIds = new Set<number>();
  let slot = await slotAt(sql, HEAD);
  while (slot) {
    for (const [each, ...ids] of slot.entries.toReversed()) {
      if (each === token) return [...pageIds];
      for (const id of ids) pageIds.add(id);
    }
    const number = slot.number - 1;
    slot = await slotAt(sql, keyOf(number));
    if (slot?.number !== number) break;
  }
  return null;
}
