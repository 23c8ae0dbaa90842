import { UsageError } from "../model/errors.js";
import type { FieldRule } from "../model/settings.js";
import { FieldReader } from "../parse/fields/fields.js";
import { isJsonPath } from "../parse/fields/json-path.js";
import { scopedProblem } from "../parse/html/selectors.js";
import { type Column, FIELD_PREFIX, type FullRecord } from "./columns.js";
import { checkFilter, type PageFilter } from "./filter.js";
import { PageView } from "./page-view.js";
import { columnsFor, Recorder } from "./records.js";
import type { Source } from "./source.js";
import { storedPages } from "./stored-pages.js";

/** A record for each match of `each`. Its `fields`, `text` and `html` are the match's, and the rest is its page's. */
export async function* matchRecords(
  source: Source,
  filter: PageFilter & { each: string },
  columns: readonly Column[] = columnsFor(filter),
): AsyncGenerator<FullRecord> {
  checkFilter(filter, source.now);
  const each = filter.each.trim();
  if (!isJsonPath(each)) source.settings.extract.forEach(checkWithin);
  const fieldColumns = columns.filter((name) => name.startsWith(FIELD_PREFIX));
  const recorder = new Recorder(
    source,
    columns.filter((name) => !/^(?:text$|html$|fields)/.test(name)),
  );
  let [rows, unkept] = [0, 0];
  for await (const page of storedPages(source, filter, true)) {
    const view = new PageView(page);
    if (/html/.test(page.contentType ?? "") && page.content && page.content.body?.kind !== "html") unkept++;
    const rules = recorder.extractions.for(page.url).fields;
    let ofPage: FullRecord | undefined;
    for (const row of new FieldReader(view).rows(each, rules)) {
      ofPage ??= await recorder.recordOf(page);
      const record = { ...ofPage, fields: rules.length === 0 ? null : row.fields };
      if (columns.includes("text")) record.text = row.text();
      if (columns.includes("html")) record.html = row.html();
      const values = new Map(Object.entries(row.fields));
      for (const name of fieldColumns)
        Object.assign(record, { [name]: values.get(name.slice(FIELD_PREFIX.length)) ?? null });
      rows++;
      yield record;
    }
  }
  if (rows === 0 && unkept > 0 && !/^json:/i.test(each))
    throw new UsageError("--each needs the HTML of the pages, which was not kept. Crawl them with --store html.");
}

function checkWithin({ name, selector }: FieldRule): void {
  const problem = isJsonPath(selector) ? null : scopedProblem(selector);
  if (problem !== null) throw new UsageError(`--extract "${name}=${selector}" cannot be used with --each: ${problem}.`);
}
