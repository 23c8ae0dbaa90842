import { UsageError } from "../model/errors.js";
import type { PageRecord } from "../model/page.js";
import type { PageSection } from "../parse/markdown/markdown.js";

/** Programs read CSV by position, so its default columns are these, less `text`, and no later ones. */
export const FIRST_COLUMNS = [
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

export const RECORD_COLUMNS = [...FIRST_COLUMNS, "role", "copyOf", "cause", "failingSince", "responseMs"] as const;

/** Every column of a page: those of the record, then those given on request. */
export const COLUMNS = [
  ...RECORD_COLUMNS,
  "links",
  "mainText",
  "markdown",
  "html",
  "jsonLd",
  "openGraph",
  "version",
  "sections",
] as const;
export const FIELD_PREFIX = "fields.";
export type Column = (typeof COLUMNS)[number] | `fields.${string}`;

/** A record with the columns that are given on request. */
export interface FullRecord extends PageRecord {
  links?: string[];
  mainText?: string | null;
  markdown?: string | null;
  html?: string | null;
  jsonLd?: unknown[] | null;
  openGraph?: Record<string, string | string[]> | null;
  version?: number | null;
  sections?: PageSection[] | null;
}

/** The named columns, each once. `last_crawled_at`, as SQL has it, is `lastCrawledAt`. */
export function checkColumns(names: readonly string[]): Column[] {
  const columns = names.map((name): Column => {
    if (name.trim().startsWith(FIELD_PREFIX)) return `${FIELD_PREFIX}${name.trim().slice(FIELD_PREFIX.length)}`;
    const column = COLUMNS.find((known) => known.toLowerCase() === name.replace(/[\s_-]/g, "").toLowerCase());
    if (!column) throw new UsageError(`there is no column "${name}". The columns are: ${COLUMNS.join(", ")}.`);
    return column;
  });
  return [...new Set(columns)];
}

/** Refuses a field that no selector gives. With `flat`, as for CSV, `fields` becomes a column for each. */
export function withFields(columns: readonly Column[], rules: readonly { name: string }[], flat: boolean): Column[] {
  const fields = rules.map(({ name }): Column => `${FIELD_PREFIX}${name}`);
  const unknown = columns.find((name) => name.startsWith(FIELD_PREFIX) && !fields.includes(name));
  if (unknown)
    throw new UsageError(`no selector gives ${unknown}. Add --extract ${unknown.slice(FIELD_PREFIX.length)}=SELECTOR.`);
  return [...new Set(columns.flatMap((name) => (name === "fields" && flat ? fields : name)))];
}
