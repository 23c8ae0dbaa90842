import { checkColumns, type Column, FIRST_COLUMNS, RECORD_COLUMNS, withFields } from "../columns.js";
import { matchRecords } from "../each.js";
import { knownFields } from "../field-names.js";
import { writeOutput } from "../output/output.js";
import { printableLine } from "../output/printable.js";
import { ROW_FORMATS, type Rows, withBom } from "../output/rows.js";
import { pageRecords } from "../records.js";
import type { Source } from "../source.js";
import { storedPages } from "../stored-pages.js";
import { checkExport, type ExportFormat, type ExportOptions } from "./export-options.js";
import { writeMirror } from "./mirror/mirror.js";
import { writeSite } from "./site/site.js";
import { writeSitemap } from "./sitemap.js";
import { warcFile } from "./warc.js";
import { warcResponses } from "./warc-records.js";

/** Gives the number of records written. */
type Writer = (source: Source, options: ExportOptions) => Promise<number>;

/** Writes the text that `encode` makes of the rows, and gives their number. */
async function write<Row>(
  rows: AsyncIterable<Row>,
  encode: (rows: AsyncIterable<Row>) => AsyncIterable<string | Uint8Array>,
  { output }: ExportOptions,
): Promise<number> {
  let count = 0;
  async function* counted(): AsyncGenerator<Row> {
    for await (const row of rows) {
      count++;
      yield row;
    }
  }
  await writeOutput(encode(counted()), output);
  return count;
}

function rowWriter(format: "jsonl" | "json" | "csv"): Writer {
  return async (source, options) => {
    const { each } = options;
    // A row with no fields has nothing of its own but its text.
    const needsText = each !== undefined && source.settings.extract.length === 0;
    const usual: Column[] =
      format === "csv" ? FIRST_COLUMNS.filter((column) => column !== "text" || needsText) : [...RECORD_COLUMNS];
    if (options.history) usual.push("version");
    const asked = options.columns?.length ? checkColumns(options.columns) : usual;
    const fields = each === undefined ? await knownFields(source) : source.settings.extract;
    const columns = withFields(asked, fields, format === "csv");
    const records =
      each === undefined ? pageRecords(source, options, columns) : matchRecords(source, { ...options, each }, columns);
    const encode = (rows: Rows) => ROW_FORMATS[format](rows, columns);
    return write(records, (rows) => (options.bom ? withBom(encode(rows)) : encode(rows)), options);
  };
}

async function* urlLines(pages: AsyncIterable<{ url: string }>): AsyncGenerator<string> {
  for await (const { url } of pages) yield `${printableLine(url)}\n`;
}

function folderOf({ output }: ExportOptions): string {
  return typeof output === "string" ? output : "";
}

const WRITERS: Record<ExportFormat, Writer> = {
  jsonl: rowWriter("jsonl"),
  json: rowWriter("json"),
  csv: rowWriter("csv"),
  urls: (source, options) => write(storedPages(source, options, false), urlLines, options),
  markdown: (source, options) => writeMirror(source, options, folderOf(options)),
  site: (source, options) => writeSite(source, options, folderOf(options)),
  warc(source, options) {
    const gzip = typeof options.output === "string" && /\.gz$/i.test(options.output);
    return write(warcResponses(source, options), (records) => warcFile(records, source.now, gzip), options);
  },
  sitemap: (source, options) => writeSitemap(storedPages(source, options, true), options.output, options.onWarning),
};

export function exportPages(source: Source, options: ExportOptions): Promise<number> {
  return WRITERS[checkExport(options, source.store.name).format](source, options);
}
