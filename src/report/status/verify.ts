import { messageOf, StoreError } from "../../model/errors.js";
import type { PackedBody } from "../../model/page.js";
import { unpackBody } from "../../parse/body.js";
import { shortHash } from "../../parse/hash.js";
import { batchesOf } from "../../store/paging.js";
import type { Store } from "../../store/store.js";

/** What is wrong with a store, a line each: its structures, its rows, and every stored body against its hash. */
export async function verify(store: Store): Promise<string[]> {
  try {
    const problems = await store.upkeep.check();
    let damaged = 0;
    for await (const bodies of batchesOf((afterId) => store.pages.bodies(afterId, 50))) {
      damaged += bodies.filter((body) => !isWhole(body)).length;
    }
    return damaged > 0 ? [...problems, `stored pages that are damaged: ${damaged}`] : problems;
  } catch (error) {
    if (error instanceof StoreError) return [messageOf(error)];
    throw error;
  }
}

function isWhole(body: PackedBody): boolean {
  try {
    return shortHash(unpackBody(body)) === body.hash;
  } catch {
    return false;
  }
}
