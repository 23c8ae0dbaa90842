/** Rows of one table, in a form that every store can load. */
export interface Chunk {
  table: string;
  rows: Record<string, string | number | Uint8Array | null>[];
}

export interface Sink {
  /** Comes first, and again if the dump has to start over. */
  clear(): Promise<void>;
  add(chunk: Chunk): Promise<void>;
}

/** Moves a whole crawl from store to store: `target.transfer.load(source.transfer.dump)`. */
export interface Transfer {
  /** Streams every row of one snapshot. */
  dump: (sink: Sink) => Promise<void>;
  /** Fills a store that holds no crawl, in one transaction. `onProgress` is told how many rows have been written. */
  load: (dump: Transfer["dump"], onProgress?: (rows: number) => void) => Promise<void>;
}
