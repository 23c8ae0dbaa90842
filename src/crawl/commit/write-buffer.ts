import type { Failure } from "../../model/failure.js";
import type { Body, Content } from "../../model/page.js";
import type { CheckClaim, FoundSitemap, PageClaim, Placement, SitemapRead } from "../../model/work.js";
import type { SitemapEntry } from "../../parse/sitemaps/sitemap.js";
import type { VisitPlan } from "../../policy/visit.js";
import type { Extracted } from "../extract/extract.js";
import type { Task } from "../frontier/fetch-item.js";
import type { Lane } from "../frontier/origin-queue.js";
import { Packer } from "./packer.js";

/** Something that has happened and has yet to be committed. */
export type Result =
  | {
      kind: "visit";
      claim: PageClaim;
      status: number | null;
      plan: VisitPlan;
      extracted: Extracted | null;
      dry: boolean;
      /** Another page was served in its place. */
      isPlaceholder: boolean;
    }
  | { kind: "links"; claim: PageClaim; links: string[] }
  | { kind: "sitemap"; read: SitemapRead | null; entries: SitemapEntry[]; named: FoundSitemap[] }
  | { kind: "check"; claim: CheckClaim; status: number | null; redirectTo: string | null; failure: Failure | null }
  | { kind: "skip"; placement: Placement }
  | { kind: "cut"; id: number };

export interface Entry {
  lane: Lane;
  /** The task that it ends, if any. */
  task: Task | null;
  result: Result;
}

/** With the time that a commit takes, this keeps the promise that a kill repeats only the last half second. */
const LONGEST_WAIT_MS = 200;
const MOST_ENTRIES = 512;
const MOST_BYTES = 32 * 1024 * 1024;
/** About what a URL costs in memory on its way to the store. */
const BYTES_PER_URL = 300;

/** Results on their way to the store, which go in groups because a transaction for each would cost more than the crawl. */
export class Pending {
  #entries: Entry[] = [];
  /** Lanes whose pace, cookies or families may have changed. */
  #touched = new Set<Lane>();
  #chores: (() => Promise<void>)[] = [];
  #bytes = 0;
  #since: number | null = null;
  /** Responses that are being read or handed to `onPage`, and their bytes. */
  #unread = 0;
  #unreadBytes = 0;

  readonly #packer: Packer;

  constructor(private readonly monotonic: () => number) {
    this.#packer = new Packer(monotonic);
  }

  /** When the next commit is due, by the monotonic clock. */
  get dueAt(): number {
    if (this.#since === null) return Number.POSITIVE_INFINITY;
    const isFull = this.#entries.length >= MOST_ENTRIES || this.#bytes >= MOST_BYTES;
    return isFull || this.#chores.length > 0 ? Number.NEGATIVE_INFINITY : this.#since + LONGEST_WAIT_MS;
  }

  get isEmpty(): boolean {
    return this.#since === null;
  }

  get unread(): number {
    return this.#unread;
  }

  /** No request may start until some of what is held has been stored. */
  isCrowded(mostUnread: number): boolean {
    return (
      this.#unread >= mostUnread ||
      this.#entries.length >= 2 * MOST_ENTRIES ||
      this.#bytes + this.#unreadBytes >= 2 * MOST_BYTES
    );
  }

  hasResultsOf(lane: Lane): boolean {
    return lane.uncommitted > 0 && this.#entries.some((entry) => entry.lane === lane);
  }

  touch(lane: Lane): void {
    this.#touched.add(lane);
    this.#since ??= this.monotonic();
  }

  add(lane: Lane, task: Task | null, result: Result): void {
    this.#entries.push({ lane, task, result });
    this.#bytes += bytesOf(result);
    lane.uncommitted++;
    if (isOfSource(result)) lane.sourcesOut++;
    this.touch(lane);
  }

  /** Gives `content` its body by the time that it is taken. Its result must be added before anything is awaited. */
  pack(content: Content, body: Body): void {
    this.#bytes += body.bytes.length;
    this.#packer.add(content, body);
  }

  /** Holds a lane open, and counts `bytes` as held, while a response is turned into a result. */
  async whileReading(lane: Lane, bytes: number, read: () => Promise<void>): Promise<void> {
    lane.uncommitted++;
    this.#unread++;
    this.#unreadBytes += bytes;
    try {
      await read();
    } finally {
      lane.uncommitted--;
      this.#unread--;
      this.#unreadBytes -= bytes;
    }
  }

  /** Runs `chore` after all that is pending has been committed, and before anything more is claimed. */
  afterCommit(lane: Lane, chore: () => Promise<void>): void {
    lane.uncommitted++;
    this.#chores.push(() => chore().finally(() => lane.uncommitted--));
    this.touch(lane);
  }

  async take(): Promise<{ entries: Entry[]; touched: Set<Lane>; chores: (() => Promise<void>)[] }> {
    const taken = { entries: this.#entries, touched: this.#touched, chores: this.#chores };
    this.#entries = [];
    this.#touched = new Set();
    this.#chores = [];
    this.#bytes = 0;
    this.#since = null;
    await this.#packer.finish();
    return taken;
  }
}

export function isOfSource(result: Result): boolean {
  return (
    result.kind === "sitemap" || result.kind === "links" || (result.kind === "visit" && result.claim.seedId !== null)
  );
}

function bytesOf(result: Result): number {
  if (result.kind === "sitemap") return (result.entries.length + result.named.length) * BYTES_PER_URL;
  if (result.kind !== "visit" || !result.extracted) return 0;
  return (result.extracted.links.length + result.extracted.assets.length) * BYTES_PER_URL;
}
