import { CookieJar } from "../../fetch/cookies.js";
import { domainOf } from "../../parse/domain.js";
import type { FileCookie } from "../../parse/http/cookie-file.js";
import { HOUR, SECOND } from "../../parse/units.js";
import { SiteMemory } from "../../policy/site-memory.js";
import { type ClusterState, type Lease, type Release, URGENT_AT } from "../../store/frontier.js";
import type { Store } from "../../store/store.js";
import type { Leaving } from "./network-monitor.js";
import { OpenOrigin, type OriginParts, type Retirement } from "./open-origin.js";

/** So many origins are always open, if there are that many; more are opened while there are requests to spare. */
const FEWEST_OPEN = 64;
const MOST_OPEN = 4096;
/** After so many pages an origin makes way for those that wait outside. */
const PAGES_PER_LEASE = 32;

/** How long a watch stays away from an origin that had no more work, from one that did not answer, and from a wall. */
const WATCH_REST_MS = SECOND / 4;
const WATCH_RETRY_MS = 15 * SECOND;
const WATCH_WALL_MS = HOUR;

export interface LeaseParts {
  store: Pick<Store, "frontier" | "sweep">;
  /** Gives a priority to each origin that has work and has none yet. */
  rankOrigins(): Promise<void>;
  /** The cookies of the user's sign-in. */
  cookiesFor(domain: string): readonly FileCookie[];
  /** The latest instant at which a run that was killed may have sent a request. */
  unrecordedAt: number | null;
}

/** The origins that a run holds: a window on the best that have work, so that memory does not grow with their number. */
export class Leases {
  readonly #open = new Map<number, OpenOrigin>();
  /** The origins of one domain share their cookies. */
  readonly #jars = new Map<string, { jar: CookieJar; users: number }>();
  #mayLease = true;
  /** Origins outside the window have gained work since the last lease, and may outrank those in it. */
  #newcomers = true;
  /** Origins outside the window may have urgent pages, for which they are let in though it is full. */
  #mayBeUrgent = false;
  /**
   * Origins that were retired but still open at `offerAgain`. They can be leased again as soon as they are released.
   */
  readonly #reprieved = new WeakSet<OpenOrigin>();
  /**
   * The latest time at which this run released origins. If the clock is set back, their work must not seem to be in the
   * future.
   */
  #releasedAt = 0;

  constructor(
    private readonly parts: LeaseParts,
    private readonly shared: OriginParts,
  ) {}

  get open(): ReadonlyMap<number, OpenOrigin> {
    return this.#open;
  }

  /** The store may have origins with work that are not open. */
  get mayLease(): boolean {
    return this.#mayLease;
  }

  /** The window is full, and such origins may wait for a place in it. */
  get isCrowded(): boolean {
    return this.#mayLease && this.#open.size >= FEWEST_OPEN;
  }

  get lowestPriority(): number {
    let lowest = Number.MAX_SAFE_INTEGER;
    for (const { priority } of this.#open.values()) lowest = Math.min(lowest, priority);
    return lowest;
  }

  lookAgain(): void {
    this.#mayLease = this.#newcomers = true;
  }

  /** Call this after the store's `endRests`, which lets this run lease the origins that it had left. */
  offerAgain(): void {
    for (const origin of this.#open.values()) if (origin.retirement) this.#reprieved.add(origin);
    this.#mayBeUrgent = true;
    this.lookAgain();
  }

  /**
   * Opens more origins, or gives null if there was no reason to ask the store. `hungry` means that there is room for
   * more requests.
   */
  async lease(hungry: boolean): Promise<OpenOrigin[] | null> {
    const hasRoom = this.#hasRoom(hungry);
    if (!this.#mayLease || !(this.#newcomers || hasRoom)) return null;
    if (this.#newcomers) await this.parts.rankOrigins();
    const { frontier } = this.parts.store;
    const { runId } = this.shared.active;
    const leases = await frontier.lease(runId, this.#now(), FEWEST_OPEN, hasRoom ? null : this.lowestPriority);
    this.#newcomers = !hasRoom && leases.length === FEWEST_OPEN && this.#open.size < MOST_OPEN;
    if (hasRoom) this.#mayLease = leases.length === FEWEST_OPEN;
    if (this.#mayBeUrgent && this.#mayLease) {
      const most = Math.max(FEWEST_OPEN, MOST_OPEN - this.#open.size);
      leases.push(...(await frontier.lease(runId, URGENT_AT, most, Number.MIN_SAFE_INTEGER)));
    }
    this.#mayBeUrgent = false;
    const opened: OpenOrigin[] = [];
    for (const lease of leases) opened.push(await this.#openOrigin(lease));
    return opened;
  }

  /**
   * Picks the origins that should close so that others can open: those of the lowest priority that have had their share
   * of pages and need new claims.
   */
  dueToMakeWay(origins: readonly OpenOrigin[], hungry: boolean): OpenOrigin[] {
    if (!this.#mayLease || this.#hasRoom(hungry)) return [];
    const served = origins.filter(
      ({ needsClaims, pagesStarted, queue }) =>
        needsClaims && pagesStarted >= PAGES_PER_LEASE && queue.supply !== "better",
    );
    const lowest = served.length > 0 ? this.lowestPriority : null;
    return served.filter(({ priority }) => priority === lowest);
  }

  /**
   * Picks hosts to give to other workers, the last opened first. Hosts that are leaving already count towards
   * `surplus`.
   */
  hostsToShed(surplus: number): Set<OpenOrigin["host"]> {
    const origins = [...this.#open.values()];
    const staying = new Set(origins.filter(({ isLeaving }) => !isLeaving).map(({ host }) => host));
    const leaving = new Set(origins.map(({ host }) => host)).size - staying.size;
    return new Set([...staying].reverse().slice(0, Math.max(0, surplus - leaving)));
  }

  /**
   * `requeue` has lifted these hosts' pauses in the store. This lifts them in memory, and in the store again, because a
   * commit may have written them back since.
   */
  async liftPauses(names: readonly string[]): Promise<void> {
    const { hosts, clock } = this.shared;
    const lifted = names.filter((name) => hosts.find(name)?.politeness.lift(clock.monotonic()));
    if (lifted.length > 0) await this.parts.store.frontier.liftPauses(lifted);
  }

  /** The network is up at last, so earlier silences count against no origin. Says whether there were any. */
  async forgive(): Promise<boolean> {
    const { network, active } = this.shared;
    if (!network.forgive()) return false;
    for (const origin of this.#open.values()) origin.forgive();
    await this.parts.store.frontier.forgive(active.runId);
    return true;
  }

  clusterState(): Promise<ClusterState> {
    return this.parts.store.frontier.clusterState(this.shared.active.runId, this.#now());
  }

  /** All that these origins did must have been committed. */
  async release(origins: readonly OpenOrigin[]): Promise<void> {
    const { active, hosts, network } = this.shared;
    const { watch } = active.rules.settings;
    for (const origin of origins) {
      const { retirement, domain } = origin;
      this.#open.delete(origin.id);
      origin.probe.cancel();
      hosts.leave(origin.host, origin);
      const cookies = this.#jars.get(domain);
      if (cookies && --cookies.users === 0) this.#jars.delete(domain);
      const { failure, hostPause } = origin.health;
      network.released(origin, failure);
      // A watch leaves no origin for good.
      const isReprieved = this.#reprieved.has(origin);
      const reason = failure ?? hostPause;
      if (reason && isUnreached(retirement) && !watch && !isReprieved) network.retired(origin, reason, retirement);
      if (failure?.kind === "blocked") network.blocked(origin, failure);
      if (isReprieved || (origin.isLeaving && !retirement)) this.lookAgain();
    }
    const timetable = active.timetable();
    this.#releasedAt = Math.max(this.#releasedAt, timetable.now);
    const releases = origins.map((origin) => ({
      ...releaseOf(origin, watch ? timetable.now : null),
      ...(this.#reprieved.has(origin) && { rest: null }),
    }));
    await this.parts.store.frontier.release(active.runId, releases, timetable);
  }

  async #openOrigin(lease: Lease): Promise<OpenOrigin> {
    const { store, unrecordedAt } = this.parts;
    const { active, clock } = this.shared;
    const domain = domainOf(lease.host);
    const { robots, cookies, families, notes } = await store.frontier.state(lease.originId, domain);
    const hostSeeds = (await active.rules.ofHosts([lease.host]))(lease.host);
    const memory = new SiteMemory(notes, families);
    const origin = new OpenOrigin(lease, hostSeeds, this.#jarFor(domain, cookies), memory, this.shared);
    this.#open.set(origin.id, origin);

    // While another origin of the host is open, what is in memory is newer than what is stored.
    const { host } = origin;
    if (![...host.users].some((other) => other !== origin && other.host === host)) {
      const killedAt = lease.politeness || robots ? unrecordedAt : null;
      const usedAt = lease.idleMs === null ? killedAt : clock.now() - lease.idleMs;
      host.politeness.restore(lease.politeness, usedAt, clock.now(), clock.monotonic());
    }
    if (robots) origin.adoptRobots(robots, false);
    if (robots && origin.needsRobots && (await store.sweep.blocked(origin.id, 0, 1)).length > 0) origin.probe.want();
    origin.retireIfAskedTooLong();
    return origin;
  }

  #jarFor(domain: string, stored: string | null): CookieJar {
    const entry = this.#jars.get(domain) ?? {
      jar: new CookieJar(stored, this.parts.cookiesFor(domain), () => this.shared.clock.now()),
      users: 0,
    };
    this.#jars.set(domain, entry);
    entry.users++;
    return entry.jar;
  }

  #now(): number {
    return Math.max(this.#releasedAt, this.shared.active.timetable().now);
  }

  #hasRoom(hungry: boolean): boolean {
    return this.#open.size < (hungry ? MOST_OPEN : FEWEST_OPEN);
  }
}

function isUnreached(retirement: Retirement | null): retirement is Leaving {
  return retirement !== null && retirement !== "walled" && retirement !== "max-pages" && retirement !== "max-time";
}

/** `watchedAt` is the time, if the run is a watch, which comes back to every origin that has budget left. */
function releaseOf(origin: OpenOrigin, watchedAt: number | null): Release {
  const { id, health, retirement, isLeaving } = origin;
  let rest: Release["rest"] = retirement ? Number.POSITIVE_INFINITY : isLeaving ? null : "until-woken";
  if (watchedAt !== null && !isLeaving) rest = watchedAt + WATCH_REST_MS;
  if (watchedAt !== null && isUnreached(retirement)) rest = watchedAt + WATCH_RETRY_MS;
  if (watchedAt !== null && retirement === "walled") rest = watchedAt + WATCH_WALL_MS;
  // An origin that hung goes to the back of the line. Otherwise it would hold up the same origins in every run.
  const keepsPlace = origin.pagesStarted === 0 && !health.failure && !origin.hasStalled;
  return { originId: id, answered: health.hasAnswered, failure: health.failure, rest, keepsPlace };
}
