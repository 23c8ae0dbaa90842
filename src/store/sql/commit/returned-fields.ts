import type { Visit } from "../../batch.js";
import { FIELD_NAMES_KEY, withNamesOf } from "../../field-names.js";
import type { Sql } from "../database.js";
import { updateMeta } from "../meta.js";

/** Stores what `onPage` returned. The versions must be there, and other writers be waiting, since all share the names. */
export async function saveReturnedFields(sql: Sql, visits: readonly Visit[]): Promise<void> {
  await sql.runEach(
    "UPDATE version SET returned_fields = ?, returned_for = ? WHERE url_id = ? AND number = ?",
    visits.flatMap(({ id, crawled, returned }) =>
      returned ? [[returned.fields, returned.version, id, crawled.version]] : [],
    ),
  );
  const fields = visits.flatMap(({ returned }) => returned?.fields ?? []);
  if (fields.length > 0) await updateMeta(sql, FIELD_NAMES_KEY, (listed) => withNamesOf(listed, fields));
}
