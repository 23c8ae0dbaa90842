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
