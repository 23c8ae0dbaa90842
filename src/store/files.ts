import type { FailureKind } from "../model/failure.js";
import type { FileBytes, FileSource, FileState, FileVersion, StoredFile } from "../model/file.js";
import type { Validators } from "../model/page.js";

/** A good answer for a file. */
export interface FileResponse extends FileVersion, Validators {
  /** Of its URL. */
  id: number;
  identity: string;
  /** When its run began. */
  runAt: number;
  /** Null if it has no bytes, or those of its latest version. */
  source: FileSource | null;
}

/** A URL whose bytes are wanted, or once were. */
export interface WantedFile {
  id: number;
  url: string;
  unusedAt: number | null;
  /** Why its last answer was not stored. */
  errorKind: FailureKind | null;
  /** Of its check; null if it has none. */
  kind: string | null;
  /** It is a page of the crawl. */
  isPage: boolean;
  /** The id of what first led to it. */
  foundOn: number | null;
  isFoundOnForgotten: boolean;
  /** The ids of what it names as a style sheet, or of where it redirects to. */
  loads: number[];
}

/** A page that is live or redirects, with the ids of what it links to and of what it loads. */
export interface FileUser {
  id: number;
  isTool: boolean;
  links: number[];
  loads: number[];
  redirectTo: string | null;
}

type Files = readonly { id: number }[];

export interface FileUse {
  wanted(afterId: number, limit: number): Promise<WantedFile[]>;
  users(afterId: number, limit: number): Promise<FileUser[]>;
  /** An unused file keeps its versions, and is not asked for. */
  setUnused(files: Files, now: number): Promise<void>;
  setUsed(files: readonly { id: number; kind: "file" | "download" }[], now: number): Promise<void>;
  askAgain(files: Files): Promise<void>;
  /** Deletes all their versions, and gives the number of those. */
  drop(files: Files): Promise<number>;
  /** The same for their versions beyond `keep` or from before `before`, but never the latest. */
  prune(files: Files, which: { keep: number; before: number }): Promise<number>;
  /** Deletes the bytes of files that a kill has kept from being stored whole. */
  dropStrayBytes(): Promise<void>;
}

/**
 * The files of --assets and --download. A failure replaces nothing, so a file that is gone from its site still has its
 * last version here. Given a time, a file has the version of the last run that began by then, or else its first.
 */
export interface FileStore extends FileUse {
  /** For each URL, in order. Redirects are not followed. */
  find(urls: readonly string[], at?: number): Promise<(StoredFile | null)[]>;
  /** By the id of their URLs. It includes those that no page uses any more, until they are pruned. */
  list(afterId: number, limit: number, at?: number): Promise<StoredFile[]>;
  /** Oldest first. */
  versionsOf(id: number): Promise<StoredFile[]>;
  /** All bytes that are stored, each once and with a URL that gave them. */
  distinct(afterId: number, limit: number): Promise<(FileBytes & { id: number; url: string })[]>;
  /** Null if its bytes have never been wanted. */
  state(id: number): Promise<FileState | null>;
  /** In pieces, each read in a transaction of its own. Throws a StoreError by the end if they are not what was stored. */
  read(bytes: FileBytes): AsyncIterable<Uint8Array>;
  /** Takes many transactions if they are large, but none becomes a version until it is whole. Doing so again changes nothing. */
  save(files: readonly FileResponse[], keepVersions: number): Promise<void>;
}
