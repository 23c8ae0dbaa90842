import type { Store } from "../store/store.js";

const EDITS = "edits";

/** Changes whenever seeds, settings or due times are edited from outside a worker, which polls it. */
export async function editCount(store: Store): Promise<string> {
  return (await store.meta.get(EDITS)) ?? "0";
}

export function countEdit(store: Store): Promise<void> {
  return store.meta.update(EDITS, (count) => String(Number(count ?? 0) + 1));
}
