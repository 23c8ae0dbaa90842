import type { CookieJar } from "../../fetch/cookies.js";
import type { StoredRobots } from "../../model/origin.js";
import type { StopReason } from "../../model/run.js";
import type { HostSettings } from "../../model/settings.js";
import type { Robots } from "../../parse/robots.js";
import { SharedEdits } from "../../policy/change/crowd.js";
import type { SiteNotes } from "../../policy/change/notes.js";
import type { HostSeeds } from "../../policy/host-seeds.js";
import { OriginHealth } from "../../policy/origin-health.js";
import type { Politeness } from "../../policy/politeness.js";
import type { TrapGuard } from "../../policy/traps/guard.js";
import type { Lease } from "../../store/frontier.js";
import { costsBudget, type RobotsHop, type Suspect, type Task } from "./fetch-item.js";

/** Why a lane is given up with work left: `turn` to let others in, `lost` when patience ran out, or a host's budget. */
export type Leaving = "turn" | "unreachable" | "lost" | Extract<StopReason, "max-pages" | "max-time">;

export interface LaneParts {
  lease: Lease;
  domain: string;
  politeness: Politeness;
  jar: CookieJar;
  guard: TrapGuard;
  notes: SiteNotes;
  hostSeeds: HostSeeds;
  limits: HostSettings;
}

/** One origin while this run holds it: the claims in hand, and where each of them is. */
export class Lane {
  readonly id: number;
  readonly origin: string;
  readonly host: string;
  readonly hostId: number;
  readonly domain: string;
  readonly priority: number;
  readonly level: number;
  readonly hadPages: boolean;
  readonly politeness: Politeness;
  readonly jar: CookieJar;
  readonly guard: TrapGuard;
  readonly health: OriginHealth;
  readonly notes: SiteNotes;
  readonly edits: SharedEdits;
  /** `notes` has changed since it was stored. */
  hasLearned = false;
  hostSeeds: HostSeeds;
  limits: HostSettings;

  /** `rules` is null where robots.txt forbids nothing, or is ignored. */
  robots: (StoredRobots & { rules: Robots | null }) | null = null;
  robotsHop: RobotsHop | null = null;
  /** robots.txt is to be asked for even if no page waits: to see if the origin is up, or if blocked URLs are free. */
  mustProbe = false;
  probing = false;
  /** When the latest request that the origin answered well was started, in time awake. */
  upAt = Number.NEGATIVE_INFINITY;
  /** The request in flight goes alone, so that if it brings the origin down, no other page shares the blame. */
  isTrying = false;

  /** The ids of all claims in hand, from their claim to their commit. */
  readonly held = new Set<number>();
  suspects: Suspect[] = [];
  inFlight = 0;
  /** Seeds and sitemaps among them. */
  sourcesInFlight = 0;
  /** Results that have yet to commit, and how many of them are of seeds and sitemaps. */
  uncommitted = 0;
  sourcesOut = 0;
  /** Pages in hand that the budget has been charged for. */
  paid = 0;
  /** Pages queued or due when last counted, those in hand included. */
  backlog = 0;
  /** The store had nothing more when last asked, and no commit has added any since. */
  exhausted = false;
  /** A commit has added work that goes before what is in hand. */
  outdated = false;
  /** Nothing but queued pages can come next. */
  onlyQueued = false;
  leaving: Leaving | null = null;
  pagesStarted = 0;
  /** Its place in the order of turns. */
  turn = 0;
  /** When the pause that it was last seen in ends, and until when that is taken on trust. Both are monotonic. */
  pacedUntil = 0;
  lookAgainAt = Number.NEGATIVE_INFINITY;

  /** Last first. */
  #ready: Task[] = [];
  /** Tasks that were started, soonest first. */
  #again: Task[] = [];

  constructor({ lease, domain, politeness, jar, guard, notes, hostSeeds, limits }: LaneParts) {
    this.id = lease.originId;
    this.origin = lease.origin;
    this.host = lease.host;
    this.hostId = lease.hostId;
    this.priority = lease.priority;
    this.level = lease.level;
    this.hadPages = lease.crawled > 0;
    this.health = new OriginHealth(lease.answered);
    this.domain = domain;
    this.politeness = politeness;
    this.jar = jar;
    this.guard = guard;
    this.notes = notes;
    this.edits = new SharedEdits(notes.template);
    this.hostSeeds = hostSeeds;
    this.limits = limits;
  }

  /** A site may lengthen our pause but never shorten it. */
  get delayMs(): number {
    return Math.max(this.limits.delayMs, this.robots?.rules?.crawlDelayMs ?? 0);
  }

  get nextReady(): Task | undefined {
    return this.#ready.at(-1);
  }

  get nextAgain(): Task | undefined {
    return this.#again[0];
  }

  get holdsStale(): boolean {
    const claim = this.#ready[0]?.claim;
    return claim?.role === "page" && claim.previous !== null;
  }

  get needsClaims(): boolean {
    return this.leaving === null && (this.outdated || (this.#ready.length === 0 && !this.exhausted));
  }

  /** Something was started and has not come to its end. */
  get isBusy(): boolean {
    return this.inFlight + this.uncommitted + this.#again.length + this.suspects.length > 0 || this.probing;
  }

  /** It will start nothing more. */
  get isSpent(): boolean {
    if (this.isBusy || this.#ready.length > 0) return false;
    return this.leaving !== null || (this.exhausted && !this.outdated && !this.mustProbe);
  }

  get isFinished(): boolean {
    return this.held.size === 0 && this.isSpent;
  }

  fill(tasks: readonly Task[]): void {
    for (const { claim } of tasks) this.held.add(claim.id);
    this.#ready = tasks.toReversed();
  }

  take(task: Task): void {
    if (task === this.#again[0]) this.#again.shift();
    else this.#ready.pop();
  }

  /** Lets go of the claims that were never started; the store still has them. */
  dropReady(): void {
    for (const { claim } of this.#ready) this.held.delete(claim.id);
    this.#ready = [];
    this.exhausted = false;
    this.outdated = false;
  }

  again(task: Task, notBefore: number): void {
    task.notBefore = notBefore;
    this.#again.splice(this.#again.findLastIndex((other) => other.notBefore <= notBefore) + 1, 0, task);
  }

  /** Gives back the tries that waiting tasks have spent, since an outage has turned out to be the cause. */
  forgive(): void {
    for (const task of this.#again) Object.assign(task, { tries: 0, misses: 0, failedAt: null });
  }

  /** Lets go of all that is not under way, and gives the number of pages that were paid for in vain. */
  dropWaiting(): number {
    this.dropReady();
    const tasks = [...this.#again, ...this.suspects.map(({ task }) => task)];
    this.#again = [];
    this.suspects = [];
    this.mustProbe = false;
    for (const { claim } of tasks) this.held.delete(claim.id);
    const pages = tasks.filter(({ claim }) => costsBudget(claim)).length;
    this.paid -= pages;
    return pages;
  }
}
