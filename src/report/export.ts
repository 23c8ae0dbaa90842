import { extname } from "node:path";
import { UsageError } from "../errors.js";
import type { PageRecord } from "../model.js";
import type { Store } from "../store/store.js";
import { type Column, checkColumns, RECORD_COLUMNS } from "./columns.js";
import { checkOutput, type Output, writeOutput } from "./output.js";
import { printableLine } from "./printable.js";
import { checkFilter, type PageFilter, recordsWith } from "./records.js";
import { ROW_FORMATS, type RowEncoder } from "./rows.js";

interface Format {
  /** File name endings that imply it. */
  extensions: readonly string[];
  /** What it holds unless columns are asked for. */
  columns: readonly Column[];
  takesColumns: boolean;
  write(records: AsyncIterable<PageRecord>, columns: readonly Column[], output: Output | undefined): Promise<void>;
}

function rowFormat(encode: RowEncoder, extensions: readonly string[], columns: readonly Column[]): Format {
  return {
    extensions,
    columns,
    takesColumns: true,
    write: (rows, wanted, output) => writeOutput(encode(rows, wanted), output),
  };
}

async function* urlLines(records: AsyncIterable<PageRecord>): AsyncGenerator<string> {
  for await (const { url } of records) yield `${printableLine(url)}\n`;
}

const FORMATS = {
  jsonl: rowFormat(ROW_FORMATS.jsonl, [".jsonl", ".ndjson"], RECORD_COLUMNS),
  json: rowFormat(ROW_FORMATS.json, [".json"], RECORD_COLUMNS),
  csv: rowFormat(
    ROW_FORMATS.csv,
    [".csv"],
    RECORD_COLUMNS.filter((column) => column !== "text" && column !== "fields"),
  ),
  urls: {
    extensions: [".txt"],
    columns: ["url"],
    takesColumns: false,
    write: (records, _columns, output) => writeOutput(urlLines(records), output),
  },
} satisfies Record<string, Format>;

export type ExportFormat = keyof typeof FORMATS;
export const EXPORT_FORMATS = Object.keys(FORMATS) as readonly ExportFormat[];

export interface ExportOptions extends PageFilter {
  /** By default what the output's extension implies, else `jsonl`. */
  format?: ExportFormat | undefined;
  /** By default standard output. */
  output?: Output | undefined;
}

/** Options as they come from a command line, where the format is any text. */
type UncheckedExport = Omit<ExportOptions, "format"> & { format?: string | undefined };

/** Throws what exporting the database `db` would, and writes nothing. Gives the options with their format settled. */
export function checkExport(options: UncheckedExport, db: string): ExportOptions & { format: ExportFormat } {
  if (typeof options.output === "string") checkOutput(options.output, db);
  const format = formatOf(options);
  checkFilter(options, 0);
  if (checkColumns(options.columns ?? []).length > 0 && !FORMATS[format].takesColumns) {
    throw new UsageError(`the ${format} format has no columns to choose. Leave out --columns, or use --format csv.`);
  }
  return { ...options, format };
}

/** Gives the number of records written. */
export async function exportPages(store: Store, options: ExportOptions, now: number): Promise<number> {
  const format: Format = FORMATS[checkExport(options, store.name).format];
  const columns = options.columns?.length ? checkColumns(options.columns) : format.columns;
  let count = 0;
  async function* counted(): AsyncGenerator<PageRecord> {
    for await (const record of recordsWith(store, options, columns, now)) {
      count++;
      yield record;
    }
  }
  await format.write(counted(), columns, options.output);
  return count;
}

function formatOf({ format, output }: UncheckedExport): ExportFormat {
  const choices = EXPORT_FORMATS.join(", ");
  if (format !== undefined) {
    const named = EXPORT_FORMATS.find((name) => name === format.toLowerCase());
    if (!named) throw new UsageError(`--format takes one of ${choices}, not "${format}".`);
    return named;
  }
  const extension = typeof output === "string" ? extname(output).toLowerCase() : "";
  const implied = extension ? EXPORT_FORMATS.find((name) => FORMATS[name].extensions.includes(extension)) : "jsonl";
  if (!implied) throw new UsageError(`no format goes with "${extension}" files. Add --format with one of ${choices}.`);
  return implied;
}
