import { rmSync } from "node:fs";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { codeOf, StoreError } from "../model/errors.js";
import { connect, type Connection, createFile, explain } from "./sqlite/connect.js";

/** Changes whenever pages are indexed in another way, and then the file is made anew. */
const FORMAT_VERSION = 1;
/** Ranking costs time for each match, so of a word that is on most pages only so many are ranked. */
const MOST_RANKED = 1000;
/** What a page gains by having the words of a query side by side. */
const TOGETHER = 2;

const SCHEMA = `
CREATE TABLE IF NOT EXISTS state (version_id INTEGER, change_id INTEGER, run_id INTEGER, run_at INTEGER);
CREATE TABLE IF NOT EXISTS page (id INTEGER PRIMARY KEY, url TEXT NOT NULL, title TEXT, text BLOB NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(title, body, content='', contentless_delete=1, tokenize='ascii');
CREATE VIRTUAL TABLE IF NOT EXISTS titles USING fts5(title, content='', contentless_delete=1, tokenize='ascii');
PRAGMA user_version = ${FORMAT_VERSION};`;

/** How far the index has got, and a run by which it knows its crawl again. */
export interface IndexState {
  versionId: number;
  changeId: number;
  runId: number;
  runAt: number;
}

interface IndexedPage {
  id: number;
  url: string;
  title: string | null;
  text: string;
}

interface Hit {
  id: number;
  /** Below 0, and the lower the better. */
  rank: number;
}

export function deleteIndex(path: string): void {
  for (const suffix of ["-journal", ""]) rmSync(path + suffix, { force: true });
}

/** The words of a crawl's pages, in a SQLite file of its own that can be deleted at any time. */
export class SearchIndex {
  readonly #path: string;
  #db: Connection;

  constructor(path: string) {
    this.#path = path;
    this.#db = this.#guarded(() => {
      try {
        return this.#open();
      } catch (error) {
        if (!/^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error))) throw error;
        return this.#openAnew();
      }
    });
  }

  state(): IndexState | null {
    const query =
      'SELECT version_id AS "versionId", change_id AS "changeId", run_id AS "runId", run_at AS "runAt" FROM state';
    return this.#guarded(() => this.#db.prepare<[], IndexState>(query).get() ?? null);
  }

  clear(): void {
    this.close();
    this.#db = this.#guarded(() => this.#openAnew());
  }

  /** Takes `ids` out and puts `pages` in, each with its terms, and notes the new state, all at once. */
  update(
    ids: readonly number[],
    pages: readonly (IndexedPage & { terms: [title: string, body: string] })[],
    state: IndexState,
  ): void {
    const db = this.#db;
    const write = db.transaction(() => {
      const dropPage = db.prepare("DELETE FROM page WHERE id = ?");
      const dropTerms = ["words", "titles"].map((table) => db.prepare(`DELETE FROM ${table} WHERE rowid = ?`));
      for (const id of ids) if (dropPage.run(id).changes > 0) for (const drop of dropTerms) drop.run(id);
      const addTitle = db.prepare("INSERT INTO titles (rowid, title) VALUES (?, ?)");
      const addPage = db.prepare("INSERT INTO page VALUES (?, ?, ?, ?)");
      const addWords = db.prepare("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)");
      for (const { id, url, title, text, terms } of pages) {
        addPage.run(id, url, title, deflateRawSync(text, { level: 1 }));
        addWords.run(id, ...terms);
        addTitle.run(id, terms[0]);
      }
      db.exec("DELETE FROM state");
      db.prepare("INSERT INTO state VALUES (@versionId, @changeId, @runId, @runAt)").run(state);
    });
    this.#guarded(() => write.immediate());
  }

  /** The pages that have all the phrases, best first, and at least `limit` of them if there are so many. Terms hold no ASCII but letters and digits. */
  find(phrases: readonly (readonly string[])[], limit: number): number[] {
    const all = phrases.map((terms) => `"${terms.join(" ")}"`).join(" ");
    const most = Math.max(MOST_RANKED, limit);
    return this.#guarded(() => {
      const matches = (table: string, rank: string, query: string): Hit[] => {
        const text = `SELECT rowid AS id, ${rank} AS rank FROM ${table} WHERE ${table} MATCH ? LIMIT ?`;
        return this.#db.prepare<[string, number], Hit>(text).all(query, most);
      };
      const best = (hits: Hit[]): number[] => hits.sort((a, b) => a.rank - b.rank).map(({ id }) => id);
      const inTitles = best(matches("titles", "bm25(titles)", all));
      const hits = inTitles.length < most ? matches("words", "bm25(words, 8, 1)", all) : [];
      const areAll = inTitles.length < most && hits.length < most;
      if (areAll && phrases.length > 1) {
        const together = new Set(matches("words", "0", `"${phrases.flat().join(" ")}"`).map(({ id }) => id));
        for (const hit of hits) if (together.has(hit.id)) hit.rank *= TOGETHER;
      }
      return [...new Set([...(areAll ? [] : inTitles), ...best(hits)])];
    });
  }

  pages(ids: readonly number[]): IndexedPage[] {
    return this.#guarded(() => {
      const page = this.#db.prepare<[number], Omit<IndexedPage, "text"> & { text: Buffer }>(
        "SELECT * FROM page WHERE id = ?",
      );
      return ids.flatMap((id) => page.all(id)).map((row) => ({ ...row, text: inflateRawSync(row.text).toString() }));
    });
  }

  close(): void {
    this.#db.close();
  }

  #open(): Connection {
    createFile(this.#path);
    const db = connect(this.#path, { timeout: 60_000 });
    const formatVersion = db.pragma("user_version", { simple: true });
    if (formatVersion === 0) db.exec(SCHEMA);
    if (formatVersion === 0 || formatVersion === FORMAT_VERSION) return db;
    db.close();
    return this.#openAnew();
  }

  #openAnew(): Connection {
    deleteIndex(this.#path);
    return this.#open();
  }

  #guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_CORRUPT")) throw explain(error, this.#path);
      throw new StoreError(`the search index is damaged. Delete ${this.#path}, and it is made anew.`, { cause: error });
    }
  }
}
