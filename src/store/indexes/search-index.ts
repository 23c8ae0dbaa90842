import { deflateRawSync, inflateRawSync } from "node:zlib";
import { codeOf, StoreError } from "../../model/errors.js";
import { connect, type Connection, createFile } from "../sqlite/connect.js";
import { explain } from "../sqlite/explain.js";
import { isReadOnly } from "../sqlite/read-only.js";
import { deleteIndex } from "./index-file.js";

/** Changes whenever pages are indexed in another way, and then the file is made anew. */
const FORMAT_VERSION = 2;

const SCHEMA = `
CREATE TABLE IF NOT EXISTS state (version_id INTEGER, change_id INTEGER, run_id INTEGER, run_at INTEGER, rules TEXT);
CREATE TABLE IF NOT EXISTS site (origin TEXT PRIMARY KEY, template TEXT NOT NULL, learned TEXT, is_stale INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS site_stale ON site (origin) WHERE is_stale;
CREATE TABLE IF NOT EXISTS page (id INTEGER PRIMARY KEY, url TEXT NOT NULL, origin TEXT NOT NULL, template TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS page_site ON page (origin, template);
CREATE TABLE IF NOT EXISTS text (id INTEGER PRIMARY KEY, title TEXT, sections BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS name (
  terms TEXT, weight INTEGER, id INTEGER, name TEXT, section INTEGER, PRIMARY KEY (terms, weight, id, name)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS name_page ON name (id);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(title, body, content='', contentless_delete=1, tokenize='ascii');
CREATE VIRTUAL TABLE IF NOT EXISTS titles USING fts5(title, content='', contentless_delete=1, tokenize='ascii');
PRAGMA user_version = ${FORMAT_VERSION};`;

/** How far the index has got, and a run by which it knows its crawl again. */
export interface IndexState {
  versionId: number;
  changeId: number;
  runId: number;
  runAt: number;
  /** Stands for all that the content of every page was judged by. */
  rules: string;
}

export interface IndexedSection {
  anchor: string | null;
  headings: string[];
  text: string;
}

/** A name that a section defines, or bears as its heading. */
export interface IndexedName {
  name: string;
  /** Its terms, with a space between. */
  terms: string;
  weight: number;
  section: number;
}

/** A page as it goes into the index. One that has no `words` is noted only so that a new template brings it back. */
export interface IndexEntry {
  id: number;
  url: string;
  origin: string;
  /** The digest of the template that it was judged with. */
  template: string;
  words: {
    title: string | null;
    sections: Uint8Array;
    terms: [title: string, body: string];
    names: IndexedName[];
  } | null;
}

export interface Match {
  id: number;
  /** Below 0, and the lower the better. */
  rank: number;
}

type Phrases = readonly (readonly string[])[];

/** What a query is to be looked for in, and how it is ranked there. */
const RANKS = { titles: "bm25(titles)", words: "bm25(words, 8, 1)" };

export function packSections(sections: readonly IndexedSection[]): Uint8Array {
  return deflateRawSync(JSON.stringify(sections), { level: 1 });
}

/** The words of a crawl's pages, in a SQLite file of its own that can be deleted at any time. */
export class SearchIndex {
  readonly #path: string;
  #db: Connection;
  #isFiltered = false;

  /** Where nothing can be written, it is made anew each time, and lasts only until it is closed. */
  constructor(path: string) {
    this.#path = isReadOnly(path) ? "" : path;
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
      'SELECT version_id AS "versionId", change_id AS "changeId", run_id AS "runId", run_at AS "runAt", rules FROM state';
    return this.#guarded(() => this.#db.prepare<[], IndexState>(query).get() ?? null);
  }

  clear(): void {
    this.close();
    this.#db = this.#guarded(() => this.#openAnew());
  }

  /** Takes `ids` out and puts `entries` in, all at once. */
  update(ids: readonly number[], entries: readonly IndexEntry[]): void {
    const db = this.#db;
    this.#write(() => {
      const [dropPage, dropText] = [
        db.prepare("DELETE FROM page WHERE id = ?"),
        db.prepare("DELETE FROM text WHERE id = ?"),
      ];
      const drops = ["words WHERE rowid", "titles WHERE rowid", "name WHERE id"].map((rows) =>
        db.prepare(`DELETE FROM ${rows} = ?`),
      );
      for (const id of ids)
        if (dropPage.run(id).changes > 0 && dropText.run(id).changes > 0) for (const drop of drops) drop.run(id);
      const addPage = db.prepare("INSERT INTO page VALUES (?, ?, ?, ?)");
      const addText = db.prepare("INSERT INTO text VALUES (?, ?, ?)");
      const addTitle = db.prepare("INSERT INTO titles (rowid, title) VALUES (?, ?)");
      const addWords = db.prepare("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)");
      const addName = db.prepare("INSERT OR IGNORE INTO name VALUES (?, ?, ?, ?, ?)");
      // The table of words is slow to take ids that fall.
      for (const { id, url, origin, template, words } of entries.toSorted((a, b) => a.id - b.id)) {
        addPage.run(id, url, origin, template);
        if (!words) continue;
        addText.run(id, words.title, words.sections);
        addWords.run(id, ...words.terms);
        addTitle.run(id, words.terms[0]);
        for (const { terms, weight, name, section } of words.names) addName.run(terms, weight, id, name, section);
      }
    });
  }

  setState(state: IndexState): void {
    this.#write(() => {
      this.#db.exec("DELETE FROM state");
      this.#db.prepare("INSERT INTO state VALUES (@versionId, @changeId, @runId, @runAt, @rules)").run(state);
    });
  }

  /** What has been learned of these sites' templates, as JSON. */
  learned(origins: readonly string[]): string[] {
    const query = "SELECT learned FROM site WHERE origin = ? AND learned IS NOT NULL";
    return this.#guarded(() => {
      const learned = this.#db.prepare<[string], string>(query).pluck();
      return origins.flatMap((origin) => learned.all(origin));
    });
  }

  /** A site whose template is not the one that it had is stale, until `stalePages` finds no page of it. */
  setSites(sites: readonly { origin: string; template: string; learned: string | null }[]): void {
    const query = `INSERT INTO site VALUES (@origin, @template, @learned, 0) ON CONFLICT DO UPDATE
      SET template = @template, learned = @learned, is_stale = is_stale OR template <> @template`;
    this.#write(() => {
      const set = this.#db.prepare(query);
      for (const site of sites) set.run(site);
    });
  }

  hasStaleSites(): boolean {
    return this.#guarded(() => this.#db.prepare("SELECT 1 FROM site WHERE is_stale").get() !== undefined);
  }

  /** The first pages that were judged with another template than their site has now, and how many there are. */
  stalePages(limit: number): { ids: number[]; count: number } {
    const stale = "FROM site s JOIN page p ON p.origin = s.origin AND p.template <> s.template WHERE s.is_stale";
    return this.#write(() => {
      const ids = this.#db.prepare<[number], number>(`SELECT id ${stale} LIMIT ?`).pluck().all(limit);
      if (ids.length === 0) this.#db.exec("UPDATE site SET is_stale = 0 WHERE is_stale");
      return { ids, count: this.#db.prepare<[], number>(`SELECT count(*) ${stale}`).pluck().get() ?? 0 };
    });
  }

  /** The first `limit` pages past an id that have all the phrases. Terms hold no ASCII but letters and digits. */
  matches(table: keyof typeof RANKS, phrases: Phrases, limit: number, afterId = 0): Match[] {
    return this.#matching(table, `, ${RANKS[table]} AS rank`, phrases, limit, afterId);
  }

  /** The same in `words` without ranks, for which all the pages that have a word are counted. */
  matchingIds(phrases: Phrases, limit: number, afterId: number): number[] {
    return this.#matching<{ id: number }>("words", "", phrases, limit, afterId).map(({ id }) => id);
  }

  /** The names that have just these terms, the weightiest first. */
  names(terms: readonly string[], limit: number): (IndexedName & { id: number })[] {
    const query = `SELECT * FROM name WHERE terms = ? ${this.#wanted("name.id")} ORDER BY weight DESC LIMIT ?`;
    return this.#guarded(() =>
      this.#db.prepare<[string, number], IndexedName & { id: number }>(query).all(terms.join(" "), limit),
    );
  }

  /** From now on, `matches` and `names` pass over the other pages, before their limit counts. */
  keepTo(isWanted: (url: string) => boolean): void {
    this.#db.function("is_wanted", (url) => Number(isWanted(String(url))));
    this.#isFiltered = true;
  }

  page(id: number): { url: string; title: string | null; sections: IndexedSection[] } | undefined {
    const query = "SELECT url, title, sections FROM page JOIN text USING (id) WHERE id = ?";
    return this.#guarded(() => {
      const row = this.#db.prepare<[number], { url: string; title: string | null; sections: Buffer }>(query).get(id);
      return row && { ...row, sections: JSON.parse(inflateRawSync(row.sections).toString()) as IndexedSection[] };
    });
  }

  close(): void {
    this.#db.close();
  }

  #matching<Row>(table: keyof typeof RANKS, columns: string, phrases: Phrases, limit: number, afterId: number): Row[] {
    // FTS5 seeks only to a bound that is an integer, and a number is bound as a real.
    const query = `SELECT rowid AS id${columns} FROM ${table}
      WHERE ${table} MATCH ? AND rowid > CAST(? AS INTEGER) ${this.#wanted(`${table}.rowid`)} ORDER BY rowid LIMIT ?`;
    const all = phrases.map((terms) => `"${terms.join(" ")}"`).join(" ");
    return this.#guarded(() => this.#db.prepare<[string, number, number], Row>(query).all(all, afterId, limit));
  }

  #wanted(id: string): string {
    return this.#isFiltered ? `AND (SELECT is_wanted(url) FROM page WHERE page.id = ${id})` : "";
  }

  #write<Result>(work: () => Result): Result {
    return this.#guarded(() => this.#db.transaction(work).immediate());
  }

  #open(): Connection {
    if (this.#path !== "") createFile(this.#path);
    const db = connect(this.#path, { timeout: 60_000 });
    const formatVersion = db.pragma("user_version", { simple: true });
    if (formatVersion === 0) db.exec(SCHEMA);
    if (formatVersion === 0 || formatVersion === FORMAT_VERSION) return db;
    db.close();
    return this.#openAnew();
  }

  #openAnew(): Connection {
    if (this.#path !== "") deleteIndex(this.#path);
    return this.#open();
  }

  #guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_CORRUPT")) throw explain(error, this.#path || "a temporary file");
      throw new StoreError(`the search index is damaged. Delete ${this.#path}, and it is made anew.`, { cause: error });
    }
  }
}
