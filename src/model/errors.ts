/** Something crawlite cannot go on from. The message names the cause and what to try, and fits on one line. */
export class CrawliteError extends Error {
  /** What the command exits with. */
  readonly exitCode: number = 1;

  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** A bad flag, setting, seed or input file. Nothing was changed. */
export class UsageError extends CrawliteError {
  override readonly exitCode = 2;
}

/** Another crawl holds the database. */
export class LockedError extends CrawliteError {
  override readonly exitCode = 3;
}

/** The database is damaged, foreign, from a newer release or cannot be written. */
export class StoreError extends CrawliteError {}

/** A write found no room. All that was committed before it is intact. */
export class DiskFullError extends StoreError {}

/** This worker was silent for so long that others took its hosts. It can join the run again. */
export class LeaseLostError extends StoreError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, or "" if it has none. */
export function codeOf(error: unknown): string {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : "";
}
