import { isIP } from "node:net";
import type { CookieJar } from "../../fetch/cookies.js";
import type { Clock } from "../../model/clock.js";
import type { Failure } from "../../model/failure.js";
import type { StoredRobots } from "../../model/origin.js";
import type { StopReason } from "../../model/run.js";
import type { HostSettings } from "../../model/settings.js";
import type { Claim } from "../../model/work.js";
import { domainOf } from "../../parse/domain.js";
import type { Robots } from "../../parse/robots.js";
import type { Budget } from "../../policy/budget.js";
import { askedTooLong } from "../../policy/failure.js";
import { hostSettings } from "../../policy/host-rules.js";
import type { HostSeeds } from "../../policy/host-seeds.js";
import { OriginHealth } from "../../policy/origin-health.js";
import type { SiteMemory } from "../../policy/site-memory.js";
import type { Lease } from "../../store/frontier.js";
import type { CurrentRules } from "../active-rules.js";
import type { Origin } from "../origin.js";
import { NO_SITEMAP, type Result } from "../result.js";
import type { Stopwatch } from "../stopwatch.js";
import type { Host, Hosts } from "./hosts.js";
import type { Leaving, NetworkMonitor } from "./network-monitor.js";
import type { OnlineWait } from "./online-wait.js";
import { OriginQueue, type QueuedItem } from "./origin-queue.js";
import { OriginRobots } from "./origin-robots.js";
import { Probe, type Target } from "./probe.js";

/** Why an origin is given up for this run: it does not serve us, it has put up a wall, or its host's budget ran out. */
export type Retirement = Leaving | "walled" | Extract<StopReason, "max-pages" | "max-time">;

/** What the open origins of a frontier share. */
export interface OriginParts {
  active: CurrentRules;
  clock: Clock;
  stopwatch: Pick<Stopwatch, "read">;
  budget: Budget;
  network: NetworkMonitor;
  online: OnlineWait;
  hosts: Hosts<OpenOrigin>;
  /** What the origin can do next may have changed. */
  onChange(origin: OpenOrigin): void;
  /** The origin has these results, or only new state, for the next commit. */
  write(origin: OpenOrigin, results: readonly Result[]): void;
  onCrawlDelay(origin: string, delayMs: number): void;
}

/** One origin while this run holds its lease. docs/architecture.md draws its states. */
export class OpenOrigin implements Origin {
  readonly id: number;
  readonly url: string;
  readonly domain: string;
  readonly priority: number;
  readonly level: number;
  readonly host: Host<OpenOrigin>;
  readonly queue = new OriginQueue();
  readonly robots = new OriginRobots();
  readonly probe: Probe<OpenOrigin>;
  readonly health: OriginHealth;
  #hostSeeds: HostSeeds;
  #limits: HostSettings;
  #leaving: Retirement | "making-way" | null = null;
  #pagesStarted = 0;
  #hasGivenPages = false;
  #requests = 0;
  #hasSoleRequest = false;
  #holds = 0;
  /** How its latest request went. A prompt robots.txt does not clear `page-stalled`. */
  #speed: "untried" | "prompt" | "robots-stalled" | "page-stalled" = "untried";

  constructor(
    readonly lease: Lease,
    hostSeeds: HostSeeds,
    readonly cookies: CookieJar,
    readonly memory: SiteMemory,
    private readonly parts: OriginParts,
  ) {
    this.id = lease.originId;
    this.url = lease.origin;
    this.domain = domainOf(lease.host);
    this.priority = lease.priority;
    this.level = lease.level;
    this.host = parts.hosts.join(lease.host, this);
    this.probe = new Probe(lease.origin, parts.hosts, this);
    this.health = new OriginHealth(lease.answered);
    this.#hostSeeds = hostSeeds;
    this.#limits = hostSettings(parts.active.rules.settings, lease.host);
  }

  get hostSeeds(): HostSeeds {
    return this.#hostSeeds;
  }

  get limits(): HostSettings {
    return this.#limits;
  }

  get robotsRules(): Robots | null {
    return this.robots.rules;
  }

  get isKnownPublic(): boolean {
    return (
      (this.lease.crawled > 0 || this.health.hasServed) && !this.host.name.startsWith("[") && !isIP(this.host.name)
    );
  }

  /** A site may lengthen our pause but never shorten it. */
  get delayMs(): number {
    return Math.max(this.#limits.delayMs, this.robots.crawlDelayMs);
  }

  /** Where its next request goes, which is elsewhere only on the way to robots.txt. */
  get target(): Target<OpenOrigin> {
    const { host, hostSeeds, delayMs, limits } = this;
    return this.probe.target ?? { host, hostSeeds, delayMs, perHost: limits.perHost };
  }

  get pagesStarted(): number {
    return this.#pagesStarted;
  }

  get hasGivenPages(): boolean {
    return this.#hasGivenPages;
  }

  /** Its requests in flight. */
  get requests(): number {
    return this.#requests;
  }

  /** The request in flight must be alone, or a visit is making requests of its own, and no other may start. */
  get isOnHold(): boolean {
    return this.#hasSoleRequest || this.#holds > 0;
  }

  get isResponsive(): boolean {
    return this.#speed === "prompt";
  }

  get hasStalled(): boolean {
    return this.#speed === "robots-stalled" || this.#speed === "page-stalled";
  }

  /** It takes no more claims: it is retired, or is making way for other origins and will come back. */
  get isLeaving(): boolean {
    return this.#leaving !== null;
  }

  get retirement(): Retirement | null {
    return this.#leaving === "making-way" ? null : this.#leaving;
  }

  get needsRobots(): boolean {
    return this.robots.isDue(this.parts.active.rules.settings, this.#hostSeeds, this.parts.clock.now());
  }

  get needsClaims(): boolean {
    return !this.isLeaving && this.queue.needsClaims;
  }

  /** Something was started and has not come to its end. */
  get isBusy(): boolean {
    return this.queue.isBusy || this.#requests > 0 || this.robots.isChanged;
  }

  /** It will start nothing more. */
  get isSpent(): boolean {
    if (this.isBusy || this.queue.nextFresh) return false;
    return this.isLeaving || (this.queue.supply === "exhausted" && !this.probe.isWanted);
  }

  get isFinished(): boolean {
    return this.queue.inHand.size === 0 && this.isSpent;
  }

  requestStarted(isSole: boolean): void {
    this.#requests++;
    this.#hasSoleRequest = isSole;
  }

  requestEnded(isRobots: boolean, wasPrompt: boolean): void {
    this.#requests--;
    if (this.#requests === 0) this.#hasSoleRequest = false;
    if (wasPrompt && !(isRobots && this.#speed === "page-stalled")) this.#speed = "prompt";
  }

  /** Notes that it has answered for a page. Sitemaps, files and checks do not count. */
  gavePage(): void {
    this.#hasGivenPages = true;
  }

  hold(change: 1 | -1): void {
    this.#holds += change;
    this.parts.onChange(this);
  }

  requestStalled(isRobots: boolean): void {
    if (this.#speed !== "page-stalled") this.#speed = isRobots ? "robots-stalled" : "page-stalled";
    this.parts.onChange(this);
  }

  /** Charges a page to the budget, unless it has been. */
  pay(claim: Claim): void {
    if (!this.queue.owesBudget(claim)) return;
    this.queue.pay(claim);
    this.#pagesStarted++;
    this.spend(1);
  }

  /** A negative number gives pages back, and 0 only starts the clock of the host's time budget. */
  spend(pages: number): void {
    const { budget, stopwatch, online } = this.parts;
    budget.spend(pages, this.host.name, this.#limits, stopwatch.read() - online.offlineMs);
    for (const origin of this.host.users) this.parts.onChange(origin);
  }

  /** Puts a started item back, to be tried again after a pause. */
  retry(item: QueuedItem, pauseMs = 0): void {
    this.queue.retry(item, this.parts.stopwatch.read() + pauseMs);
    if (this.retirement) this.retire(this.retirement);
  }

  /** Hands results of the frontier's own making to the next commit. */
  write(results: readonly Result[]): void {
    for (const result of results) this.queue.awaitCommit(result);
    this.parts.write(this, results);
  }

  /** Puts a robots.txt in force. If it is up to date, also announces the origin's sitemaps. */
  adoptRobots(file: StoredRobots, isNews: boolean): void {
    const { rules } = this.parts.active;
    const delayBefore = this.delayMs;
    this.robots.adopt(file, isNews, rules);
    this.host.noteCrawlDelay(this.robots.crawlDelayMs);
    if (this.delayMs > delayBefore) this.parts.onCrawlDelay(this.url, this.delayMs);

    const home = `${this.url}/`;
    const isCrawled = !this.robots.isPrivate && rules.scope.coversOrigin(home, this.#hostSeeds);
    if (!isCrawled || !rules.recrawl.reads("sitemap") || this.needsRobots) return;
    this.write([{ ...NO_SITEMAP, named: this.robots.sitemaps(home, rules.settings.llmsTxt) }]);
  }

  /** The site itself has answered, and not just something in front of it. */
  answered(): void {
    this.parts.network.answered(this, this.health.isDown);
    this.parts.online.answered();
    // A request that was in flight as the origin was given up does not undo the reason for that.
    if (!this.retirement || !this.health.failure) this.health.answered();
  }

  /** The network is up at last. If the origin has never answered, it starts afresh. */
  forgive(): void {
    if (this.health.hasAnswered || !this.health.isDown) return;
    this.health.forgive();
    if (this.#leaving === "unreachable") this.#leaving = "making-way";
    this.parts.onChange(this);
  }

  /** Gives the origin up for this run. Its URLs keep their state, and the budget gets back what they cost. */
  retire(why: Retirement, failure?: Failure): void {
    if (failure && why === "paused") this.health.paused(failure, this.parts.active.rules.settings);
    else if (failure) this.health.turnedAway(failure);
    this.#leaving = why;
    this.probe.cancel();
    this.spend(-this.queue.dropWaiting());
    this.interrupt();
  }

  /** This run will not finish its work. */
  interrupt(): void {
    this.memory.traps.interrupt();
    if (this.memory.hasChanges) this.write([]);
  }

  /** Retires it if its host has asked for a longer wait than `--patience` allows. */
  retireIfAskedTooLong(): void {
    const { active, clock } = this.parts;
    const failure = askedTooLong(this.host.politeness.askedMs(clock.monotonic()), active.rules.settings);
    if (failure) this.retire("paused", failure);
  }

  /**
   * Finishes what it has started, and then gives its lease back. An origin that is down stays open, to be waited for.
   */
  makeWay(): void {
    if (this.isLeaving || this.health.isDown) return;
    this.queue.dropFresh();
    this.#leaving = "making-way";
    this.parts.onChange(this);
  }

  followRules(hostSeeds: HostSeeds): void {
    this.#hostSeeds = hostSeeds;
    this.#limits = hostSettings(this.parts.active.rules.settings, this.host.name);
    this.queue.dropFresh();
    this.parts.onChange(this);
  }
}
