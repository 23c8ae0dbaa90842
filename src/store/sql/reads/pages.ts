import type { PackedBody } from "../../../model/page.js";
import type { StoredPage, StoredVersion } from "../../pages.js";
import { withBodies } from "../commit/bodies.js";
import type { ParamRows, Sql } from "../database.js";
import { COPY_OF, CRAWLED } from "../rows.js";

type VersionRow = Omit<StoredVersion, "body" | "number"> & {
  number: number | null;
  returned_fields: string | null;
  body_id: number | null;
};
type PageRow = Omit<StoredPage, "content"> & VersionRow;

/** Crawled pages, each with the version that `versionTest` picks for it. With bodies, it may give only the first of them. */
export async function pagesWhere(
  sql: Sql,
  query: { condition: string; rows: ParamRows; bodies: boolean; versionTest?: string },
): Promise<StoredPage[]> {
  const rows = await sql.allEach<PageRow>(
    `SELECT u.id, u.url, u.depth, (SELECT url FROM url WHERE id = u.found_on) AS "foundOn", ${CRAWLED},
       ${COPY_OF} AS "copyOf",
       v.number, v.at, v.title, v.description, v.language, v.canonical, v.fields, v.fingerprint, v.recipe AS extraction, v.digest, v.headers,
       v.returned_fields, v.body_id
     FROM crawled c JOIN url u ON u.id = c.url_id
     LEFT JOIN version v ON v.url_id = c.url_id AND ${query.versionTest ?? "v.number = c.version"}
     WHERE ${query.condition}`,
    query.rows,
  );
  return query.bodies
    ? (await withBodies(sql, rows)).map((row) => pageOf(row, row.body))
    : rows.map((row) => pageOf(row, null));
}

function pageOf(row: PageRow, body: PackedBody | null): StoredPage {
  const { number, at, title, description, language, canonical, fields, fingerprint, extraction, digest, headers } = row;
  const read = { title, description, language, canonical, fields, fingerprint, extraction, digest, headers, body };
  const returnedFields = row.returned_fields ?? undefined;
  return Object.assign(row, { content: number === null ? null : { number, at, returnedFields, ...read } });
}
