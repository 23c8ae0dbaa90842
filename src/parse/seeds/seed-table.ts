import { splitCells, type Table, urlLikeness, withoutComment } from "./seed-row.js";
import { hasWebScheme } from "./seed-url.js";

const DELIMITERS = ["\t", ";", ","];
/** Names for the URL column, the surest first. */
const URL_HEADINGS = [
  /^(?:(?:seed|start|page|site|website) ?)?(?:urls?|uris?)$|^seeds?$/,
  /^(?:links?|href|loc|web ?sites?|home ?page|web address|domains?|domain name|hosts?|host ?name)$/,
  /^(?:address|sites?|pages?|adresse|webseite|site web|sitio web|enlace|lien)$/,
];
/** Such as `Company URL`. Alone on a line, words like these may as well be a mistake. */
const QUALIFIED_URL_HEADING = /^\w+ (?:url|link|website)$/;

/** The table that a header row announces, if the line plainly is one. A lone heading makes a table of width 1. */
export function readHeader(line: string, delimiters = DELIMITERS, below: string[] = []): Table | null {
  if (line.includes("://")) return null;
  const [delimiter, cells] = delimiters
    .map((each) => [each, splitCells(line, each)] as const)
    .reduce((widest, each) => (each[1].length > widest[1].length ? each : widest));
  const names = cells.map((cell) =>
    cell
      .toLowerCase()
      .replace(/[\s_:*'-]+/g, " ")
      .trim(),
  );
  if (cells.some((cell) => urlLikeness(cell) > 0)) return null;
  const headings = cells.length > 1 ? [...URL_HEADINGS, QUALIFIED_URL_HEADING] : URL_HEADINGS;
  const named = headings.flatMap((heading) => names.flatMap((name, index) => (heading.test(name) ? [index] : [])));
  if (named.length === 0) return null;
  // Under `Site,Where`, the names may be in the first column and the URLs in the second.
  const rows = below.map((row) => splitCells(row, delimiter));
  const holdsUrls = (column: number) => rows.some((row) => urlLikeness(row[column] ?? "") === 3);
  const isSure = URL_HEADINGS[0]?.test(names[named[0] ?? 0] ?? "");
  const filled = isSure ? undefined : [...named, ...names.keys()].find(holdsUrls);
  return { ...headedTable(delimiter, names), urlColumn: filled ?? named[0] ?? -1 };
}

/** As `readHeader`, for words that name no URL column but stand right above the rows of `table`. */
export function readUnknownHeader(line: string, table: Table): Table | null {
  const names = splitCells(line.toLowerCase(), table.delimiter);
  const isHeader = names.length === table.width && names.every((name) => /^\p{L}[\p{L}\p{M} _()-]*$/u.test(name));
  return isHeader ? { ...headedTable(table.delimiter, names), urlColumn: table.urlColumn } : null;
}

function headedTable(delimiter: string, names: string[]): Table {
  const [priorityColumn, everyColumn] = [names.indexOf("priority"), names.indexOf("every")];
  return { delimiter, width: names.length, hasHeader: true, urlColumn: -1, priorityColumn, everyColumn };
}

function tableOf(delimiter: string, cells: string[]): Table {
  const scores = cells.map(urlLikeness);
  const urlColumn = scores.indexOf(scores.reduce((a, b) => Math.max(a, b)));
  return { delimiter, width: cells.length, hasHeader: false, urlColumn, priorityColumn: -1, everyColumn: -1 };
}

/** The table that a line is a row of, if it holds a URL and cannot be one URL with commas or semicolons in it. */
export function evidentTable(written: string, delimiters = DELIMITERS): Table | null {
  const uncommented = withoutComment(written);
  const line = /[.:]/.test(uncommented) ? uncommented.trimEnd() : written;
  // In `Shop,https://a.example/x;v=2` and `https://a.example/1,2;Shop`, the right delimiter leaves a clean URL cell.
  let best: { table: Table; score: number } | null = null;
  for (const delimiter of delimiters) {
    if (!line.includes(delimiter)) continue;
    const cells = splitCells(line, delimiter);
    const table = tableOf(delimiter, cells);
    const score = urlLikeness(cells[table.urlColumn] ?? "");
    if (cells.length > 1 && score > (best?.score ?? 0) && isRow(line, cells, table)) best = { table, score };
  }
  return best?.table ?? null;
}

function isRow(line: string, [first = "", ...rest]: string[], { delimiter, urlColumn }: Table): boolean {
  if (delimiter === "\t" || !line.startsWith(first) || urlLikeness(first) === 0) return true;
  // The delimiter is inside a password.
  if (/^https?:\/\/[^/@:]*:(?!\d+$)[^/@]*$/i.test(first) && line.includes("@")) return false;
  const afterHost = first.replace(/^https?:\/\//i, "");
  if (!/[/?]./.test(afterHost) || /\s/.test(first) || line.endsWith(delimiter)) return true;
  if (/[,;]["“\s]|[,;](?:priority|every)=/.test(line)) return true;
  if (first.includes("?")) return false;
  return urlColumn > 0 || rest.some((cell) => hasWebScheme(cell) || /^\p{L}+ \p{L}[\p{L} ]*$/u.test(cell));
}

/**
 * For lines like `https://a.example/x,y`, which are a URL or a row. Spreadsheets give every row as many cells, so it
 * is a table only if all lines agree. They plainly are one if each has a capitalised word in it; else it is unclear.
 */
export function uniformTable(lines: string[]): { table: Table; isUnclear: boolean } | null {
  const rows = lines.filter((line) => urlLikeness(line) > 0).map((line) => withoutComment(line).trim());
  for (const delimiter of [";", ","]) {
    const split = rows.map((row) => splitCells(row, delimiter));
    const first = split[0] ?? [];
    if (first.length < 2 || split.some((cells) => cells.length !== first.length)) continue;
    if (split.some((cells) => cells.slice(1).some((cell) => /^[_%+]|[/=&?]|\.(?:html?|php|aspx?)$/.test(cell))))
      continue;
    const isLabelled = split.every((cells) => cells.slice(1).some((cell) => /^\p{Lu}\p{L}/u.test(cell)));
    const isUnclear = !isLabelled && split.length > 1 && !split.every(([url]) => url?.includes("?"));
    if (isLabelled || isUnclear) return { table: tableOf(delimiter, first), isUnclear };
  }
  return null;
}
