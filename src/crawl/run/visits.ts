import { Browser } from "../../fetch/browser/browser.js";
import type { Clock } from "../../model/clock.js";
import type { Fetcher } from "../../model/fetcher.js";
import type { Store } from "../../store/store.js";
import type { CurrentRules } from "../active-rules.js";
import { PdfExtractor } from "../extract/pdf.js";
import type { ExtractPool } from "../extract/pool.js";
import type { Download, FetchItem, VisitEnd } from "../fetch-item.js";
import type { Frontier } from "../frontier/frontier.js";
import type { Origin } from "../origin.js";
import type { Spools } from "../spool.js";
import type { Stopwatch } from "../stopwatch.js";
import { Access } from "../visit/access/access.js";
import type { Session } from "../visit/access/session.js";
import { Downloader } from "../visit/downloader.js";
import { concludePage } from "../visit/conclude.js";
import { Quarantine } from "../visit/quarantine.js";
import { visit, type VisitParts } from "../visit/visit.js";
import { Steering, type SteeringParts } from "./hooks/steering.js";
import type { MemoryGate } from "./memory-gate.js";

export interface VisitsParts extends Pick<SteeringParts, "hooks"> {
  store: Pick<Store, "pages" | "frontier" | "files">;
  active: CurrentRules;
  clock: Clock;
  stopwatch: Stopwatch;
  fetcher: Fetcher;
  pool: ExtractPool;
  gate: MemoryGate;
  spools: Spools;
  session: Session;
  aside: Frontier["aside"];
  onAnswer: (item: FetchItem, download: Download) => void;
}

/** Owns what the visits of a run use together: the downloader, the browser, the PDF process and the quarantine. */
export class Visits {
  readonly #stopped = new AbortController();
  readonly #downloader: Downloader;
  readonly #browser = new Browser();
  readonly #pdfs: PdfExtractor;
  readonly #quarantine: Quarantine<FetchItem>;
  readonly #gate: MemoryGate;
  readonly #steering: Steering | null;
  readonly #parts: VisitParts;

  constructor(parts: VisitsParts) {
    const { store, active, clock, stopwatch, fetcher, pool, gate, spools, session, aside, hooks, onAnswer } = parts;
    const stopped = this.#stopped.signal;
    const holdsLeases = (): boolean => store.frontier.holdsLeases();
    this.#downloader = new Downloader({
      fetcher,
      active,
      clock,
      stopwatch,
      holdsLeases,
      backlog: () => gate.backlog(),
    });
    this.#pdfs = new PdfExtractor(stopwatch);
    this.#quarantine = new Quarantine(clock, stopwatch);
    this.#gate = gate;
    const steering = hooks.onPage || hooks.follow ? new Steering({ hooks, store, active, stopped }) : null;
    this.#steering = steering;
    this.#parts = {
      active,
      clock,
      stopwatch,
      pool,
      stopped,
      session,
      access: new Access({
        active,
        session,
        stopped,
        pages: store.pages,
        downloader: this.#downloader,
        aside: (item, work) => aside(item, work, stopped),
      }),
      pages: store.pages,
      files: store.files,
      spools,
      downloader: this.#downloader,
      browser: this.#browser,
      pdfs: this.#pdfs,
      quarantine: this.#quarantine,
      onPage: hooks.onPage || null,
      steer: steering ? (page) => steering.page(page) : undefined,
      onAnswer(item, download) {
        onAnswer(item, download);
        return gate.enter(item, download.result.kind === "response" ? download.result.body : null);
      },
    };
  }

  /** The requests in flight. */
  get requests(): number {
    return this.#downloader.size;
  }

  /** Those of them that pages make in the browser. */
  get browserRequests(): number {
    return this.#downloader.withoutTurn;
  }

  /** Whether another visit may start, as far as those under way are concerned. */
  get hasMemory(): boolean {
    const { concurrency, pdf, render } = this.#parts.active.rules.settings;
    // What waits for a slow hook, PDF or browser would all be fetched again after a kill.
    const isSlow = this.#steering !== null || pdf || render.length > 0;
    return this.#gate.mayRequest(isSlow ? Math.min(concurrency, 8) : 128);
  }

  async start(item: FetchItem): Promise<VisitEnd> {
    let end = await visit(item, this.#parts);
    if (this.#steering && "results" in end) {
      const results = await this.#steering.results(item, end.results);
      end = results ? { ...end, results } : { kind: "stopped" };
    }
    if (end.kind === "held") this.#quarantine.hold(item, end.page);
    return end;
  }

  /** What the visit made has been passed on, and no longer counts as being read. */
  ended(item: FetchItem): void {
    this.#gate.leave(item);
  }

  /** Carries on with the pages that can leave the quarantine. */
  release(isSpent: (origin?: Origin) => boolean): { item: FetchItem; end: Promise<VisitEnd> }[] {
    return this.#quarantine.release(isSpent).map(({ ticket: item, page, verdict }) => {
      void this.#gate.enter(item, null);
      return { item, end: concludePage(page, verdict, this.#parts) };
    });
  }

  expireRequests(): void {
    this.#downloader.expire();
  }

  /** Makes the visits under way end as soon as they can, with no result. */
  abandon(): void {
    this.#stopped.abort();
    this.#downloader.close();
    this.#pdfs.close();
    this.#gate.open();
  }

  close(): Promise<void> {
    return this.#browser.close();
  }
}
