import { connect, type Connection } from "../sqlite/connect.js";

/** Of the groups that share a band, so many are compared with a page, which keeps the time linear. */
const MOST_CANDIDATES = 8;

/** Pages sorted into groups of duplicates, in a temporary SQLite file so that memory stays flat. */
export class DuplicateGroups {
  readonly #db: Connection = connect("", {}).exec(`
    PRAGMA journal_mode = OFF;
    CREATE TABLE page (id INTEGER PRIMARY KEY, url TEXT, digest TEXT, leader INTEGER, signature BLOB);
    CREATE INDEX page_digest ON page (digest);
    CREATE INDEX page_leader ON page (leader);
    CREATE TABLE band (key INTEGER, id INTEGER, PRIMARY KEY (key, id)) WITHOUT ROWID;
    BEGIN`);
  readonly #withText = this.#db.prepare<[string], number>("SELECT leader FROM page WHERE digest = ? LIMIT 1").pluck();
  readonly #inBand = this.#db.prepare<[number], { id: number; signature: Buffer }>(
    `SELECT id, signature FROM band JOIN page USING (id) WHERE key = ? ORDER BY id DESC LIMIT ${MOST_CANDIDATES}`,
  );
  readonly #addPage = this.#db.prepare("INSERT INTO page VALUES (?, ?, ?, ?, ?)");
  readonly #addBand = this.#db.prepare("INSERT OR IGNORE INTO band VALUES (?, ?)");

  /** The group of a page with this very text. */
  groupWithText(digest: string): number | undefined {
    return this.#withText.get(digest);
  }

  /** The first pages of groups that share a band. */
  candidates(bands: readonly number[]): { id: number; signature: Int32Array }[] {
    return bands
      .flatMap((key) => this.#inBand.all(key))
      .map(({ id, signature }) => ({ id, signature: new Int32Array(Uint8Array.from(signature).buffer) }));
  }

  join(page: { id: number; url: string; digest: string }, leader: number): void {
    this.#addPage.run(page.id, page.url, page.digest, leader, null);
  }

  startGroup(page: { id: number; url: string; digest: string }, signature: Int32Array, bands: readonly number[]): void {
    this.#addPage.run(page.id, page.url, page.digest, page.id, Buffer.from(signature.buffer));
    for (const key of bands) this.#addBand.run(key, page.id);
  }

  /** Those of more than one page. */
  groups(): Iterable<{ urls: string; texts: number }> {
    return this.#db
      .prepare<[], { urls: string; texts: number }>(
        "SELECT json_group_array(url ORDER BY id) AS urls, count(DISTINCT digest) AS texts FROM page GROUP BY leader HAVING count(*) > 1",
      )
      .iterate();
  }

  close(): void {
    this.#db.close();
  }
}
