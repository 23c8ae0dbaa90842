import { LRUCache } from "lru-cache";
import { detach } from "../../../parse/detach.js";
import { shortHash } from "../../../parse/hash.js";
import type { Routes } from "../../../parse/routes.js";
import { dropParameters, routeIn } from "../../../parse/url.js";
import type { Destination, KnownFile } from "../../../store/indexes/mirror-rows.js";

const MOST_HOPS = 10;
const MOST_CACHED = 20_000;
const [LINE_FEED, SPACE] = [0x0a, 0x20];
/** Before a path, in the place of another URL: links may lead to that file, or a filter has left it out. */
const [HAS_FILE, LEFT_OUT] = ["+", "-"];
/** Before a URL that is looked up as an asset, and one whose bytes are taken into the file. A link has no mark. */
const [AS_ASSET, AS_BYTES] = ["<", "="];

/** Where a folder's URLs lead, in a form that threads share without a copy. */
export interface TargetTable {
  /** For each URL, in the order of their bytes, a line with the URL, a space and what it stands for. */
  pages: SharedArrayBuffer;
  files: SharedArrayBuffer;
  dropParams: readonly string[];
}

export interface Target {
  /** After any redirects. */
  url: string;
  path: string;
  /** Of the bytes of a stored file. Null for a page. */
  hash: string | null;
}

/** `rows` is called twice, so that they are never all held as strings. */
export function targetLines(rows: () => Iterable<Destination>): SharedArrayBuffer {
  const lineOf = ({ url, target, path, hash, isWanted }: Destination): string =>
    `${url} ${target ?? `${isWanted ? HAS_FILE : LEFT_OUT}${path}${hash === null ? "" : ` ${hash}`}`}\n`;
  let size = 0;
  for (const row of rows()) size += Buffer.byteLength(lineOf(row));
  const lines = new SharedArrayBuffer(size);
  const bytes = Buffer.from(lines);
  let at = 0;
  for (const row of rows()) at += bytes.write(lineOf(row), at);
  return lines;
}

/** Finds the file that a URL leads to, even through redirects and copies. */
export class Targets {
  readonly #pages: Buffer;
  readonly #files: Buffer;
  readonly #dropParams: readonly string[];
  readonly #found = new LRUCache<string, Target | false>({ max: MOST_CACHED, memoMethod: (key) => this.#follow(key) });

  constructor({ pages, files, dropParams }: TargetTable) {
    [this.#pages, this.#files, this.#dropParams] = [Buffer.from(pages), Buffer.from(files), dropParams];
  }

  /** A key is a URL, with the mark of how it is used. */
  find(key: string): Target | null {
    // A part of a page's text would keep all of it in memory.
    return (this.#found.get(key) ?? this.#found.memo(detach(key))) || null;
  }

  /** Differs whenever a file that has looked up these keys would. */
  digestOf(keys: readonly string[]): string {
    const answers = keys.map((key) => {
      const target = this.find(key);
      return key.startsWith(AS_BYTES) ? target?.hash : target && `${target.path} ${target.hash === null}`;
    });
    return shortHash(answers.join("\n"));
  }

  #follow(key: string): Target | false {
    const isLink = !key.startsWith(AS_ASSET) && !key.startsWith(AS_BYTES);
    for (let [url, hops] = [isLink ? key : key.slice(1), 0]; hops < MOST_HOPS; hops++) {
      const entries = [isLink ? entryIn(this.#pages, url) : undefined, entryIn(this.#files, url)];
      const placed = entries.find((entry) => entry?.startsWith(HAS_FILE) || entry?.startsWith(LEFT_OUT));
      if (placed !== undefined) {
        const [path = "", hash = null] = placed.slice(1).split(" ");
        // No filter takes from a page what it needs in order to look right.
        return (!isLink || placed.startsWith(HAS_FILE)) && { url, path, hash };
      }
      const next = entries[0] ?? entries[1] ?? (isLink ? dropParameters(url, this.#dropParams) : url);
      if (next === url) break;
      url = next;
    }
    return false;
  }
}

/** What a file depends on beside its own source. */
type Dependencies = Pick<KnownFile, "links" | "targets" | "uses">;

/** Looks up the URLs of one file, and notes them, so that a later export can tell whether the file still holds. */
export class Lookups {
  readonly #keys = new Set<string>();
  readonly #uses = new Set<string>();

  constructor(private readonly targets: Targets) {}

  /** A page, or else a stored file. */
  link(url: string): Target | null {
    return this.#use(this.#find(url));
  }

  /** A stored file. HTML in the place of a picture or a style is an error page. */
  asset(url: string): Target | null {
    const target = this.#find(AS_ASSET + url);
    return target?.path.endsWith(".html") ? null : this.#use(target);
  }

  /** A stored file whose bytes go into this one, so that it needs no file of its own. */
  inlined(url: string): Target | null {
    return this.#find(AS_BYTES + url);
  }

  get dependencies(): Dependencies {
    const keys = [...this.#keys];
    return { links: keys.join("\n"), targets: this.targets.digestOf(keys), uses: [...this.#uses].join("\n") };
  }

  #find(key: string): Target | null {
    this.#keys.add(key);
    return this.targets.find(key);
  }

  #use(target: Target | null): Target | null {
    if (target?.hash) this.#uses.add(target.url);
    return target;
  }
}

/** The address of one file of a folder, as another has to write it. */
export function relativeAddress(from: string, to: string): string {
  let shared = 0;
  for (let at = 0; at < to.length && from[at] === to[at]; at++) if (to[at] === "/") shared = at + 1;
  return "../".repeat(from.slice(shared).split("/").length - 1) + encodeURI(to.slice(shared));
}

/** The fragment has its `#`, unless it is empty. A route that is a page belongs to the address. */
export function splitFragment(link: string, routes: Routes): { address: string; fragment: string } {
  const isRouted = !routes.isEmpty && routeIn(link) !== "" && routes.normalize(link)?.includes("#");
  const at = link.indexOf("#", isRouted ? link.indexOf("#") + 1 : 0);
  if (at < 0) return { address: link, fragment: "" };
  return { address: link.slice(0, at), fragment: at === link.length - 1 ? "" : link.slice(at) };
}

/** A normalised URL is ASCII and has no spaces, so strings compare as their bytes do. */
function entryIn(lines: Buffer, url: string): string | undefined {
  for (let [low, high] = [0, lines.length]; low < high; ) {
    const middle = Math.floor((low + high) / 2);
    const start = middle === 0 ? 0 : lines.lastIndexOf(LINE_FEED, middle - 1) + 1;
    const [space, end] = [lines.indexOf(SPACE, start), lines.indexOf(LINE_FEED, start)];
    const other = lines.toString("latin1", start, space);
    if (other === url) return lines.toString("utf8", space + 1, end);
    if (other < url) low = end + 1;
    else high = start;
  }
  return undefined;
}
