// An edit that many pages share waits in `shared_edit` until the end of the run, so that a site has one change for all of them.
import { groupBy } from "../../../model/group-by.js";
import type { ChangeDetail, LineEdits } from "../../../model/page.js";
import type { Batch } from "../../batch.js";
import type { Sql } from "../database.js";

export async function recordSharedEdits(sql: Sql, { sharedEdits }: Batch): Promise<void> {
  await sql.runEach(
    `INSERT INTO shared_edit (origin_id, key, url_id, lines, pages) VALUES (?, ?, ?, ?, 0) ON CONFLICT DO NOTHING`,
    sharedEdits.flatMap(({ originId, key, proof }) =>
      proof ? [[originId, key, proof.pageId, JSON.stringify(proof.lines)]] : [],
    ),
  );
  await sql.runEach(
    "UPDATE shared_edit SET pages = pages + ? WHERE origin_id = ? AND key = ?",
    sharedEdits.map(({ originId, key, pages }) => [pages, originId, key]),
  );
}

interface Row {
  origin_id: number;
  url_id: number;
  lines: string;
  pages: number;
}

export async function tellSharedEdits(sql: Sql, at: number): Promise<void> {
  await sql.inOrder();
  const rows = await sql.all<Row>("SELECT origin_id, url_id, lines, pages FROM shared_edit ORDER BY id");
  await sql.run("DELETE FROM shared_edit");
  await sql.runEach(
    `INSERT INTO change (url_id, kind, at, version, former_version, baseline, detail) VALUES (?, 'sitewide', ?, 0, 0, 0, ?)`,
    Array.from(groupBy(rows, (row) => row.origin_id).values(), (ofSite) => {
      const edits = ofSite.map(({ lines }) => JSON.parse(lines) as LineEdits);
      const all = (side: keyof LineEdits): string[] => [...new Set(edits.flatMap((edit) => edit[side]))];
      const widest = ofSite.reduce((best, row) => (row.pages > best.pages ? row : best));
      const detail: ChangeDetail = { lines: { removed: all("removed"), added: all("added") }, pages: widest.pages };
      return [widest.url_id, at, JSON.stringify(detail)];
    }),
  );
}
