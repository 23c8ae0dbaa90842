// What --assets and --download store: a response as it came, whatever its type.
import type { Validators } from "./page.js";

/** Bytes, which are stored once however many URLs give them. */
export interface FileBytes {
  /** Their `shortHash`. */
  hash: string;
  size: number;
}

/** Where a file's bytes are until they are stored. */
export interface FileSource {
  /** Fills `into` from that offset on, and gives the part of it that there were bytes for. */
  read(start: number, into: Buffer): Buffer;
}

/** What a URL gave, from one change to the next. It has either bytes or a redirect. */
export interface FileVersion {
  /** When it was first had. */
  at: number;
  status: number;
  redirectTo: string | null;
  bytes: FileBytes | null;
  /** Without parameters. */
  contentType: string | null;
  /** The response headers as JSON, less any secret. */
  headers: string;
}

export interface StoredFile extends FileVersion {
  /** Of its URL. */
  id: number;
  url: string;
}

/** What the next request for a file needs to know. */
export interface FileState extends Validators {
  /** Stands for the credentials, headers and user agent that its validators hold for. */
  identity: string | null;
  /** Null if it has never been had. */
  latest: FileVersion | null;
  lastWithBytes: FileVersion | null;
  /** Why its last answer was not stored. */
  error: string | null;
  /** No page uses it any more. */
  isUnused: boolean;
}
