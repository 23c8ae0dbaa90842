import type { PackedBody } from "../../model.js";
import type { StoredPage, StoredVersion } from "../reads.js";
import { type Param, type Sql, singles } from "./database.js";
import { CRAWLED } from "./rows.js";

/** Bodies are read no faster than this many uncompressed bytes at a time. */
const BYTES_PER_READ = 32 * 1024 * 1024;

type VersionRow = Omit<StoredVersion, "body" | "number"> & { number: number | null; body_id: number | null };
type PageRow = Omit<StoredPage, "content"> & VersionRow & { size: number | null };

export const BODY = "SELECT id, hash, kind, codec, size, data FROM body";

/** Crawled pages, each with the version that `versionTest` picks for it. */
export async function pagesWhere(
  sql: Sql,
  query: { condition: string; params: readonly Param[]; bodies: boolean; versionTest?: string },
): Promise<StoredPage[]> {
  const all = await sql.all<PageRow>(
    `SELECT u.id, u.url, u.depth, (SELECT url FROM url WHERE id = u.found_on) AS "foundOn", ${CRAWLED},
       v.number, v.at, v.title, v.description, v.language, v.canonical, v.fields, v.fingerprint, v.recipe, v.digest, v.headers,
       v.body_id, ${query.bodies ? "(SELECT size FROM body WHERE id = v.body_id)" : "0"} AS size
     FROM crawled c JOIN url u ON u.id = c.url_id
     LEFT JOIN version v ON v.url_id = c.url_id AND ${query.versionTest ?? "v.number = c.version"}
     WHERE ${query.condition}`,
    query.params,
  );
  let bytes = 0;
  const rows = all.filter((row, index) => (bytes += row.size ?? 0) <= BYTES_PER_READ || index === 0);
  const bodies = query.bodies
    ? await sql.getEach<PackedBody>(`${BODY} WHERE id = ?`, singles(rows.map((row) => row.body_id)))
    : [];
  return rows.map((row, index) => {
    const { number, at, title, description, language, canonical, fields, fingerprint, recipe, digest, headers } = row;
    const body = bodies[index] ?? null;
    const content =
      number === null
        ? null
        : { number, at, title, description, language, canonical, fields, fingerprint, recipe, digest, headers, body };
    return Object.assign(row, { content });
  });
}
