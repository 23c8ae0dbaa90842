import { codeOf } from "../../model/errors.js";
import { shortHash } from "../../parse/hash.js";
import { connect, type Connection, createFile } from "../sqlite/connect.js";
import { explain } from "../sqlite/explain.js";
import { deleteIndex } from "./index-file.js";
import type { Alias, Destination, KnownFile, PlacedFile, PlacedPage } from "./mirror-rows.js";

/** Changes whenever the tables do, and then the file is made anew. */
const FORMAT_VERSION = 2;

const SCHEMA = `
CREATE TABLE IF NOT EXISTS file (
  kind TEXT, url TEXT, inputs TEXT, layout TEXT, targets TEXT, hash TEXT, stamp TEXT, uses TEXT, links TEXT, PRIMARY KEY (kind, url));
CREATE TABLE IF NOT EXISTS fact (kind TEXT, key TEXT, value TEXT, hash TEXT, PRIMARY KEY (kind, key));
PRAGMA user_version = ${FORMAT_VERSION};`;

/** Temporary tables are on disk too, so memory stays flat. */
const LAYOUT = `
PRAGMA synchronous = OFF;
CREATE TEMP TABLE page (
  id INTEGER PRIMARY KEY, url TEXT UNIQUE, path TEXT, version TEXT, detail TEXT, is_wanted INTEGER, is_due INTEGER);
CREATE INDEX page_path ON page (path);
CREATE TEMP TABLE stored (
  url TEXT PRIMARY KEY, path TEXT, target TEXT, hash TEXT, size INTEGER, type TEXT, charset TEXT, is_wanted INTEGER);
CREATE TEMP TABLE alias (url TEXT PRIMARY KEY, target TEXT);`;

/** A site's template, or whether `/index.html` is the same page as `/`. */
type FactKind = "template" | "namesake";

interface Fact {
  value: string;
  hash: string;
}

const PLACED = 'id, url, path, version, detail, is_wanted AS "isWanted", is_due AS "isDue"';
const STORED = 'SELECT url, path, target, hash, size, type, charset, is_wanted AS "isWanted" FROM stored';

/**
 * The index only saves time. If it is damaged, `use` starts again with a new one, and if that cannot be written either,
 * with one that is not kept.
 */
export async function withMirrorIndex<Result>(
  path: string,
  use: (index: MirrorIndex) => Promise<Result>,
): Promise<Result> {
  const useAt = async (place: string): Promise<Result> => {
    const index = new MirrorIndex(place);
    try {
      return await use(index);
    } finally {
      index.close();
    }
  };
  for (const isAnew of [false, true]) {
    try {
      if (isAnew) deleteIndex(path);
      createFile(path);
    } catch {
      break;
    }
    try {
      return await useAt(path);
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_")) throw error;
    }
  }
  return useAt("").catch((error: unknown) => {
    throw codeOf(error).startsWith("SQLITE_") ? explain(error, "a temporary file") : error;
  });
}

/**
 * Lets a mirror or an offline copy skip unchanged pages, and holds the layout of one export. Its SQLite file can be
 * deleted at any time. It records that certain inputs give bytes with a certain hash. That stays true whatever happens
 * to a folder, so a kill, a move or a second mirror cannot make it wrong.
 */
export class MirrorIndex {
  readonly #db: Connection;
  readonly #statements = new Map<string, ReturnType<Connection["prepare"]>>();

  /** With an empty path, it lasts only until it is closed. */
  constructor(path: string) {
    this.#db = connect(path, { timeout: 60_000 });
    try {
      if (this.#db.exec(LAYOUT).pragma("user_version", { simple: true }) !== FORMAT_VERSION)
        this.#db.exec(`BEGIN IMMEDIATE; DROP TABLE IF EXISTS file; DROP TABLE IF EXISTS fact; ${SCHEMA} COMMIT`);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  place(pages: readonly PlacedPage[]): void {
    this.#runEach("INSERT OR REPLACE INTO page VALUES (@id, @url, @path, @version, @detail, @isWanted, @isDue)", pages);
  }

  placeFiles(files: readonly PlacedFile[]): void {
    const query =
      "INSERT OR REPLACE INTO stored VALUES (@url, @path, @target, @hash, @size, @type, @charset, @isWanted)";
    this.#runEach(query, files);
  }

  placedFile(url: string): PlacedFile | undefined {
    return this.#get(`${STORED} WHERE url = ?`, url);
  }

  unplace(url: string): void {
    this.#runEach("DELETE FROM page WHERE url = ?", [url]);
  }

  /** Notes URLs that stand for others. Of two for one URL, the later holds. */
  addAliases(aliases: readonly Alias[]): void {
    this.#runEach("INSERT OR REPLACE INTO alias VALUES (@url, @target)", aliases);
  }

  page(url: string): PlacedPage | undefined {
    return this.#get(`SELECT ${PLACED} FROM page WHERE url = ?`, url);
  }

  pages(afterId: number, limit: number): PlacedPage[] {
    const query = this.#statement(`SELECT ${PLACED} FROM page WHERE id > ? ORDER BY id LIMIT ?`);
    return query.all([afterId, limit]) as PlacedPage[];
  }

  hasPath(path: string): boolean {
    return this.#get("SELECT 1 FROM page WHERE path = ?", path) !== undefined;
  }

  isDue(path: string): boolean {
    return this.#get("SELECT 1 FROM page WHERE path = ? AND is_due", path) !== undefined;
  }

  hasAlias(url: string): boolean {
    return this.#get("SELECT 1 FROM alias WHERE url = ?", url) !== undefined;
  }

  /** In the order of their URLs. */
  destinations(): Iterable<Destination> {
    const query = `SELECT url, path, NULL AS target, NULL AS hash, is_wanted AS "isWanted" FROM page
      UNION ALL SELECT url, '', target, NULL, 0 FROM alias WHERE url NOT IN (SELECT url FROM page) ORDER BY url`;
    return this.#statement(query).iterate([]) as Iterable<Destination>;
  }

  fileDestinations(): Iterable<Destination> {
    return this.#statement(`${STORED} ORDER BY url`).iterate([]) as Iterable<Destination>;
  }

  /** Less their links, which are long and seldom needed. */
  files(keys: readonly Pick<KnownFile, "kind" | "url">[]): (Omit<KnownFile, "links"> | undefined)[] {
    const query = "SELECT kind, url, inputs, layout, targets, hash, stamp, uses FROM file WHERE kind = ? AND url = ?";
    return this.#db.transaction(() => keys.map(({ kind, url }) => this.#get<KnownFile>(query, kind, url)))();
  }

  /** Those of the file that was made of these inputs. */
  linksOf({ kind, url, inputs }: Pick<KnownFile, "kind" | "url" | "inputs">): string | undefined {
    const query = "SELECT links FROM file WHERE kind = ? AND url = ? AND inputs = ?";
    return this.#get<KnownFile>(query, kind, url, inputs)?.links;
  }

  saveFiles(files: readonly KnownFile[]): void {
    const values = "@kind, @url, @inputs, @layout, @targets, @hash, @stamp, @uses, @links";
    this.#runEach(`INSERT OR REPLACE INTO file VALUES (${values})`, files);
  }

  /** Notes that files are still right, unless another export has made them anew meanwhile. */
  confirmFiles(files: readonly Omit<KnownFile, "links">[]): void {
    const query = "UPDATE file SET layout = @layout, stamp = @stamp WHERE kind = @kind AND url = @url AND hash = @hash";
    this.#runEach(query, files);
  }

  /** Forgets a format's files of URLs that have no place now. */
  tidy(format: string): void {
    const query = `DELETE FROM file WHERE kind IN (@format || ' page', @format || ' file', @format || ' file page')
      AND url NOT IN (SELECT url FROM page) AND url NOT IN (SELECT url FROM stored)`;
    this.#runEach(query, [{ format }]);
  }

  fact<Value>(kind: FactKind, key: string): Value | undefined {
    const row = this.#get<Fact>("SELECT value, hash FROM fact WHERE kind = ? AND key = ?", kind, key);
    return row && valueOf<Value>(row);
  }

  facts<Value>(kind: FactKind): Value[] {
    const rows = this.#statement("SELECT value, hash FROM fact WHERE kind = ?").all([kind]) as Fact[];
    return rows.flatMap((row) => valueOf<Value>(row) ?? []);
  }

  saveFacts(kind: FactKind, facts: readonly (readonly [key: string, value: object])[]): void {
    const query = `INSERT INTO fact VALUES (?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET value = excluded.value, hash = excluded.hash WHERE (value, hash) <> (excluded.value, excluded.hash)`;
    const texts = facts.map(([key, value]) => [key, JSON.stringify(value)] as const);
    this.#runEach(
      query,
      texts.map(([key, text]) => [kind, key, text, shortHash(text)]),
    );
  }

  close(): void {
    this.#db.close();
  }

  #statement(text: string): ReturnType<Connection["prepare"]> {
    const statement = this.#statements.get(text) ?? this.#db.prepare(text);
    this.#statements.set(text, statement);
    return statement;
  }

  #get<Row>(text: string, ...params: string[]): Row | undefined {
    return this.#statement(text).get(params) as Row | undefined;
  }

  #runEach(text: string, rows: readonly (object | string)[]): void {
    if (rows.length === 0) return;
    const statement = this.#statement(text);
    this.#db.transaction(() => {
      for (const row of rows) statement.run(row);
    })();
  }
}

/** SQLite does not notice damage within a value. */
function valueOf<Value>({ value, hash }: Fact): Value | undefined {
  return shortHash(String(value)) === hash ? (JSON.parse(value) as Value) : undefined;
}
