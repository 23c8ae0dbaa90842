import { messageOf, StoreError } from "../../model/errors.js";
import type { PackedBody } from "../../model/page.js";
import { unpackBody } from "../../parse/body.js";
import { shortHash } from "../../parse/hash.js";
import { batchesOf } from "../../store/paging.js";
import type { Store } from "../../store/store.js";

/** What is wrong with a store, a line each: its structures, its rows, and every stored body and file against its hash. */
export async function verify(store: Store): Promise<string[]> {
  try {
    const problems = await store.upkeep.check();
    let damaged = 0;
    for await (const bodies of batchesOf((afterId) => store.pages.bodies(afterId, 50))) {
      damaged += bodies.filter((body) => !isWhole(body)).length;
    }
    if (damaged > 0) problems.push(`stored pages that are damaged: ${damaged}`);
    return [...problems, ...(await verifyFiles(store))];
  } catch (error) {
    if (error instanceof StoreError) return [messageOf(error)];
    throw error;
  }
}

async function verifyFiles({ files }: Store): Promise<string[]> {
  const damaged: string[] = [];
  for await (const some of batchesOf((afterId) => files.distinct(afterId, 500))) {
    for (const file of some) {
      try {
        for await (const _ of files.read(file));
      } catch (error) {
        if (!(error instanceof StoreError)) throw error;
        damaged.push(file.url);
      }
    }
  }
  if (damaged.length === 0) return [];
  return [`stored files that are damaged: ${damaged.length}, such as ${damaged.slice(0, 3).join(" ")}`];
}

function isWhole(body: PackedBody): boolean {
  try {
    return shortHash(unpackBody(body)) === body.hash;
  } catch {
    return false;
  }
}
