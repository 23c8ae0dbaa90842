// The rows of the index that the Markdown mirror and the offline copy share.

/** A page that has a file in a whole export. */
export interface PlacedPage {
  id: number;
  url: string;
  path: string;
  /** Differs whenever what is stored of the page does. */
  version: string;
  /** What else the format has to remember of it, as JSON. */
  detail: string | null;
  /** It passes the filter's patterns, so links lead to its file. 1 or 0. */
  isWanted: number;
  /** It passes the whole filter, so this export answers for its file. 1 or 0. */
  isDue: number;
}

/** A URL that stands for another. */
export interface Alias {
  url: string;
  target: string;
}

/** A URL that has a file, or else the `target` that it stands for. */
export interface Destination extends Pick<PlacedPage, "url" | "path" | "isWanted"> {
  target: string | null;
  /** Of the bytes of a stored file. */
  hash: string | null;
}

/** A stored file with the place that it has if it is used, or its redirect. */
export interface PlacedFile extends Destination {
  size: number;
  type: string | null;
  charset: string | null;
}

/** What a file was last made of, and what came of that. It holds for any folder. */
export interface KnownFile {
  /** A `file page` is a stored file that is a page of the crawl too. */
  kind: `${"markdown" | "site"} ${"page" | "file" | "file page"}`;
  url: string;
  /** A hash of all that went into it, but for where its links lead. */
  inputs: string;
  /** What it has looked up, a line each. */
  links: string;
  /** A hash of the answers, and the layout in which they were last seen to hold. */
  targets: string;
  layout: string;
  /** The URLs of the stored files that it refers to, a line each. */
  uses: string;
  /** Of its bytes. */
  hash: string;
  /** What the disk said of a file with those bytes. Empty if that is too new to trust. */
  stamp: string;
}
