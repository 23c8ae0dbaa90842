import { LIMITS } from "../../model/limits.js";
import { notPlainText } from "../text-file.js";
import {
  parseSeedRow,
  parseSeedText,
  type SeedOrProblem,
  splitCells,
  type Table,
  urlLikeness,
  withoutComment,
} from "./seed-row.js";
import { evidentTable, readHeader, readUnknownHeader, uniformTable } from "./seed-table.js";
import { withoutInvisibles } from "./seed-url.js";

export { parseSeedUrl } from "./seed-url.js";

export type SeedLine =
  /** `everyMs` is Infinity for `never`. */
  { line: number; url: string; priority: number | null; everyMs: number | null } | { line: number; problem: string };

/** How many lines the layout is told from. */
const SAMPLE_LINES = 200;
const LINE_LENGTH = 8 * LIMITS.urlLength;
/** A line, or several where a spreadsheet has quoted a cell with line breaks in it. */
const LINE = /[^\r\n]*/y;
const ROW = /(?:(?<=^|[\t,;])"(?:[^"]|""){0,8192}"(?=[\t,;\r\n]|$)|[^\r\n]){0,65536}[^\r\n]*/my;
const TITLE = /^[\p{L}\p{N} '’()-]*(?:\b(?:sites|websites|urls|links|seeds|list)\b[\p{L}\p{N} '’()-]*:?|:)$/iu;

interface Layout {
  /** Lines up to this one are titles and headers, unless they hold a URL. */
  lastHeadingLine: number;
  table: Table | null;
  /** Whether the lines could as well be URLs with delimiters in them as rows of `table`. */
  isUnclear: boolean;
}

/** Reads a list of URLs or a spreadsheet's rows, lazily. Each line with content gives a seed or a problem. */
export function* parseSeedFile(text: string): Generator<SeedLine> {
  const problem = notPlainText(text) ?? notAList(text);
  if (problem) {
    yield { line: 1, problem };
    return;
  }
  const layout = findLayout(text);
  for (const [line, content] of linesOf(text, layout.table !== null)) {
    if (content.length > LINE_LENGTH) {
      yield { line, problem: `the line is too long; the limit for a URL is ${LIMITS.urlLength} characters` };
      continue;
    }
    if (isComment(content, layout.table)) continue;
    const seed = readLine(content, layout);
    if ("url" in seed) yield { line, url: seed.url, priority: seed.priority, everyMs: seed.everyMs };
    else if (content.includes("://") || (line > layout.lastHeadingLine && !takeHeader(content, layout))) {
      yield { line, problem: seed.problem };
    }
  }
}

function notAList(text: string): string | null {
  const head = text.slice(0, 1024).trimStart();
  if (/^<(?:\?xml|!doctype|html|urlset|rss|opml)/i.test(head)) {
    return "this is HTML or XML, not a list of URLs; a sitemap or a feed is read when its URL is the seed";
  }
  return /^(?:\{\s*"|\[\s*["{])/.test(head) ? "this is JSON; write one URL per line" : null;
}

/** The lines that hold something, with their numbers. */
function* linesOf(text: string, isTable: boolean): Generator<[number, string]> {
  const pattern = isTable && text.includes('"') ? ROW : LINE;
  for (let at = 0, line = 1; at < text.length; line++) {
    const reader = text[at] === "#" ? LINE : pattern;
    reader.lastIndex = at;
    const written = reader.exec(text)?.[0] ?? "";
    at += written.length + (text.startsWith("\r\n", at + written.length) ? 2 : 1);
    const isPlain = !/[^ -~\t]/.test(written);
    // Old Windows programs end a file with Ctrl-Z.
    const content = isPlain ? written : withoutInvisibles(written).replaceAll("\x1a", "");
    if (/[^\s,;"]/.test(content)) yield [line, content.replace(/^[^\S\t]+/, "")];
    if (!isPlain) line += written.match(/\r\n?|\n/g)?.length ?? 0;
  }
}

/** Spreadsheets quote a comment that holds a comma. */
function isComment(line: string, table: Table | null): boolean {
  return /^\s*#/.test(line) || (line.startsWith('"#') && !(table && line.includes("://")));
}

function findLayout(text: string): Layout {
  const sample: [number, string][] = [];
  for (const entry of linesOf(text, false)) {
    // A header may start with a column named `#`.
    const isContent = !isComment(entry[1], null) || /^#[\t,;]/.test(entry[1]);
    if (isContent && entry[1].length <= LINE_LENGTH && sample.push(entry) === SAMPLE_LINES) break;
  }
  const lines = sample.map(([, line]) => line);
  const separator = /^"?sep=(.)"?\s*$/i.exec(lines[0] ?? "")?.[1];
  const delimiters = separator ? [separator] : undefined;
  const holdsUrl = (line: string) => "url" in parseSeedText(line) || evidentTable(line, delimiters) !== null;
  const firstSeed = lines.findIndex(holdsUrl);
  const above = firstSeed < 0 ? lines.slice(0, 2) : lines.slice(0, firstSeed);
  const rows = lines.slice(above.length);
  const upTo = (index: number) => sample[index]?.[0] ?? 0;

  for (let index = above.length - 1; index >= 0; index--) {
    const header = readHeader(above[index] ?? "", delimiters, rows);
    if (!header) continue;
    return { lastHeadingLine: upTo(index), table: header.width > 1 ? header : commonTable(rows), isUnclear: false };
  }
  const evident = commonTable(rows, delimiters);
  const { table, isUnclear } = (evident ? null : uniformTable(rows)) ?? { table: evident, isUnclear: false };
  const header = table && readUnknownHeader(above.at(-1) ?? "", table);
  if (header) return { lastHeadingLine: upTo(above.length - 1), table: header, isUnclear: false };
  const isTitle = (line: string) => TITLE.test(line.replace(/[",;]/g, "").trim()) || /^[^.:]+[,;]$|^"?sep=/.test(line);
  const titles = rows.length > 0 ? above.findIndex((line) => line.length > 200 || !isTitle(line)) : 0;
  const lastHeadingLine = upTo((titles < 0 ? above.length : titles) - 1);
  return { lastHeadingLine, table, isUnclear: isUnclear && separator === undefined };
}

/** The table that the most lines are plainly rows of, if most of the others have its width too. */
function commonTable(rows: string[], delimiters?: string[]): Table | null {
  const votes = new Map<string, { table: Table; count: number }>();
  for (const row of rows) {
    const table = evidentTable(row, delimiters);
    if (!table) continue;
    const key = `${table.delimiter}${table.width}:${table.urlColumn}`;
    votes.set(key, { table, count: (votes.get(key)?.count ?? 0) + 1 });
  }
  const table = [...votes.values()].sort((a, b) => b.count - a.count)[0]?.table;
  if (!table) return null;
  const fitting = rows.filter((row) => splitCells(row, table.delimiter).length === table.width);
  return 2 * fitting.length > rows.length ? table : null;
}

/** Files that were joined together have a header further down, which holds from there on. */
function takeHeader(line: string, layout: Layout): boolean {
  const header = readHeader(line);
  if (!header || header.width === 1 || !/\burl\b/i.test(line) || splitCells(line, header.delimiter).includes("")) {
    return false;
  }
  layout.table = header;
  return true;
}

function readLine(line: string, { table, isUnclear }: Layout): SeedOrProblem {
  if (!/[\t,;]/.test(line) && !(table && line.includes(table.delimiter))) return parseSeedText(line);
  if (table) {
    const cells = splitCells(line, table.delimiter);
    if (table.hasHeader && cells.length > 1) return readHeadedRow(line, cells, table);
    const uncommented = withoutComment(line);
    const fits = cells.length === table.width && (uncommented === line || !uncommented.includes("://"));
    if (fits && isUnclear) {
      const advice = "add a header row such as `url` or `url,name`, or put the URL in quotes";
      return { problem: `cannot tell whether the "${table.delimiter}" is part of the URL; ${advice}` };
    }
    if (fits && (table.urlColumn === 0 || urlLikeness(cells[0] ?? "") < 3)) return parseSeedRow(cells, table);
  }
  const own = evidentTable(line);
  if (!own) return parseSeedText(line);
  const cells = splitCells(
    line.includes("://") && !withoutComment(line).includes("://") ? line : withoutComment(line),
    own.delimiter,
  );
  if (table?.delimiter === own.delimiter && table.urlColumn > 0) return readHeadedRow(line, cells, table);
  return parseSeedRow(cells, own);
}

/** A row with more cells than the table may have a URL whose own commas nobody quoted. */
function readHeadedRow(line: string, cells: string[], table: Table): SeedOrProblem {
  const { delimiter, urlColumn, width } = table;
  const [url = "", next = ""] = cells.slice(urlColumn);
  const extra = cells.findLastIndex(Boolean) + 1 - width;
  const mayBeSplit = delimiter !== "\t" && /[^/]\/[^/]/.test(url) && line.includes(`${url}${delimiter}${next}`);
  if (extra <= 0 || !mayBeSplit || !next || /\s|^(?:priority|every)=/.test(next)) return parseSeedRow(cells, table);
  const joined = cells.slice(urlColumn, urlColumn + extra + 1).join(delimiter);
  if (urlColumn === width - 1 || /[?@]|;\w+=|,_/.test(joined)) {
    return parseSeedRow(cells.toSpliced(urlColumn, extra + 1, joined), table);
  }
  return { problem: `this row has more cells than the others; if the URL holds a "${delimiter}", put it in quotes` };
}
