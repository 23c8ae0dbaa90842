import { existsSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { UsageError } from "../../model/errors.js";
import { checkFileName } from "../../system/file-names.js";
import { checkColumns } from "../columns.js";
import { checkFilter, type PageFilter } from "../filter.js";
import { checkOutput, isStandardOutput, type Output } from "../output/output.js";
import { checkTime, type Time } from "../time.js";

/** The endings of a file's name that imply each format. */
const ENDINGS = {
  jsonl: [".jsonl", ".ndjson"],
  json: [".json"],
  csv: [".csv"],
  urls: [".txt"],
  markdown: [],
  warc: [".warc", ".warc.gz"],
  sitemap: [".xml"],
  site: [],
};

export type ExportFormat = keyof typeof ENDINGS;
export const EXPORT_FORMATS = Object.keys(ENDINGS) as readonly ExportFormat[];
const WITH_COLUMNS: readonly ExportFormat[] = ["jsonl", "json", "csv"];

export interface ExportOptions extends PageFilter {
  /** By default what the output's extension implies, else `jsonl`. */
  format?: ExportFormat | undefined;
  /** By default standard output. */
  output?: Output | undefined;
  /** Starts a CSV with a byte order mark, so that Excel opens it as UTF-8. */
  bom?: boolean | undefined;
  /** The `site` as it was at this time. Text is ISO 8601, or a duration that means so long ago. */
  at?: Time | undefined;
  /** With `false`, no script of a `site` runs. */
  scripts?: boolean | undefined;
  /** Hears of what a `site` or a sitemap lacks, and of each sitemap if there are several. */
  onWarning?: ((message: string) => void) | undefined;
  /** Called while a Markdown mirror or a `site` is written, with the share that is done. */
  onProgress?: ((share: number) => void) | undefined;
}

/** Options as they come from a command line, where the format is any text. */
type UncheckedExport = Omit<ExportOptions, "format"> & { format?: string | undefined };

/** Throws what exporting the database `db` would, and writes nothing. Gives the options with their format settled. */
export function checkExport(options: UncheckedExport, db: string): ExportOptions & { format: ExportFormat } {
  const { output } = options;
  const named = options.format?.toLowerCase();
  if (named === "markdown" || named === "site") checkFolder(named, output);
  else if (typeof output === "string") checkOutput(output, db);
  const format = formatOf(options);
  checkFilter(options, 0);
  if (checkColumns(options.columns ?? []).length > 0 && !WITH_COLUMNS.includes(format)) {
    throw new UsageError(`the ${format} format has no columns to choose. Leave out --columns, or use --format csv.`);
  }
  if (options.each !== undefined && !WITH_COLUMNS.includes(format)) {
    throw new UsageError(`the ${format} format has no place for rows. Leave out --each, or use --format csv.`);
  }
  if (options.history && format !== "warc" && !WITH_COLUMNS.includes(format)) {
    throw new UsageError(`the ${format} format has no place for versions. Leave out --history, or use --format jsonl.`);
  }
  if (checkTime("--at", options.at, 0) !== undefined && format !== "site") {
    throw new UsageError(`the ${format} format cannot go back in time. Leave out --at, or use --format site.`);
  }
  if (options.scripts === false && format !== "site") {
    throw new UsageError(`the ${format} format runs no scripts. Leave out --no-scripts, or use --format site.`);
  }
  if (options.bom && format !== "csv") {
    throw new UsageError(`the ${format} format takes no byte order mark. Leave out --bom, or use --format csv.`);
  }
  return { ...options, format };
}

function checkFolder(format: ExportFormat, output: Output | undefined): void {
  if (typeof output !== "string" || output === "" || isStandardOutput(output)) {
    throw new UsageError(`the ${format} format is a folder of files. Name it with --output.`);
  }
  checkFileName(output);
  if (existsSync(output) && !statSync(output).isDirectory())
    throw new UsageError(`${output} is a file. Name a folder to write.`);
  checkOutput(join(output, ".crawlite.partial"), output);
}

function formatOf({ format, output }: UncheckedExport): ExportFormat {
  const choices = EXPORT_FORMATS.join(", ");
  if (format !== undefined) {
    const named = EXPORT_FORMATS.find((name) => name === format.toLowerCase());
    if (!named) throw new UsageError(`--format takes one of ${choices}, not "${format}".`);
    return named;
  }
  const name = typeof output === "string" ? output.toLowerCase() : "";
  const extension = extname(name);
  const implied = extension
    ? EXPORT_FORMATS.find((each) => ENDINGS[each].some((ending) => name.endsWith(ending)))
    : "jsonl";
  if (!implied) throw new UsageError(`no format goes with "${extension}" files. Add --format with one of ${choices}.`);
  return implied;
}
