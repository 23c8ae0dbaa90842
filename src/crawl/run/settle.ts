import { reviewFiles } from "../../admin/files.js";
import type { Source } from "../../report/source.js";
import { settleCopies } from "./copies.js";

/** Decides what no single visit can, before anyone is told of the changes. */
export async function settleChanges(source: Source, signal: AbortSignal | undefined): Promise<void> {
  await source.store.history.tellSharedEdits(source.now);
  await settleCopies(source, signal);
  if (!signal?.aborted) await reviewFiles(source.store, source.settings, source.now, "end");
}
