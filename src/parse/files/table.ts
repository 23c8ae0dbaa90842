/** A larger file is shown as it was written. A table of it would take a hundred times its size in memory. */
const MOST_TABLE_CHARS = 2 * 1024 * 1024;
const DELIMITERS = [",", ";", "\t", "|"];

/**
 * The rows of a CSV or TSV file; null if its quotes do not pair up. Not csv-parse: even where it is told to allow a
 * row of another length, it makes an error with a stack trace for each, and takes twenty times as long.
 */
export function rowsOf(text: string, hasTabs: boolean): string[][] | null {
  const bare = new RegExp(`[^${hasTabs ? "\t" : delimiterOf(text)}\n]*`, "y");
  const rows: string[][] = [];
  let row: string[] = [];
  for (let at = 0; at <= text.length; at++) {
    const quoted = text[at] === '"' ? closingQuote(text, at) : null;
    if (quoted === -1) return null;
    bare.lastIndex = quoted === null ? at : quoted + 1;
    const [rest = ""] = bare.exec(text) ?? [];
    // A cell that goes on after its quotes only starts with a quotation.
    const isQuoted = quoted !== null && rest.trim() === "";
    row.push(isQuoted ? text.slice(at + 1, quoted).replaceAll('""', '"') : text.slice(at, bare.lastIndex));
    at = bare.lastIndex;
    if (at < text.length && text[at] !== "\n") continue;
    if (row.length > 1 || row[0] !== "") rows.push(row);
    row = [];
  }
  return rows;
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/** Where the comma is the decimal point, spreadsheets write semicolons. */
function delimiterOf(text: string): string {
  const [head = ""] = text
    .slice(0, 10_000)
    .replace(/"[^"]*"/g, "")
    .trimStart()
    .split("\n", 1);
  return DELIMITERS.reduce((best, each) => (head.split(each).length > head.split(best).length ? each : best));
}

/** With the first row as its header; null if the file is no table, or too large for one. */
export function markdownTable(text: string, hasTabs: boolean): string | null {
  const [head, ...rows] = (text.length <= MOST_TABLE_CHARS && rowsOf(text, hasTabs)) || [];
  if (!head) return null;
  // A renderer drops the cells that the header has no column for, and fills up a short row.
  const width = rows.reduce((most, { length }) => Math.max(most, length), head.length);
  const across = (cell: (column: number) => string): string[] => Array.from({ length: width }, (_, at) => cell(at));
  return [across((at) => head[at] ?? ""), across(() => "---"), ...rows]
    .map((cells) => `| ${cells.map(cellOf).join(" | ")} |`)
    .join("\n");
}

/** Only what would be taken for markup is escaped, so that `wal_level` can be searched for. */
function cellOf(text: string): string {
  return text
    .trim()
    .replace(
      /[|*`]|\\(?![\p{L}\p{N} ])|<(?=[a-z/!?])|&(?=#?\w{1,32};)|\](?=[([])|~(?=~)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/giu,
      "\\$&",
    )
    .replaceAll("\n", "<br>");
}
