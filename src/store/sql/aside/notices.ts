// A page whose history is taken from it leaves changes with version 0, which have no record behind them.
// Unless a change is a move, its `moved_to` is free, and can name the only cursors that are to get it, as ",a,b,".
import { SITE_CHANGE_KINDS } from "../../../model/page.js";
import type { Sql } from "../database.js";

/** Whether `change x` is for the cursor that `name` gives in SQL. A name holds no comma. */
export function isFor(name: string): string {
  return `(x.moved_to IS NULL OR x.kind = 'moved' OR replace(x.moved_to, ',' || ${name} || ',', '') <> x.moved_to)`;
}

/** Whether `change x` is for a reader with no cursor, who may have had any page and can read all of its history. */
export const IS_FOR_ANY = "(x.moved_to IS NULL OR x.kind <> 'added')";

/** Whether `change x` is of a page. That of a site has version 0 too, and only names one of its pages. */
export const IS_OF_PAGE = `x.kind NOT IN (${SITE_CHANGE_KINDS.map((kind) => `'${kind}'`).join()})`;

const HOLDERS = `SELECT name FROM change_cursor r WHERE (
    SELECT x.kind FROM change x WHERE x.url_id = ? AND x.id <= r.change_id AND ${isFor("r.name")} AND ${IS_OF_PAGE}
    ORDER BY x.id DESC LIMIT 1
  ) IN ('added', 'changed', 'back')`;

/** For each page, the cursors whose latest word of it is that it is there, as `moved_to` holds them. */
export function holdersOf(sql: Sql, pages: readonly { id: number }[]): Promise<string[]> {
  return Promise.all(
    pages.map(async ({ id }) => {
      const cursors = await sql.all<{ name: string }>(HOLDERS, [id]);
      return `,${cursors.map(({ name }) => `${name},`).join("")}`;
    }),
  );
}

export const ADD_CHANGE = `INSERT INTO change (url_id, kind, at, version, former_version, moved_to, baseline)
  VALUES (?, ?, ?, ?, ?, ?, 0)`;
