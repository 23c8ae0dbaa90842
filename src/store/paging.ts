import { setImmediate } from "node:timers/promises";

/** Reads a long list in batches by id, so that no read is long and other work can come in between. */
export async function* batchesOf<Row extends { id: number }>(
  after: (id: number) => Promise<Row[]>,
  from = 0,
): AsyncGenerator<Row[]> {
  for (let rows = await after(from), last = rows.at(-1); last; rows = await after(last.id), last = rows.at(-1)) {
    yield rows;
    await setImmediate();
  }
}

/** What is made for one slice of a long list is garbage before the next, and so is collected while that is cheap. */
export function* slices<T>(items: readonly T[], size = 2000): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
