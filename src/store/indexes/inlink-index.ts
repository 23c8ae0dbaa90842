import { codeOf } from "../../model/errors.js";
import { packIds, unpackIds } from "../sql/link-codec.js";
import { connect, type Connection, createFile } from "../sqlite/connect.js";
import { explain } from "../sqlite/explain.js";
import type { PageLinks } from "../urls.js";
import { packPostings, postingsIn } from "./postings.js";

/** Changes with the layout, and then the file is made anew. */
const FORMAT_VERSION = 1;

const SCHEMA = `
DROP TABLE IF EXISTS fact;
DROP TABLE IF EXISTS posting;
CREATE TABLE fact (name TEXT PRIMARY KEY, value TEXT NOT NULL);
-- For the targets up to last, the pages of one segment that link to them.
CREATE TABLE posting (segment INTEGER NOT NULL, last INTEGER NOT NULL, data BLOB NOT NULL);
CREATE UNIQUE INDEX posting_target ON posting (segment, last);
PRAGMA user_version = ${FORMAT_VERSION};`;

/** How far the index has got. Any step changes it, so it also shows whether another reader has made one. */
export interface InlinkIndexState {
  /** Random, and new whenever the index starts again. */
  build: string;
  token: string | null;
  /** When each style sheet had last been asked for, by its id. */
  sheets: Record<number, number>;
  /** While it is being built, the last page that it has; then null. */
  afterId: number | null;
  /** How many segments are full, and how many of those the build made. */
  segments: number;
  built: number;
  /** The pages of the last segment, which is written anew until it is full. */
  tail: number[];
}

/** Trouble with the file, which the crawl itself has no part in. */
export class InlinkIndexError extends Error {
  constructor(
    readonly isDamaged: boolean,
    options: ErrorOptions,
  ) {
    super("the link index cannot be used", options);
  }
}

/**
 * The pages that link to each URL, by their ids, in a SQLite file of its own that can be deleted at any time. Links are
 * added a segment of pages at a time and never taken out, so what it gives has to be confirmed in the crawl.
 */
export class InlinkIndex {
  readonly #db: Connection;

  /** With an empty path, it lasts only until it is closed. */
  constructor(private readonly path: string) {
    this.#db = this.#guarded(() => {
      if (path !== "") createFile(path);
      const db = connect(path, { timeout: 60_000 });
      try {
        const isReady = (): boolean => db.pragma("user_version", { simple: true }) === FORMAT_VERSION;
        if (!isReady()) db.transaction(() => isReady() || db.exec(SCHEMA)).immediate();
        return db;
      } catch (error) {
        db.close();
        throw error;
      }
    });
  }

  state(): InlinkIndexState | null {
    return this.#guarded(() => JSON.parse(this.#fact("state") ?? "null") as InlinkIndexState | null);
  }

  /**
   * Goes from one state to the next, with `pages` as the segment after the full ones. Gives false, and does nothing, if
   * another reader has made a step meanwhile.
   */
  step(from: InlinkIndexState | null, to: InlinkIndexState, pages: readonly PageLinks[] | null): boolean {
    const db = this.#db;
    const postings = pages && packPostings(pages);
    const write = db.transaction(() => {
      if (this.#fact("state") !== (from ? JSON.stringify(from) : undefined)) return false;
      if (to.build !== from?.build) db.exec("DELETE FROM posting");
      this.#setFact("state", JSON.stringify(to));
      if (!from || !postings) return true;
      db.prepare("DELETE FROM posting WHERE segment = ?").run(from.segments);
      const add = db.prepare("INSERT INTO posting VALUES (?, ?, ?)");
      for (const { last, data } of postings) add.run(from.segments, last, data);
      return true;
    });
    return this.#guarded(() => write.immediate());
  }

  /**
   * The pages of `count` segments that have or had a link to any of `targets`, which are in order. A page may come more than
   * once. Null if another reader has begun the index again.
   */
  candidates(
    build: string,
    targets: Float64Array,
    first: number,
    count: number,
  ): { pages: number[]; isLast: boolean } | null {
    const read = this.#db.transaction(() => {
      const state = this.state();
      if (state?.build !== build) return null;
      const next = this.#db.prepare<[number, number], { last: number; data: Buffer }>(
        "SELECT last, data FROM posting WHERE segment = ? AND last >= ? ORDER BY last LIMIT 1",
      );
      const pages: number[] = [];
      for (let segment = first; segment < first + count; segment++) {
        for (let at = 0; at < targets.length; ) {
          const row = next.get(segment, targets[at] ?? 0);
          if (!row) break;
          const from = at;
          while (at < targets.length && (targets[at] ?? 0) <= row.last) at++;
          for (const page of postingsIn(row.data, targets.subarray(from, at))) pages.push(page);
        }
      }
      return { pages, isLast: first + count > state.segments };
    });
    return this.#guarded(read);
  }

  /** The pages that no root leads to, if they were noted for a crawl in that `condition`. */
  unreached(condition: string): number[] | null {
    const [noted, ids = ""] = this.#guarded(() => this.#fact("unreached"))?.split(" ") ?? [];
    return noted === condition ? unpackIds(Buffer.from(ids, "base64")) : null;
  }

  /** `condition` holds no space. */
  noteUnreached(condition: string, ids: readonly number[]): void {
    this.#guarded(() => this.#setFact("unreached", `${condition} ${Buffer.from(packIds(ids)).toString("base64")}`));
  }

  close(): void {
    this.#db.close();
  }

  #fact(name: string): string | undefined {
    return this.#db.prepare<[string], string>("SELECT value FROM fact WHERE name = ?").pluck().get(name);
  }

  #setFact(name: string, value: string): void {
    this.#db.prepare("INSERT OR REPLACE INTO fact VALUES (?, ?)").run(name, value);
  }

  #guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (this.path === "") throw explain(error, "a temporary file for the link index");
      const isDamaged = error instanceof SyntaxError || /^SQLITE_(?:CORRUPT|NOTADB|ERROR)/.test(codeOf(error));
      throw isDamaged || /^(?:SQLITE_|E[A-Z]+$)/.test(codeOf(error))
        ? new InlinkIndexError(isDamaged, { cause: error })
        : error;
    }
  }
}
