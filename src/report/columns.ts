import { UsageError } from "../errors.js";
import type { PageRecord } from "../model.js";

export const RECORD_COLUMNS = [
  "url",
  "state",
  "status",
  "contentType",
  "title",
  "description",
  "language",
  "canonical",
  "text",
  "fields",
  "depth",
  "foundOn",
  "redirectTo",
  "error",
  "firstCrawledAt",
  "lastCrawledAt",
  "lastChangedAt",
] as const satisfies readonly (keyof PageRecord)[];

/** Every column of a page: those of the record, then those given on request. */
export const COLUMNS = [...RECORD_COLUMNS, "links", "html"] as const;
export type Column = (typeof COLUMNS)[number];

/** The named columns, each once. `last_crawled_at`, as SQL has it, is `lastCrawledAt`. */
export function checkColumns(names: readonly string[]): Column[] {
  const columns = names.map((name) => {
    const column = COLUMNS.find((known) => known.toLowerCase() === name.replace(/[\s_-]/g, "").toLowerCase());
    if (!column) throw new UsageError(`there is no column "${name}". The columns are: ${COLUMNS.join(", ")}.`);
    return column;
  });
  return [...new Set(columns)];
}
