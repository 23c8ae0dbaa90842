// A folder as a static host would serve it.
import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { extname, join, sep } from "node:path";
import { unescape } from "node:querystring";
import { CrawliteError, messageOf } from "../../model/errors.js";

/** What a path leads to. `name` is relative to the folder, with `/` between its parts. */
export type Found =
  | { kind: "file"; name: string }
  /** A folder that was named without its trailing slash. */
  | { kind: "folder" }
  /** By a symbolic link. What is there is never read. */
  | { kind: "elsewhere" }
  | { kind: "missing"; why: string };

type Entry = "file" | "folder" | "elsewhere" | "dangling";

const INDEXES = ["index.html", "index.htm"];
const NOT_WALKED = new Set([".git", "node_modules"]);
/** Those that we or a browser go by. A browser sniffs the rest. */
const TYPES = new Map(
  Object.entries({
    ".html": "text/html",
    ".htm": "text/html",
    ".xhtml": "application/xhtml+xml",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".xml": "application/xml",
    ".md": "text/markdown",
    ".txt": "text/plain",
  }),
);

export function typeOfFile(name: string): string {
  return TYPES.get(extname(name).toLowerCase()) ?? "application/octet-stream";
}

/** Names are looked up in listings and never handed to the disk, so case counts on any disk and no path leads out. */
export class StaticFolder {
  readonly #root: string;
  readonly #listings = new Map<string, Map<string, Dirent>>();
  /** The names in each folder that has had a miss, by their `loose` form. */
  readonly #spellings = new Map<string, Map<string, string>>();

  constructor(path: string) {
    this.#root = realpathSync.native(path);
  }

  /** The names of all its files, in order. A symbolic link to a folder is not entered, since that may never end. */
  *files(folder = ""): Generator<string> {
    for (const [name, entry] of this.#listing(folder)) {
      if (entry.isDirectory() && !NOT_WALKED.has(name)) yield* this.files(`${folder}${name}/`);
      else if (this.#entry(folder, name) === "file") yield folder + name;
    }
  }

  /** `path` is as in a URL, with its escapes and without its leading slash. */
  find(path: string): Found {
    const parts = path.split("/").map((part) => (part.includes("%") ? unescape(part) : part));
    const last = parts.pop() ?? "";
    let folder = "";
    for (const part of parts.filter(Boolean)) {
      if (this.#entry(folder, part) !== "folder") return this.#notServed(folder, part);
      folder += `${part}/`;
    }
    if (last === "") return this.#firstOf(folder, INDEXES) ?? NO_INDEX;
    const isFolder = this.#entry(folder, last) === "folder";
    if (isFolder && this.#firstOf(`${folder}${last}/`, INDEXES)) return { kind: "folder" };
    return this.#firstOf(folder, [last, `${last}.html`]) ?? (isFolder ? NO_INDEX : this.#notServed(folder, last));
  }

  read(name: string): Buffer {
    return this.#orExplain(name, (path) => readFileSync(path));
  }

  #firstOf(folder: string, names: readonly string[]): Found | null {
    for (const name of names) {
      const entry = this.#entry(folder, name);
      if (entry === "file") return { kind: "file", name: folder + name };
      if (entry === "elsewhere") return { kind: "elsewhere" };
    }
    return null;
  }

  #notServed(folder: string, name: string): Found {
    const entry = this.#entry(folder, name);
    if (entry === "elsewhere") return { kind: entry };
    if (entry === "dangling") return { kind: "missing", why: "a symbolic link to nothing" };
    if (entry === "file") return { kind: "missing", why: `${name} is a file, and no folder` };
    const spellings =
      this.#spellings.get(folder) ?? new Map([...this.#listing(folder).keys()].map((n) => [loose(n), n]));
    this.#spellings.set(folder, spellings);
    const like = spellings.get(loose(name)) ?? spellings.get(`${loose(name)}.html`);
    if (like === name) return { kind: "missing", why: "it is neither a file nor a folder" };
    return { kind: "missing", why: like === undefined ? "no such file" : `no such file; it is spelled ${like}` };
  }

  #entry(folder: string, name: string): Entry | null {
    const listed = this.#listing(folder).get(name);
    if (!listed?.isSymbolicLink()) return listed ? kindOf(listed) : null;
    try {
      const real = realpathSync.native(this.#pathOf(folder + name), "buffer");
      return `${real.toString()}${sep}`.startsWith(join(this.#root, sep)) ? kindOf(statSync(real)) : "elsewhere";
    } catch {
      return "dangling";
    }
  }

  #listing(folder: string): Map<string, Dirent> {
    let listing = this.#listings.get(folder);
    if (!listing) {
      const entries = this.#orExplain(folder, (path) => readdirSync(path, { withFileTypes: true }));
      listing = new Map(entries.sort((a, b) => (a.name < b.name ? -1 : 1)).map((entry) => [entry.name, entry]));
      this.#listings.set(folder, listing);
    }
    return listing;
  }

  /** A name that is not UTF-8, as wget leaves them, has lost bytes that only its folder can give back. */
  #pathOf(name: string): string | Buffer {
    if (!name.includes("\ufffd")) return join(this.#root, name);
    return name.split("/").reduce((path, part) => {
      const bytes = readdirSync(path, "buffer").find((each) => each.toString() === part);
      return Buffer.concat([path, Buffer.from(sep), bytes ?? Buffer.from(part)]);
    }, Buffer.from(this.#root));
  }

  #orExplain<Value>(name: string, read: (path: string | Buffer) => Value): Value {
    try {
      return read(this.#pathOf(name));
    } catch (error) {
      throw new CrawliteError(`cannot read ${join(this.#root, name)} (${messageOf(error)})`, { cause: error });
    }
  }
}

const NO_INDEX: Found = { kind: "missing", why: "the folder has no index.html" };

/** A name as a disk that ignores case compares it. */
function loose(name: string): string {
  return name.normalize().toLowerCase();
}

/** To read a pipe or a device might never end. */
function kindOf(entry: Pick<Dirent, "isFile" | "isDirectory">): Entry | null {
  return entry.isFile() ? "file" : entry.isDirectory() ? "folder" : null;
}
