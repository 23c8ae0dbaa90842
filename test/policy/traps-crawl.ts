import type { Family } from "../../src/model/origin.js";
import { parsePage } from "../../src/parse/html/page.js";
import { TrapGuard } from "../../src/policy/traps/guard.js";
import { readMarks } from "../../src/policy/traps/marks.js";

export const ORIGIN = "http://site.test";

/** Gives the HTML at a path and query: null for a 404, and "blocked" for a URL that is never fetched. */
export type Site = (target: string) => string | null;

export interface Manner {
  order: "bfs" | "dfs";
  /** Visits to a commit. Links are queued, and credited, only then. */
  group: number;
  /** Visits to a run, after which the guard is made anew from what it stored. */
  runPages: number;
}

export const MANNERS: Manner[] = [
  { order: "bfs", group: 1, runPages: Infinity },
  { order: "bfs", group: 256, runPages: Infinity },
  { order: "bfs", group: 5, runPages: 20 },
  { order: "dfs", group: 1, runPages: Infinity },
  { order: "dfs", group: 4, runPages: 20 },
];

interface Entry {
  url: string;
  depth: number;
  doubtful: boolean;
}

/** A crawl's loop as far as the guard sees it, with no network and no database. */
export class SimulatedCrawl {
  readonly fetched: string[] = [];
  readonly cut = new Set<string>();
  readonly stored = new Map<string, Family>();
  readonly #site: Site;
  readonly #manner: Manner;
  readonly #known = new Map<string, Entry>();
  readonly #levels = new Map<number, Entry[]>();
  #guard = new TrapGuard([]);

  constructor(site: Site, manner: Manner) {
    this.#site = site;
    this.#manner = manner;
  }

  /** Crawls to the end, or until `limit` pages have been fetched. */
  run(start: string, limit: number): this {
    this.#sight(ORIGIN + start, 0, false);
    for (let stopAt = this.#manner.runPages; this.#levels.size > 0 && this.fetched.length < limit; ) {
      this.#commit(this.#claim().flatMap((entry) => this.#visit(entry)));
      if (this.fetched.length < stopAt) continue;
      stopAt += this.#manner.runPages;
      this.#guard = new TrapGuard(structuredClone([...this.stored.values()]));
    }
    return this;
  }

  #claim(): Entry[] {
    const entries: Entry[] = [];
    while (entries.length < this.#manner.group && this.#levels.size > 0) {
      const depth = (this.#manner.order === "bfs" ? Math.min : Math.max)(...this.#levels.keys());
      const level = this.#levels.get(depth) ?? [];
      entries.push(...level.splice(0, this.#manner.group - entries.length));
      if (level.length === 0) this.#levels.delete(depth);
    }
    return entries;
  }

  #visit({ url, depth, doubtful }: Entry): { url: string; depth: number; dry: boolean; links: string[] }[] {
    const target = url.slice(ORIGIN.length);
    if (doubtful && this.#guard.cuts(url, depth)) {
      this.cut.add(target);
      return [];
    }
    const html = this.#site(target);
    if (html === "blocked") return [];
    this.fetched.push(target);
    const headers = { "content-type": "text/html; charset=utf-8" };
    const page = html === null ? null : parsePage({ url, headers, agent: "crawlite", bytes: Buffer.from(html) });
    const dry = this.#guard.judge(url, depth, page && readMarks(url, page));
    return [{ url, depth, dry, links: page?.links.filter((link) => link.startsWith(`${ORIGIN}/`)) ?? [] }];
  }

  #commit(visits: { url: string; depth: number; dry: boolean; links: string[] }[]): void {
    for (const row of this.#guard.takeChanges()) {
      if (row.dry + row.numbered === 0) this.stored.delete(row.shape);
      else this.stored.set(row.shape, row);
    }
    for (const { url, depth, dry, links } of visits) {
      const fresh = links.filter((link) => this.#sight(link, depth + 1, dry));
      if (dry) this.#guard.credit(url, fresh);
    }
  }

  /** Gives whether the URL is new. */
  #sight(url: string, depth: number, doubtful: boolean): boolean {
    const known = this.#known.get(url);
    if (known) known.doubtful &&= doubtful;
    if (known && (doubtful || !this.cut.delete(url.slice(ORIGIN.length)))) return false;
    const entry = known ?? { url, depth, doubtful };
    this.#known.set(url, entry);
    const level = this.#levels.get(entry.depth);
    if (level) level.push(entry);
    else this.#levels.set(entry.depth, [entry]);
    return !known;
  }
}
