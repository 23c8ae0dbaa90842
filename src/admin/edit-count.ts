import type { Store } from "../store/store.js";

const EDITS = "edits";
const REQUEUES = "requeues";

/** Changes whenever seeds, settings or due times are edited from outside a worker, which polls it. */
export async function editCount(store: Store): Promise<string> {
  return (await store.meta.get(EDITS)) ?? "0";
}

export function countEdit(store: Store): Promise<void> {
  return store.meta.update(EDITS, raised);
}

/** How many of the edits were requeues, which change no rule. Each is counted here before it is counted as an edit. */
export async function requeueCount(store: Store): Promise<number> {
  return Number(await store.meta.get(REQUEUES));
}

export function countRequeue(store: Store): Promise<void> {
  return store.meta.update(REQUEUES, raised);
}

function raised(count: string | null): string {
  return String(Number(count) + 1);
}
