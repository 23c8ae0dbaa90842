import type { PackedBody } from "../../../model/page.js";
import type { StoredPage, StoredVersion, VersionKey } from "../../pages.js";
import { type PackCache, withBodies } from "../commit/bodies.js";
import { one, type ParamRows, type Sql } from "../database.js";
import { COPY_OF, CRAWLED, RESPONSE_COLUMNS } from "../rows.js";

type VersionRow = Omit<StoredVersion, "body" | "number" | "extraction" | "patch" | "fetchedAt"> & {
  number: number | null;
  recipe: string;
  returned_fields: string | null;
  body_id: number | null;
  patch: string | null;
  latest_at: number | null;
};
type PageRow = Omit<StoredPage, "content"> & VersionRow;

const PAGE = `u.id, u.url, u.depth, (SELECT url FROM url WHERE id = u.found_on) AS "foundOn", ${CRAWLED}, ${COPY_OF} AS "copyOf"`;
const VERSION = "v.number, v.at, v.returned_fields";
const LATEST = `${VERSION}, ${RESPONSE_COLUMNS.map((name) => `v.${name}`).join(", ")}, v.patch, v.latest_at`;
const FIRST_OR_LATEST = [...RESPONSE_COLUMNS, "patch", "latest_at"].map((name) => {
  const first = RESPONSE_COLUMNS.includes(name) ? `f.${name}` : "NULL";
  return `CASE WHEN f.id IS NULL THEN v.${name} ELSE ${first} END AS ${name}`;
});
const AT_VERSION = `SELECT ${PAGE}, ${VERSION}, ${FIRST_OR_LATEST.join(", ")} FROM crawled c JOIN url u ON u.id = c.url_id
  LEFT JOIN version v ON v.url_id = c.url_id AND v.number = ?
  LEFT JOIN first_response f ON f.url_id = v.url_id AND f.number = v.number AND ? = 0 WHERE c.url_id = ?`;

/** Crawled pages, each with its latest good response. With bodies, it may give only the first of them. */
export async function pagesWhere(
  sql: Sql,
  query: { condition: string; rows: ParamRows; bodies: boolean },
): Promise<StoredPage[]> {
  const statement = `SELECT ${PAGE}, ${LATEST} FROM crawled c JOIN url u ON u.id = c.url_id
    LEFT JOIN version v ON v.url_id = c.url_id AND v.number = c.version WHERE ${query.condition}`;
  return pagesOf(sql, await sql.allEach<PageRow>(statement, query.rows), query.bodies);
}

export async function pagesAt(sql: Sql, keys: readonly VersionKey[], bodies: boolean): Promise<StoredPage[]> {
  const rows = keys.map(({ pageId, number, isLatest = false }) => [number, Number(isLatest), pageId]);
  return pagesOf(sql, await sql.allEach<PageRow>(AT_VERSION, rows), bodies);
}

export async function latestOf(
  sql: Sql,
  { pageId, number }: VersionKey,
  packs: PackCache,
): Promise<StoredVersion | null> {
  const row = await one<VersionRow>(sql, `SELECT ${LATEST} FROM version v WHERE url_id = ? AND number = ?`, [
    pageId,
    number,
  ]);
  const [whole] = row ? await withBodies(sql, [row], packs) : [];
  return whole ? versionOf(whole, whole.body) : null;
}

async function pagesOf(sql: Sql, rows: PageRow[], bodies: boolean): Promise<StoredPage[]> {
  return bodies
    ? (await withBodies(sql, rows)).map((row) => Object.assign(row, { content: versionOf(row, row.body) }))
    : rows.map((row) => Object.assign(row, { content: versionOf(row, null) }));
}

function versionOf(row: VersionRow, packed: PackedBody | null): StoredVersion | null {
  const { number, at, title, description, language, canonical, fields, fingerprint, digest, headers, patch } = row;
  if (number === null) return null;
  const body = packed && patch !== null ? { ...packed, patch } : packed;
  const read = {
    title,
    description,
    language,
    canonical,
    fields,
    fingerprint,
    extraction: row.recipe,
    digest,
    headers,
    body,
  };
  return { number, at, fetchedAt: row.latest_at ?? at, returnedFields: row.returned_fields ?? undefined, ...read };
}
