import type { Family, StoredRobots } from "../../../model/origin.js";
import type { FrontierStore } from "../../frontier.js";
import { type Database, one } from "../database.js";
import { POLITENESS, politenessOf, type PolitenessRow } from "../rows.js";

/** What is known of an origin beside its URLs. */
export function originState(database: Database): Pick<FrontierStore, "state" | "storedHost" | "closeBaselines"> {
  return {
    state: (originId, domain) =>
      database.read(async (sql) => {
        const [jar, families, site, robots] = await Promise.all([
          one<{ cookies: string }>(sql, "SELECT cookies FROM cookie_jar WHERE domain = ?", [domain]),
          sql.all<Omit<Family, "marks"> & { marks: string }>(
            `SELECT shape, dry, numbered, from_depth AS "fromDepth", marks FROM family
             WHERE origin_id = ? ORDER BY dry + numbered DESC LIMIT 200`,
            [originId],
          ),
          one<{ notes: string }>(sql, "SELECT notes FROM site_note WHERE origin_id = ?", [originId]),
          one<StoredRobots>(sql, 'SELECT read_at AS "readAt", state, body FROM robots WHERE origin_id = ?', [originId]),
        ]);
        return {
          notes: site?.notes ?? null,
          robots: robots ?? null,
          cookies: jar?.cookies ?? null,
          families: families.map((row) => ({ ...row, marks: JSON.parse(row.marks) as number[] })),
        };
      }),

    storedHost: (origin, host) =>
      database.read(async (sql) => {
        const [row, robots] = await Promise.all([
          one<PolitenessRow>(sql, `SELECT ${POLITENESS} FROM host h WHERE h.name = ?`, [host]),
          one<StoredRobots>(sql, "SELECT body FROM robots WHERE origin_id = (SELECT id FROM origin WHERE origin = ?)", [
            origin,
          ]),
        ]);
        return { politeness: row ? politenessOf(row) : null, robots: robots?.body ?? null };
      }),

    closeBaselines: () =>
      database.write(async (sql) => {
        await sql.run(
          `UPDATE origin SET baseline = 0
           WHERE baseline = 1 AND answered_run IS NOT NULL AND queued = 0 AND crawled > failed
             AND NOT EXISTS (SELECT 1 FROM listing WHERE origin_id = origin.id AND read_at = 0 AND source = 'sitemap')`,
        );
      }),
  };
}
