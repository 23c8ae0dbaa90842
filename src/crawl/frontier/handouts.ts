import { PassingMap } from "../../model/passing.js";
import { refusalOf } from "../../policy/admission.js";
import type { Download, FetchItem, InTurn, VisitEnd } from "../fetch-item.js";
import { type Result, unreadSitemap } from "../result.js";
import type { Host } from "./hosts.js";
import { HostTurn, InFlight } from "./in-flight.js";
import { goesAlone } from "./next-step.js";
import type { OpenOrigin, OriginParts } from "./open-origin.js";
import type { QueuedItem } from "./origin-queue.js";
import type { Choice } from "./scheduler.js";
import { endItem, endProbe, type Outset } from "./transitions.js";

/** How often a request that waits for its turn outside the scheduler looks whether that has come. */
const LOOK_MS = 50;

/** What the frontier remembers of an item that it has handed out. */
interface Handout {
  origin: OpenOrigin;
  /** Null for robots.txt. */
  queued: QueuedItem | null;
  outset: Outset;
  /** Null once the request has ended. */
  request: { turn: HostTurn; host: Host<OpenOrigin> } | null;
  isHeld: boolean;
}

/** Turns the scheduler's choices into fetch items, and follows each until its visit has ended. */
export class Handouts {
  readonly inFlight = new InFlight();
  readonly #out = new PassingMap<FetchItem, Handout>();

  /** `onFree` is called when a host has become free between one call and the next. */
  constructor(
    private readonly parts: OriginParts,
    private readonly onFree: () => void,
  ) {}

  /** Gives null if the URL was skipped instead. */
  start({ origin, step }: Choice): FetchItem | null {
    if (step.kind === "robots") {
      // Starts the host's time budget now. Otherwise the wait for a long Crawl-delay would not count against it.
      origin.spend(0);
      return this.#request(origin, null);
    }
    const { item } = step;
    origin.queue.take(item);
    const skip = this.#skipOf(origin, item);
    if (skip) {
      origin.write([skip]);
      return null;
    }
    origin.pay(item.claim);
    origin.queue.beginVisit(item.claim);
    return this.#request(origin, item);
  }

  answered(item: FetchItem, download: Download): void {
    const handout = this.#handoutOf(item);
    const { origin, queued, outset } = handout;
    this.#endRequest(handout, download);
    const { result } = download;
    if (result.kind === "response" && !origin.health.isDown) origin.answered();
    if (result.kind === "response" && queued?.claim.role === "page") origin.gavePage();
    // Our own guard has refused it, which says nothing of the origin.
    if (result.kind === "response" || result.code !== "private-address") origin.health.served(outset.at, true);
  }

  finished(item: FetchItem, end: VisitEnd): FetchItem[] {
    const handout = this.#handoutOf(item);
    const { origin, queued, outset } = handout;
    this.#endRequest(handout, "download" in end ? end.download : null);
    if (queued && !handout.isHeld) origin.queue.endVisit(queued.claim);
    handout.isHeld = end.kind === "held";
    if (!handout.isHeld) this.#out.delete(item);
    const finals = queued
      ? endItem(origin, queued, outset, end, this.parts)
      : endProbe(origin, outset, end, this.parts);
    origin.write([]);
    return finals.map(({ item: final, result }) => {
      origin.queue.beginVisit(final.claim);
      const { claim, url, hops, sawMissing } = final;
      const { hostSeeds } = origin;
      const next: FetchItem = { origin, claim, url, hostSeeds, hops, sawMissing, finalResult: result, turn: null };
      this.#out.set(next, { origin, queued: final, outset, request: null, isHeld: false });
      return next;
    });
  }

  /** For each origin that has requests in flight, how long all of them have been silent. */
  silences(): Map<OpenOrigin, number> {
    const silences = new Map<OpenOrigin, number>();
    for (const { origin, request } of this.#out.values()) {
      if (request)
        silences.set(origin, Math.min(request.turn.silentMs, silences.get(origin) ?? Number.POSITIVE_INFINITY));
    }
    return silences;
  }

  /** See `Aside`. The item's own turn ends here, if it has not. */
  async aside<Value>(item: FetchItem, work: (inTurn: InTurn) => Promise<Value>, stopped: AbortSignal): Promise<Value> {
    const handout = this.#handoutOf(item);
    const { origin } = handout;
    origin.hold(1);
    this.#endRequest(handout, null);
    try {
      return await work((download) => this.#inTurn(origin, download, stopped));
    } finally {
      origin.hold(-1);
      this.onFree();
    }
  }

  async #inTurn(origin: OpenOrigin, download: Parameters<InTurn>[0], stopped: AbortSignal): Promise<Download | null> {
    const { clock } = this.parts;
    const { host, limits } = origin;
    for (let waitMs; (waitMs = host.politeness.readyAt(origin.delayMs, limits.perHost) - clock.monotonic()) > 0; ) {
      if (stopped.aborted || origin.retirement) return null;
      await new Promise<void>((wake) => clock.after(Math.min(waitMs, LOOK_MS), wake));
    }
    const turn = new HostTurn(host.politeness, origin.delayMs, clock, () => undefined);
    const ended = await download(turn);
    turn.end(ended, "robots");
    origin.health.askedToWait(ended?.retryAfterMs ?? 0);
    this.#refresh(host);
    return ended;
  }

  #skipOf(origin: OpenOrigin, { claim, url }: QueuedItem): Result | null {
    const { active } = this.parts;
    const isGuarded = active.rules.settings.trapGuard && origin.queue.owesBudget(claim);
    const traps = isGuarded ? origin.memory.traps : null;
    const { robotsRules: robots, memory } = origin;
    const { isPrivate } = origin.robots;
    const refusal = refusalOf(claim, url, { robots, isPrivate, traps, tools: memory.tools, scope: active.rules.scope });
    if (!refusal) return null;
    const { reason } = refusal;
    if (reason === "tool") return claim.role === "page" ? { kind: "tool", claim, family: refusal.family } : null;
    if (reason === "trap") return claim.role === "page" ? { kind: "cut", claim } : null;
    if (claim.role === "sitemap") return unreadSitemap(claim, active.runAt(), reason, claim.source !== "feed");
    if (claim.role === "check") {
      return { kind: "check", claim, status: null, redirectTo: null, failure: { kind: reason, message: reason } };
    }
    return { kind: "skip", claim, reason, robotsRule: reason === "robots" ? refusal.rule : null };
  }

  #request(origin: OpenOrigin, queued: QueuedItem | null): FetchItem {
    const { clock, stopwatch } = this.parts;
    const { host, hostSeeds, delayMs } = origin.target;
    const turn = new HostTurn(host.politeness, delayMs, clock, () => {
      this.#refresh(host);
      this.onFree();
    });
    this.inFlight.add(turn, origin.isResponsive, () => origin.requestStalled(queued === null));
    origin.requestStarted(queued === null || goesAlone(queued));
    const { url, hops } = queued ?? origin.probe;
    const claim = queued?.claim ?? { role: "robots" as const };
    const sawMissing = queued?.sawMissing ?? false;
    const item: FetchItem = { origin, claim, url, hostSeeds, hops, sawMissing, finalResult: null, turn };
    const outset = { at: stopwatch.read(), outages: origin.health.outages, suspects: origin.queue.suspects };
    this.#out.set(item, { origin, queued, outset, request: { turn, host }, isHeld: false });
    return item;
  }

  #endRequest(handout: Handout, download: Download | null): void {
    const { origin, queued, request } = handout;
    if (!request) return;
    handout.request = null;
    if (queued && queued.claim.role !== "sitemap" && download && !download.interrupted && !origin.health.isDown) {
      request.host.pace.add({
        isPage: queued.claim.role === "page" && queued.notBefore === 0,
        isAnswered: download.result.kind === "response",
        tookMs: this.parts.clock.monotonic() - request.turn.startedAt,
        delayMs: origin.delayMs,
        slowedMs: request.host.politeness.slowedMs,
        slowedBy: request.host.politeness.slowedBy,
        perHost: origin.limits.perHost,
      });
    }
    request.turn.end(download, !queued ? "robots" : queued.tries.charged > 0 ? "retry" : "first");
    origin.health.askedToWait(download?.retryAfterMs ?? 0);
    origin.requestEnded(queued === null, this.inFlight.remove(request.turn, download));
    this.#refresh(request.host);
  }

  #refresh(host: Host<OpenOrigin>): void {
    for (const origin of host.users) this.parts.onChange(origin);
  }

  #handoutOf(item: FetchItem): Handout {
    const handout = this.#out.get(item);
    if (!handout) throw new Error(`${item.url} was not handed out by this frontier`);
    return handout;
  }
}
