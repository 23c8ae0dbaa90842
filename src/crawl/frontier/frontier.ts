import { rankOrigins } from "../../admin/rescope.js";
import { CookieJar } from "../../fetch/cookies.js";
import { domainOf } from "../../parse/domain.js";
import type { FileCookie } from "../../parse/http/cookie-file.js";
import { SECOND } from "../../parse/units.js";
import { readSiteNotes } from "../../policy/change/notes.js";
import { hostSettings } from "../../policy/host-rules.js";
import { Politeness } from "../../policy/politeness.js";
import { TrapGuard } from "../../policy/traps/guard.js";
import type { ClusterState, Lease, Release } from "../../store/frontier.js";
import type { Context } from "../run/context.js";
import { adoptRobots, needsRobots } from "../visit/robots.js";
import { Lane } from "./origin-queue.js";
import { refill } from "./refill.js";
import { leaveIfAskedTooLong } from "./retire.js";
import { Shared } from "./shared.js";

/** So many origins are always open, if there are that many; more are opened while there are requests to spare. */
const FEWEST_LANES = 64;
const MOST_LANES = 4096;
/** After so many pages a lane makes way for origins that wait outside. */
const PAGES_PER_TURN = 32;

/** How long a watch stays away from an origin that had no more work, and from one that did not answer. */
const WATCH_REST_MS = SECOND / 4;
const WATCH_RETRY_MS = 15 * SECOND;

export interface LaneSources {
  cookiesByDomain: ReadonlyMap<string, readonly FileCookie[]>;
  /** The latest instant at which a run that was killed may have sent a request. */
  unrecordedAt: number | null;
}

/** The origins that a run holds: a window on the best that have work, so that memory does not grow with their number. */
export class Lanes {
  readonly open = new Map<number, Lane>();
  /** The store may have origins with work that are not open. */
  mayLease = true;
  /** Rises whenever lanes are given back. */
  releases = 0;
  /** Origins outside the window have gained work since the last lease, and may outrank those in it. */
  #newcomers = true;
  /** The latest date on work that this run put aside, which must not seem to lie ahead if the clock is set back. */
  #releasedAt = 0;
  readonly #politenessByHost = new Shared<number, Politeness>();
  readonly #jars = new Shared<string, CookieJar>();

  constructor(
    private readonly context: Context,
    private readonly sources: LaneSources,
  ) {}

  lookAgain(): void {
    this.mayLease = true;
    this.#newcomers = true;
  }

  /** Whether `lease` has anything to try. `hungry` means that a request could start if some lane had one. */
  wantsLease(hungry: boolean): boolean {
    return this.mayLease && (this.#newcomers || this.#hasRoom(hungry));
  }

  async lease(hungry: boolean): Promise<void> {
    const { store, runId, rules } = this.context;
    if (this.#newcomers) await rankOrigins(store, rules);
    const hasRoom = this.#hasRoom(hungry);
    const above = hasRoom ? null : this.#lowestPriority();
    const leases = await store.frontier.lease(runId, this.#now(), FEWEST_LANES, above);
    this.#newcomers = !hasRoom && leases.length === FEWEST_LANES && this.open.size < MOST_LANES;
    if (hasRoom) this.mayLease = leases.length === FEWEST_LANES;
    const opened: Lane[] = [];
    for (const lease of leases) opened.push(await this.#openLane(lease));
    // All at once, so that no request starts before those that outrank it are in sight.
    for (const lane of opened) this.open.set(lane.id, lane);
    await this.recount(this.open.values());
  }

  clusterState(): Promise<ClusterState> {
    return this.context.store.frontier.clusterState(this.context.runId, this.#now());
  }

  /** Looks for the work that other workers have found, and makes way on `surplus` hosts, the last to be opened. */
  share(surplus: number): void {
    this.lookAgain();
    const lanes = [...this.open.values()];
    const staying = new Set(lanes.filter((lane) => lane.leaving === null).map(({ hostId }) => hostId));
    const leaving = new Set(lanes.map(({ hostId }) => hostId)).size - staying.size;
    const shed = new Set([...staying].reverse().slice(0, Math.max(0, surplus - leaving)));
    for (const lane of lanes) {
      if (lane.leaving !== null) continue;
      lane.exhausted = false;
      if (!shed.has(lane.hostId) || lane.health.isDown) continue;
      lane.dropReady();
      lane.leaving = "turn";
    }
  }

  /** Says whether any lane needed it. */
  async refill(hungry: boolean): Promise<boolean> {
    const needy = [...this.open.values()].filter((lane) => lane.needsClaims);
    if (needy.length === 0) return false;
    const isCrowded = this.mayLease && !this.#hasRoom(hungry);
    const lowest = isCrowded ? this.#lowestPriority() : null;
    for (const lane of needy) {
      if (lane.priority === lowest && lane.pagesStarted >= PAGES_PER_TURN && !lane.outdated) lane.leaving = "turn";
      else await refill(this.context, lane);
    }
    return true;
  }

  /** Tells the lanes of the origins that a commit gave work to, and whether any of it goes to the front. */
  async wake(woken: ReadonlyMap<number, boolean>): Promise<void> {
    const lanes: Lane[] = [];
    for (const [originId, leads] of woken) {
      const lane = this.open.get(originId);
      if (!lane) this.lookAgain();
      else {
        lane.exhausted = false;
        // New pages go before stale ones, and depth first they go before all.
        if (leads || this.context.rules.settings.order === "dfs" || lane.holdsStale) lane.outdated = true;
        lanes.push(lane);
      }
    }
    await this.recount(lanes);
  }

  /** Counts the backlog of those lanes that `--max-pages` may have to be kept for. */
  async recount(lanes: Iterable<Lane>): Promise<void> {
    const { store, budget } = this.context;
    if (!Number.isFinite(budget.pagesLeft)) return;
    const lowest = this.#lowestPriority();
    for (const lane of lanes) {
      if (lane.priority <= lowest) continue;
      lane.backlog = await store.frontier.backlog(lane.id, this.context.timetable(), budget.pagesLeft + lane.held.size);
    }
  }

  /** The witness stays open while other origins have work, so that it can be asked if the network is up. */
  finished(): Lane[] {
    const lanes = [...this.open.values()].filter((lane) => lane.isFinished);
    const othersRemain = lanes.length < this.open.size || this.mayLease;
    // A watch has to let go of an origin to learn when it is next due.
    if (!othersRemain || this.context.rules.settings.watch) return lanes;
    return lanes.filter((lane) => lane !== this.context.log.witness || lane.leaving !== null);
  }

  /** All that these lanes did must have been committed. */
  async release(lanes: readonly Lane[]): Promise<void> {
    const { store, runId, log, rules } = this.context;
    for (const lane of lanes) {
      this.open.delete(lane.id);
      this.#politenessByHost.giveBack(lane.hostId);
      this.#jars.giveBack(lane.domain);
      log.released(lane);
      if (log.witness === lane) log.witness = null;
      if (lane.leaving === "turn") this.lookAgain();
    }
    const timetable = this.context.timetable();
    this.#releasedAt = Math.max(this.#releasedAt, timetable.now);
    await store.frontier.release(
      runId,
      lanes.map((lane) => releaseOf(lane, rules.settings.watch ? timetable.now : null)),
      timetable,
    );
    this.releases++;
  }

  /** Makes the open lanes follow new rules. They also make way, as their priority may have changed. */
  async applyRules(makeWay: boolean): Promise<void> {
    const { rules } = this.context;
    const hostSeedsOf = await rules.ofHosts(Array.from(this.open.values(), ({ host }) => host));
    for (const lane of this.open.values()) {
      lane.hostSeeds = hostSeedsOf(lane.host);
      lane.limits = hostSettings(rules.settings, lane.host);
      lane.dropReady();
      lane.outdated = true;
      if (makeWay && !lane.health.isDown) lane.leaving ??= "turn";
    }
    this.lookAgain();
  }

  async #openLane(lease: Lease): Promise<Lane> {
    const { context, sources } = this;
    const { store, rules, clock } = context;
    const domain = domainOf(lease.host);
    const { robots, cookies, families, notes } = await store.frontier.state(lease.originId, domain);
    const lane = new Lane({
      lease,
      domain,
      politeness: this.#politenessByHost.take(lease.hostId, () => {
        const unrecordedAt = lease.politeness || robots ? sources.unrecordedAt : null;
        const usedAt = lease.idleMs === null ? unrecordedAt : clock.now() - lease.idleMs;
        return new Politeness(lease.politeness, usedAt, clock.now(), clock.monotonic());
      }),
      jar: this.#jars.take(
        domain,
        () => new CookieJar(cookies, sources.cookiesByDomain.get(domain) ?? [], () => clock.now()),
      ),
      guard: new TrapGuard(families),
      notes: readSiteNotes(notes),
      hostSeeds: (await rules.ofHosts([lease.host]))(lease.host),
      limits: hostSettings(rules.settings, lease.host),
    });
    if (robots) adoptRobots(context, lane, robots);
    if (robots && needsRobots(context, lane)) lane.mustProbe = (await store.sweep.blocked(lane.id, 0, 1)).length > 0;
    leaveIfAskedTooLong(context, lane);
    return lane;
  }

  #now(): number {
    return Math.max(this.#releasedAt, this.context.timetable().now);
  }

  #hasRoom(hungry: boolean): boolean {
    return this.open.size < (hungry ? MOST_LANES : FEWEST_LANES);
  }

  #lowestPriority(): number {
    let lowest = Number.MAX_SAFE_INTEGER;
    for (const { priority } of this.open.values()) lowest = Math.min(lowest, priority);
    return lowest;
  }
}

/** `watchedAt` is the time, if the run is a watch, which comes back to every origin that has budget left. */
function releaseOf({ id, health, leaving, pagesStarted }: Lane, watchedAt: number | null): Release {
  let rest: Release["rest"] = leaving === "turn" ? null : leaving === null ? "until-woken" : Number.POSITIVE_INFINITY;
  if (watchedAt !== null && leaving === null) rest = watchedAt + WATCH_REST_MS;
  if (watchedAt !== null && (leaving === "lost" || leaving === "unreachable")) rest = watchedAt + WATCH_RETRY_MS;
  const keepsPlace = pagesStarted === 0 && !health.failure;
  return { originId: id, answered: health.patient, failure: health.failure, rest, keepsPlace };
}
