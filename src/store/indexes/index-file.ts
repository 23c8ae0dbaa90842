import { rmSync } from "node:fs";

/** Deletes the file of any of the indexes, and the journal that a kill may have left. It is made anew when needed. */
export function deleteIndex(path: string): void {
  for (const suffix of ["-journal", ""]) rmSync(path + suffix, { force: true });
}
