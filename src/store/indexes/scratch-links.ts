import { connect, type Connection } from "../sqlite/connect.js";

const ROWS_PER_READ = 64;
/** No anchor holds it, since the HTML parser replaces it. */
const SEPARATOR = "\0";

/** All the links of one page to one URL. */
interface LinkGroup<Link> {
  page: string;
  links: Link[];
}

/**
 * The links and anchors that one check or report has read, turned round so that each target is looked at once. It is a
 * temporary SQLite file, so that memory stays flat, and goes when it is closed. Links must survive JSON.
 */
export class ScratchLinks<Link> {
  readonly #db: Connection = connect("", {}).exec(`
    PRAGMA journal_mode = OFF;
    CREATE TABLE page (id INTEGER PRIMARY KEY, url TEXT UNIQUE, anchors TEXT);
    CREATE TABLE link (id INTEGER PRIMARY KEY, page_id INTEGER, target TEXT, links TEXT);
    CREATE INDEX link_target ON link (target);
    BEGIN`);
  readonly #addPage = this.#db.prepare("INSERT OR IGNORE INTO page (url, anchors) VALUES (?, ?)");
  readonly #addLinks = this.#db.prepare("INSERT INTO link (page_id, target, links) VALUES (?, ?, ?)");
  readonly #anchors = this.#db.prepare<[string], string | null>("SELECT anchors FROM page WHERE url = ?").pluck();
  readonly #nextTarget = this.#db
    .prepare<[string], string>("SELECT target FROM link WHERE target > ? ORDER BY target LIMIT 1")
    .pluck();
  readonly #linksTo = this.#db.prepare<[string, number], { id: number; page: string; links: string }>(
    `SELECT link.id, url AS page, links FROM link JOIN page ON page.id = page_id
     WHERE target = ? AND link.id > ? ORDER BY link.id LIMIT ${ROWS_PER_READ}`,
  );

  /** `links` are by their target. A page that is here already stays as it is. */
  addPage(url: string, anchors: readonly string[] | null, links: ReadonlyMap<string, readonly Link[]>): void {
    const { changes, lastInsertRowid: id } = this.#addPage.run(url, anchors?.join(SEPARATOR) ?? null);
    if (changes > 0) for (const [target, each] of links) this.#addLinks.run(id, target, JSON.stringify(each));
  }

  /** Null if the page is not here, or was added without them. */
  anchorsOf(url: string): Set<string> | null {
    const anchors = this.#anchors.get(url);
    return typeof anchors === "string" ? new Set(anchors.split(SEPARATOR)) : null;
  }

  /** In order, each once. */
  *targets(): Generator<string> {
    for (let target = this.#nextTarget.get(""); target !== undefined; target = this.#nextTarget.get(target))
      yield target;
  }

  *linksTo(target: string): Generator<LinkGroup<Link>> {
    for (let afterId = 0, count = ROWS_PER_READ; count === ROWS_PER_READ; ) {
      const rows = this.#linksTo.all(target, afterId);
      for (const { page, links } of rows) yield { page, links: JSON.parse(links) as Link[] };
      [afterId, count] = [rows.at(-1)?.id ?? 0, rows.length];
    }
  }

  close(): void {
    this.#db.close();
  }
}
