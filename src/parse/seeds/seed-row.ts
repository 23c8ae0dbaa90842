import { parseInterval } from "../units.js";
import { hasWebScheme, parseSeedUrl, quote, unwrap } from "./seed-url.js";

export type Seed = { url: string; priority: number | null; everyMs: number | null };
export type SeedOrProblem = Seed | { problem: string };

/** The shape of a spreadsheet's rows. A column is -1 if there is none. */
export interface Table {
  delimiter: string;
  width: number;
  hasHeader: boolean;
  urlColumn: number;
  priorityColumn: number;
  everyColumn: number;
}

const OPTION = /^(?:priority|every)\s*=/i;
/** Such as `#N/A` or `#DIV/0!`, which is a value gone wrong and not a comment. */
const SPREADSHEET_ERROR = /^#(?:N\/A|[A-Z/0]+[!?])$/;
const QUOTED_START = /^(?:"[^"]*"|'.*'|[“„‘«<][^“”‘’«»<>]*[“”’»>])(?=\s|$)/;
const QUOTED_CELL = / *(?:"((?:[^"]|"")*)"|[“„]([^“”„]*)[”“]) */y;

export function withoutComment(text: string): string {
  const at = text.search(/(?:^|\s)#/);
  return at < 0 ? text : text.slice(0, at);
}

/** Splits a row as spreadsheets write it. A quote that does not wrap a whole cell is part of the text. */
export function splitCells(row: string, delimiter: string): string[] {
  const cells: string[] = [];
  for (let at = 0; at <= row.length; ) {
    QUOTED_CELL.lastIndex = at;
    const quoted = QUOTED_CELL.exec(row);
    let end = at + (quoted?.[0].length ?? 0);
    if (quoted && (end === row.length || row[end] === delimiter)) {
      cells.push((quoted[1]?.replaceAll('""', '"') ?? quoted[2] ?? "").trim());
    } else {
      end = row.indexOf(delimiter, at);
      if (end < 0) end = row.length;
      cells.push(row.slice(at, end).trim());
    }
    at = end + 1;
  }
  return cells;
}

/** How surely a cell is meant as a URL: 3 with a scheme, 2 with `www.` or a path, 1 as a bare host, else 0. */
export function urlLikeness(cell: string): number {
  if (!/[.:。]/.test(cell)) return 0;
  const text = unwrap(cell);
  if (hasWebScheme(text)) return 3;
  const [first = "", second] = withoutComment(text).trim().split(/\s+/, 2);
  if ((second && !/^\w+=/.test(second)) || "problem" in parseSeedUrl(first)) return 0;
  return /^www\.|\//i.test(first) ? 2 : 1;
}

/** Reads `URL priority=N every=DURATION # comment`. In a cell or in quotes, a URL may hold spaces. */
export function parseSeedText(text: string, isCell = false): SeedOrProblem {
  const content = withoutComment(text).trim();
  const quoted = QUOTED_START.exec(content);
  if (quoted?.[0].length === content.length && !isCell) return parseSeedText(unwrap(content), true);
  const at = quoted?.[0].length ?? content.search(isCell ? /\s(?:priority|every)\s*=/i : /\s/);
  const parsed = parseSeedUrl(at < 0 ? content : content.slice(0, at));
  if ("problem" in parsed) {
    // Words that are no URL together either are better quoted whole.
    const ofAll = at < 0 || content.includes("=") ? parsed : parseSeedUrl(content);
    return "problem" in ofAll ? ofAll : parsed;
  }
  const seed = { url: parsed.url, priority: null, everyMs: null };
  return at < 0 ? seed : withOptions(seed, content.slice(at));
}

function withOptions(seed: Seed, text: string): SeedOrProblem {
  let result: SeedOrProblem = seed;
  for (const option of text.trim().split(/\s(?=\w+\s*=)/)) {
    if ("problem" in result) break;
    if (!OPTION.test(option)) {
      const advice = "only priority=N, every=DURATION or a # comment may follow it, and a space in it is %20";
      return { problem: `${quote(option)} follows the URL; ${advice}` };
    }
    const value = unwrap(option.slice(option.indexOf("=") + 1).trim());
    result = /^p/i.test(option) ? withPriority(result, value) : withInterval(result, value);
  }
  return result;
}

function withPriority(seed: Seed, value: string): SeedOrProblem {
  const digits = /^([+-]?\d{1,9})(?:[.,]00?)?$/.exec(value.replace("−", "-"))?.[1];
  if (digits === undefined) return { problem: `priority must be a whole number, not ${quote(value)}` };
  return { ...seed, priority: Number(digits) || 0 };
}

function withInterval(seed: Seed, value: string): SeedOrProblem {
  const everyMs = value.length <= 100 ? parseInterval(value) : null;
  if (everyMs === null) return { problem: `every must be a duration such as 12h or 7d, or never, not ${quote(value)}` };
  return { ...seed, everyMs };
}

/** Reads the cells of one row of a table. */
export function parseSeedRow(cells: string[], table: Table): SeedOrProblem {
  const column = findUrlColumn(cells, table);
  if (typeof column === "string") return { problem: column };
  let seed = parseSeedText(cells[column] ?? "", true);
  for (const [index, written] of cells.entries()) {
    if ("problem" in seed) break;
    const cell = SPREADSHEET_ERROR.test(written) ? written : withoutComment(written).trim();
    if (index === column || !cell) continue;
    if (OPTION.test(cell)) seed = withOptions(seed, cell);
    else if (index === table.priorityColumn) seed = withPriority(seed, cell);
    else if (index === table.everyColumn) seed = withInterval(seed, cell);
  }
  return seed;
}

/** The column, or why there is none. */
function findUrlColumn(cells: string[], { urlColumn, hasHeader, width }: Table): number | string {
  const usual = cells[urlColumn] ?? "";
  if (hasHeader && urlLikeness(usual) > 0) return urlColumn;
  const scores = cells.map(urlLikeness);
  const best = scores.reduce((a, b) => Math.max(a, b));
  const fitsTable = urlColumn >= 0 && (hasHeader || cells.length === width);
  // Outside the URL column, `ASP.NET` is a name; and under a header, so is a URL in another column.
  const isElsewhere = scores[urlColumn] !== best && (best < 3 || (hasHeader && cells.length >= width));
  if (best === 0 || (fitsTable && isElsewhere)) {
    return usual && fitsTable ? urlColumn : fitsTable ? "the URL cell of this row is empty" : "this row holds no URL";
  }
  if (scores.indexOf(best) === scores.lastIndexOf(best)) return scores.indexOf(best);
  if (best < 3 && fitsTable) return urlColumn;
  return "this row holds more than one URL; put each on its own line, or head the column of seeds `url`";
}
