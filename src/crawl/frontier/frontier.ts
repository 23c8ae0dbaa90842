import type { StopReason } from "../../model/run.js";
import { roomFor } from "../../policy/concurrency.js";
import type { Committed } from "../../store/batch.js";
import type { ClusterState } from "../../store/frontier.js";
import type { Download, FetchItem, VisitEnd } from "../fetch-item.js";
import type { Origin } from "../origin.js";
import type { Entry, Result } from "../result.js";
import { Handouts } from "./handouts.js";
import { Hosts } from "./hosts.js";
import { type LeaseParts, Leases } from "./leases.js";
import type { OpenOrigin, OriginParts } from "./open-origin.js";
import { changesOf, type OriginChanges } from "./origin-changes.js";
import { PageReserve } from "./page-reserve.js";
import { needsRefill, refill, type RefillParts } from "./refill.js";
import { FULL, Scheduler, type Standstill } from "./scheduler.js";
import { Standing } from "./standing/standing.js";

export interface FrontierParts
  extends LeaseParts,
    Pick<RefillParts, "reconsider">,
    Omit<OriginParts, "hosts" | "onChange" | "write"> {
  /** Takes the results that the frontier makes itself, such as skips. With none, it says that a commit is needed. */
  write(origin: Origin, results: readonly Result[]): void;
  /** False while so much is waiting to be read or stored that nothing more may start. */
  hasMemory(): boolean;
  /** Called when `next` may have more to give, though no method was called. */
  onFree(): void;
}

/**
 * Decides what is fetched next, and owns the state that this depends on: the open origins, their queues, their health
 * and their hosts' politeness. An item passes through `next`, `answered` and `finished`, which never wait, and its
 * result through `committed`. The async methods use the store, and the engine calls them one at a time.
 */
export class Frontier {
  readonly standing: Standing;
  readonly #leases: Leases;
  readonly #scheduler: Scheduler;
  readonly #handouts: Handouts;
  readonly #reserve: PageReserve;
  /** Origins that have changed, and may need a refill or be finished. */
  readonly #toReview = new Set<OpenOrigin>();
  /** Origins whose politeness, cookies, robots.txt or memory may differ from what is stored. */
  readonly #unsaved = new Set<OpenOrigin>();
  #standstill = FULL;
  #releases = 0;
  #spentHostBudget: StopReason | null = null;

  constructor(private readonly parts: FrontierParts) {
    const shared: OriginParts = {
      ...parts,
      hosts: new Hosts(),
      onChange: (origin) => this.#changed(origin),
      write: (origin, results) => {
        this.#unsaved.add(origin);
        this.#changed(origin);
        parts.write(origin, results);
      },
    };
    this.#leases = new Leases(parts, shared);
    this.#reserve = new PageReserve(parts);
    this.#scheduler = new Scheduler(parts, this.#reserve);
    this.#handouts = new Handouts(shared, () => parts.onFree());
    this.standing = new Standing(this.#leases, this.#handouts, shared);
  }

  /** The best request that may start now. `otherRequests` are in flight without a turn, for pages in the browser. */
  next(otherRequests = 0): FetchItem | null {
    const { responsive, unproven, stalled } = this.#handouts.inFlight.load;
    const load = { responsive: responsive + otherRequests, unproven, stalled };
    const room = roomFor(load, this.#scheduler.responsiveOrigins, this.parts.active.rules.settings);
    this.#standstill = FULL;
    if (room === "none" || !this.parts.store.frontier.holdsLeases()) return null;
    while (this.parts.hasMemory()) {
      const choice = this.#scheduler.choose(room);
      if (!("origin" in choice)) {
        this.#standstill = choice;
        break;
      }
      const item = this.#handouts.start(choice);
      if (!item) continue;
      this.#scheduler.tookTurn(choice.origin);
      return item;
    }
    return null;
  }

  /** The item's request has an answer that needs no retry. Its host is free for another request while that is read. */
  answered(item: FetchItem, download: Download): void {
    this.#handouts.answered(item, download);
  }

  /** Gives the items whose failures are now final. They are to be visited at once, which takes no request. */
  finished(item: FetchItem, end: VisitEnd): FetchItem[] {
    return this.#handouts.finished(item, end);
  }

  aside<Value>(...call: Parameters<typeof Handouts.prototype.aside<Value>>): Promise<Value> {
    return this.#handouts.aside(...call);
  }

  /** Called several times a second, to notice requests that have stalled. */
  listen(ms: number): void {
    this.#handouts.inFlight.listen(ms);
  }

  takeChanges(): OriginChanges {
    const changes = changesOf(this.#unsaved, this.parts.clock);
    this.#unsaved.clear();
    return changes;
  }

  /** These results are stored. `woken` has the origins that they gave work to, and whether any of it leads. */
  async committed(entries: readonly Entry[], woken: Committed["woken"]): Promise<void> {
    const { open } = this.#leases;
    const affected = new Set<OpenOrigin>();
    for (const [id, leads] of woken) {
      const origin = open.get(id);
      if (!origin) this.#leases.lookAgain();
      else affected.add(origin);
      // Depth first, new pages go before all others.
      origin?.queue.wake(leads || this.parts.active.rules.settings.order === "dfs");
    }
    for (const entry of entries) {
      const origin = open.get(entry.origin.id);
      origin?.queue.committed(entry.result);
      if (origin) affected.add(origin);
    }
    for (const origin of affected) {
      // The commit itself has taught it something, such as which of its pages lead to new URLs.
      if (origin.memory.hasChanges) origin.write([]);
      this.#changed(origin);
    }
    await this.#reserve.count(affected, this.#leases);
  }

  /** Releases the origins that are finished, opens others, and claims their URLs. Says whether there was any to do. */
  async replenish(): Promise<boolean> {
    const { hungry } = this.#standstill;
    const finished = this.#finished().filter((origin) => !this.#unsaved.has(origin));
    if (finished.length > 0) await this.#release(finished);

    const opened = await this.#leases.lease(hungry);
    // All at once, so that no request starts before those that outrank it are in sight.
    for (const origin of opened ?? []) this.#scheduler.add(origin);
    for (const origin of opened ?? []) this.#toReview.add(origin);
    if (opened) await this.#reserve.count(this.#leases.open.values(), this.#leases);

    const needy = [...this.#toReview].filter(needsRefill);
    for (const origin of this.#leases.dueToMakeWay(needy, hungry)) origin.makeWay();
    for (const origin of needy) {
      await refill(origin, this.parts);
      this.#changed(origin);
    }
    return finished.length > 0 || opened !== null || needy.length > 0;
  }

  /**
   * When many origins fall silent, probes one that did answer, to learn whether the network is up. Once the network is
   * back, retries the retired origins.
   */
  async watchNetwork(): Promise<void> {
    const { network, online } = this.parts;
    if (online.takeArrival() && (await this.#leases.forgive())) await this.retryRetired();
    const witness = this.#leases.open.get(network.witnessId ?? -1);
    if (witness && !witness.isLeaving && network.takeSuspicion()) {
      witness.probe.want();
      this.#changed(witness);
    }
    if (network.takeRecovery()) await this.retryRetired();
  }

  /** Offers this run every origin that it had set aside. */
  async retryRetired(): Promise<void> {
    await this.parts.store.frontier.endRests(this.parts.active.runId);
    this.parts.network.forgetRetired();
    this.#leases.offerAgain();
  }

  liftPauses(hosts: readonly string[]): Promise<void> {
    return this.#leases.liftPauses(hosts);
  }

  /** The store may have gained work from outside. */
  lookAgain(): void {
    this.#leases.lookAgain();
  }

  /** Makes the open origins follow new rules. With `makeWay` they are also released, as their priority may differ. */
  async followRules(makeWay: boolean): Promise<void> {
    const origins = [...this.#leases.open.values()];
    const hostSeedsOf = await this.parts.active.rules.ofHosts(origins.map(({ host }) => host.name));
    for (const origin of origins) {
      origin.followRules(hostSeedsOf(origin.host.name));
      if (makeWay) origin.makeWay();
    }
    this.lookAgain();
  }

  clusterState(): Promise<ClusterState> {
    return this.#leases.clusterState();
  }

  /** Looks for work that other workers have found, and starts to release `surplus` hosts for them. */
  share(surplus: number): void {
    this.lookAgain();
    const shed = this.#leases.hostsToShed(surplus);
    for (const origin of this.#leases.open.values()) {
      origin.queue.lookAgain();
      if (shed.has(origin.host)) origin.makeWay();
      this.#changed(origin);
    }
  }

  /** The run is ending. What its origins need for the next goes into one more commit. */
  interrupt(): void {
    for (const origin of this.#leases.open.values()) if (!origin.isFinished) origin.interrupt();
  }

  /** Gives back every lease. All results must have been committed. */
  close(): Promise<void> {
    return this.#release([...this.#leases.open.values()]);
  }

  /** Why `next` last gave nothing. */
  get standstill(): Standstill {
    return this.#standstill;
  }

  /** Some origin could go on, or be released, once what is waiting has been committed. */
  get wantsCommit(): boolean {
    return this.#standstill.wantsCommit || this.#finished().length > 0;
  }

  get isOpen(): boolean {
    return this.#leases.open.size > 0;
  }

  /** It holds no origin, and knows of none in the store that has work. */
  get isEmpty(): boolean {
    return !this.isOpen && !this.#leases.mayLease;
  }

  /** `--max-pages` is spent while pages still wait, and every visit that it paid for has ended. */
  get isOverBudget(): boolean {
    return this.#standstill.overBudget && ![...this.#leases.open.values()].some(({ isBusy }) => isBusy);
  }

  /** Rises whenever origins are released. */
  get releases(): number {
    return this.#releases;
  }

  /** The limit for one host that last retired an origin. */
  get spentHostBudget(): StopReason | null {
    return this.#spentHostBudget;
  }

  /** Whether that origin, or else every origin, will start nothing more. */
  isSpent(origin?: Origin): boolean {
    if (origin) return this.#leases.open.get(origin.id)?.isSpent ?? true;
    for (const { isSpent } of this.#leases.open.values()) if (!isSpent) return false;
    return true;
  }

  #changed(origin: OpenOrigin): void {
    this.#scheduler.refresh(origin);
    this.#toReview.add(origin);
  }

  /** The witness stays open while other origins have work, so that it can be asked if the network is up. */
  #finished(): OpenOrigin[] {
    const finished: OpenOrigin[] = [];
    for (const origin of this.#toReview) {
      if (origin.isFinished) finished.push(origin);
      else if (!needsRefill(origin)) this.#toReview.delete(origin);
    }
    const othersRemain = finished.length < this.#leases.open.size || this.#leases.mayLease;
    // A watch has to let go of an origin to learn when it is next due.
    if (!othersRemain || this.parts.active.rules.settings.watch) return finished;
    return finished.filter(({ id, isLeaving }) => id !== this.parts.network.witnessId || isLeaving);
  }

  async #release(origins: readonly OpenOrigin[]): Promise<void> {
    for (const origin of origins) {
      this.#scheduler.remove(origin);
      this.#reserve.remove(origin);
      this.#toReview.delete(origin);
      const { retirement } = origin;
      if (retirement === "max-pages" || retirement === "max-time") this.#spentHostBudget = retirement;
    }
    await this.#leases.release(origins);
    this.#releases++;
  }
}
