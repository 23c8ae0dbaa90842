import { EXPORT_FORMATS, ROW_FORMATS, type RowFormat, UsageError } from "../index.js";
import type { Args, Flag } from "./args.js";

/** Every command takes these. */
export const COMMON_FLAGS: readonly Flag[] = [
  {
    name: "db",
    type: "value",
    placeholder: "PATH",
    help: "The crawl's database: a file, or a postgres:// URL",
    defaultText: "$CRAWLITE_DB, else data/crawl.db",
  },
  {
    name: "config",
    type: "value",
    placeholder: "FILE",
    help: "A TOML file of settings",
    defaultText: "./crawlite.toml for a new database",
  },
  { name: "quiet", alias: "q", type: "switch", help: "Errors and what was asked for, nothing else" },
  { name: "help", alias: "h", type: "switch", help: "Show this help" },
];

export const JSON_FLAG: Flag = { name: "json", type: "switch", help: "Print the result as JSON" };

export const EXPORT_FLAGS: readonly Flag[] = [
  {
    name: "output",
    alias: "o",
    type: "value",
    placeholder: "PATH",
    help: "Export to this file; its extension implies the format",
  },
  { name: "format", type: "value", placeholder: "FORMAT", help: `Export as ${EXPORT_FORMATS.join(", ")}` },
];

const LISTING_FORMATS = Object.keys(ROW_FORMATS) as RowFormat[];

export const LISTING_FLAGS: readonly Flag[] = [
  {
    name: "format",
    type: "value",
    placeholder: "FORMAT",
    help: `List as ${LISTING_FORMATS.join(", ")}`,
    defaultText: "table",
  },
  JSON_FLAG,
];

/** `others` are formats of the command's own, for the message. */
export function listingFormat(args: Args, ...others: string[]): RowFormat {
  const typed = args.value("format") ?? (args.switch("json") ? "json" : "table");
  const format = LISTING_FORMATS.find((name) => name === typed.toLowerCase());
  if (!format)
    throw new UsageError(`--format takes one of ${[...LISTING_FORMATS, ...others].join(", ")}, not "${typed}".`);
  return format;
}
