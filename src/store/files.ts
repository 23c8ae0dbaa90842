import type { FileBytes, StoredFile } from "../model/file.js";

/**
 * The files of --assets and --download. A failure replaces nothing, so a file that is gone from its site still has its
 * last version here. Given a time, a file has the version of the last run that began by then, or else its first.
 */
export interface FileStore {
  /** For each URL, in order. Redirects are not followed. */
  find(urls: readonly string[], at?: number): Promise<(StoredFile | null)[]>;
  /** By the id of their URLs. It includes those that no page uses any more, until they are pruned. */
  list(afterId: number, limit: number, at?: number): Promise<StoredFile[]>;
  /** Oldest first. */
  versionsOf(id: number): Promise<StoredFile[]>;
  /** In pieces, each read in a transaction of its own. Throws a StoreError by the end if they are not what was stored. */
  read(bytes: FileBytes): AsyncIterable<Uint8Array>;
}
