import { LRUCache } from "lru-cache";
import { detach } from "../../parse/detach.js";
import { dropParameters } from "../../parse/url.js";
import type { Destination } from "../../store/indexes/mirror-index.js";
import { mirrorPath } from "./mirror-path.js";

const MOST_HOPS = 10;
const MOST_CACHED = 20_000;
const [LINE_FEED, SPACE] = [0x0a, 0x20];
/** In the place of another URL: it has a file that links may lead to, or one that a filter has left out. */
const [HAS_FILE, LEFT_OUT] = ["+", "-"];

/** Where a mirror's URLs lead, in a form that threads share without a copy. */
export interface TargetTable {
  /** For each URL, in the order of their bytes, a line with the URL, a space and what it stands for. */
  lines: SharedArrayBuffer;
  dropParams: readonly string[];
}

/** `rows` is called twice, so that they are never all held as strings. */
export function targetTable(rows: () => Iterable<Destination>, dropParams: readonly string[]): TargetTable {
  const lineOf = ({ url, target, isWanted }: Destination): string =>
    `${url} ${target ?? (isWanted ? HAS_FILE : LEFT_OUT)}\n`;
  let size = 0;
  for (const row of rows()) size += Buffer.byteLength(lineOf(row));
  const lines = new SharedArrayBuffer(size);
  const bytes = Buffer.from(lines);
  let at = 0;
  for (const row of rows()) at += bytes.write(lineOf(row), at);
  return { lines, dropParams };
}

/** Gives the file that a link to a URL leads to, even through redirects and copies. It is empty if there is none. */
export function pathFinder({ lines, dropParams }: TargetTable): (url: string) => string {
  const bytes = Buffer.from(lines);
  const follow = (start: string): string => {
    for (let [url, hops] = [start, 0]; hops < MOST_HOPS; hops++) {
      const next = targetIn(bytes, url) ?? dropParameters(url, dropParams);
      if (next === HAS_FILE) return mirrorPath(url);
      if (next === LEFT_OUT || next === url) break;
      url = next;
    }
    return "";
  };
  const paths = new LRUCache<string, string>({ max: MOST_CACHED, memoMethod: follow });
  // A part of a page's text would keep all of it in memory.
  return (url) => paths.get(url) ?? paths.memo(detach(url));
}

/** A normalised URL is ASCII and has no spaces, so strings compare as their bytes do. */
function targetIn(lines: Buffer, url: string): string | undefined {
  for (let [low, high] = [0, lines.length]; low < high; ) {
    const middle = Math.floor((low + high) / 2);
    const start = middle === 0 ? 0 : lines.lastIndexOf(LINE_FEED, middle - 1) + 1;
    const [space, end] = [lines.indexOf(SPACE, start), lines.indexOf(LINE_FEED, start)];
    const other = lines.toString("latin1", start, space);
    if (other === url) return lines.toString("latin1", space + 1, end);
    if (other < url) low = end + 1;
    else high = start;
  }
  return undefined;
}
