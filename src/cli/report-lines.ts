import { counted, printableLine, type ReportName, type ReportRows } from "../index.js";

type Prose<Row> = (row: Row, previous: Row | undefined) => string[];

const on = (pages: readonly string[]): string[] => pages.map((url) => `    on ${url}`);

/** A row that holds a list, or belongs to a group, is easier to read as lines than in a table. */
const PROSE: { [Name in ReportName]?: Prose<ReportRows[Name]> } = {
  broken({ url, status, error, errorKind, linkedFrom }) {
    const cause = error === null || errorKind === "http" ? "" : ` (${error})`;
    return [`${status ?? "---"} ${url}${cause}`, ...on(linkedFrom)];
  },
  unchecked: ({ url, status, reason, error, linkedFrom }) => [
    `${status ?? "---"} ${url} (${error?.startsWith(reason) ? error : [reason, error].filter(Boolean).join(": ")})`,
    ...on(linkedFrom),
  ],
  anchors: ({ url, linkedFrom }) => [url, ...on(linkedFrom)],
  redirects: ({ status, chain, loop, finalStatus }) => [
    `${status} ${chain.join(" -> ")} (${loop ? "a loop" : (finalStatus ?? "not asked")})`,
  ],
  duplicates: ({ kind, urls }) => [`${kind} duplicates:`, ...urls.map((url) => `    ${url}`)],
  noisy: noisyLines,
  blocked: ({ origin, reason, pages, since, error, example, advice }) => [
    `${origin}: ${reason}, ${counted(pages, "URL")} kept out${since === null ? "" : ` since ${since}`}`,
    ...[error, example && `such as ${example}`, advice].flatMap((line) => (line ? `    ${line}` : [])),
  ],
  orphans: ({ url, foundOn, linkedFrom }) => [
    foundOn === null ? url : `${url} (found on ${foundOn})`,
    ...linkedFrom.map((page) => `    linked from ${page}`),
  ],
  titles({ url, title, pages }, previous) {
    const isSame = previous?.title === title && new URL(previous.url).origin === new URL(url).origin;
    const heading = `${counted(pages, "page")} ${title === null ? "with no title" : `titled "${title}"`}:`;
    return [...(isSame ? [] : [heading]), `    ${url}`];
  },
};

/** A report as lines for a person. Null if it reads better as a table. */
export function reportLines(name: ReportName, rows: AsyncIterable<object>): AsyncIterable<string> | null {
  const prose = PROSE[name] as Prose<object> | undefined;
  return prose ? textOf(rows, prose) : null;
}

async function* textOf(rows: AsyncIterable<object>, linesOf: Prose<object>): AsyncGenerator<string> {
  let previous: object | undefined;
  for await (const row of rows) {
    for (const line of linesOf(row, previous)) yield `${printableLine(line)}\n`;
    previous = row;
  }
}

function noisyLines({
  url,
  kind,
  changes,
  visits,
  lines,
  rule,
  quieted,
  left,
  caution,
}: ReportRows["noisy"]): string[] {
  const effect = `Of ${counted(quieted + left, "change")} tried, this would have quieted ${quieted} and left ${left}:`;
  const below = [
    ...lines.map((line) => `| ${line}`),
    ...(rule === null ? [] : [effect, rule]),
    ...(caution === null ? [] : [rule === null ? caution : `Careful: ${caution}`]),
  ];
  return [
    `${url}: ${counted(changes, kind === "sitewide" ? "sitewide change" : "change")} in ${counted(visits, "visit")}`,
    ...below.map((line) => `    ${line}`),
    "",
  ];
}
