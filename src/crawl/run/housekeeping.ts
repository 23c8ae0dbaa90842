import type { Hooks } from "../../model/hooks.js";
import type { Progress } from "../../model/run.js";
import { formatSize, MINUTE, SECOND } from "../../parse/units.js";
import type { Budget } from "../../policy/budget.js";
import type { Store } from "../../store/store.js";
import { Backlog } from "./backlog.js";
import { ProgressMeter } from "./progress.js";
import type { Updates } from "./updates.js";
import type { Visits } from "./visits.js";
import { Watch, type WatchParts } from "./watch.js";

const PROGRESS_MS = 250;
export const BEAT_MS = SECOND;
const IDLE_PAGES_PER_BEAT = 200;
/** Counting the backlog may take this share of the time, and is done at least this often. */
const RECOUNT = { share: 1 / 200, mostMs: 5 * MINUTE };

export interface HousekeepingParts extends WatchParts {
  store: Store;
  budget: Pick<Budget, "pagesLeft">;
  updates: Pick<Updates, "followEdits">;
  visits: Pick<Visits, "requests">;
  hooks: Pick<Hooks, "onProgress">;
}

/** What a run does by the clock: progress, a sign of life, and a look at the disk, at other workers and for edits. */
export class Housekeeping {
  readonly #backlog: Backlog;
  readonly #meter: ProgressMeter;
  readonly #watch: Watch | null;
  #diskProblem: string | null = null;
  #progressAt = 0;
  #beatAt = 0;
  #quietUntil = 0;
  #visited = 0;
  #others = 0;
  /** Counting what is due can take a while, which a short run is spared. */
  #recountAt = BEAT_MS;
  /** The frontier's releases at the last count, and at the last sign of life. */
  readonly #releases = { counted: -1, told: -1 };

  constructor(private readonly parts: HousekeepingParts) {
    this.#backlog = new Backlog(parts);
    this.#meter = new ProgressMeter(parts, this.#backlog);
    this.#watch = parts.active.rules.settings.watch ? new Watch(parts) : null;
  }

  get diskProblem(): string | null {
    return this.#diskProblem;
  }

  /** Gives false if the disk is too full to go on. */
  async doWhatIsDue(): Promise<boolean> {
    const { active, stopwatch, frontier, updates, outages, hooks } = this.parts;
    const awake = stopwatch.read();
    await frontier.watchNetwork();
    if (this.#watch) await this.#watch.look(awake);
    else await outages.lookIfFull(active.rules.settings);
    if (hooks.onProgress && awake >= this.#progressAt) {
      this.#progressAt = awake + PROGRESS_MS;
      hooks.onProgress(this.#progress("run"));
    }
    if (awake < this.#beatAt) return true;
    this.#beatAt = awake + BEAT_MS;
    if (await this.#diskIsShort()) return false;
    if (await updates.followEdits()) {
      this.#recountAt = BEAT_MS;
      this.#releases.counted = this.#releases.told = -1;
    }
    const mayHaveChanged = frontier.isOpen || this.#others > 0 || frontier.releases !== this.#releases.counted;
    if ((awake >= this.#recountAt && mayHaveChanged) || this.#backlog.isOutgrown) await this.#recount();
    this.#meter.measure(this.#others + 1);
    await this.#shareWork();
    await this.#tidyIfIdle();
    // A watch that has nothing to do lets the disk sleep.
    if (frontier.isOpen || frontier.releases !== this.#releases.told || awake >= this.#quietUntil)
      await this.#beat(awake);
    return true;
  }

  async #beat(awake: number): Promise<void> {
    const { store, active, clock, frontier } = this.parts;
    const all = await store.runs.beat(active.runId, clock.now(), this.#progress("own"), frontier.standing.troubles());
    const isQuiet = this.#watch !== null && !frontier.isOpen;
    this.#meter.follow(this.#others > 0 && !isQuiet ? (all?.secondsLeft ?? null) : null);
    this.#releases.told = frontier.releases;
    this.#quietUntil = isQuiet ? awake + MINUTE : 0;
  }

  #progress(of: "own" | "run"): Progress {
    const { frontier, visits } = this.parts;
    const waitingFor = this.#watch && !frontier.isOpen ? this.#watch.waitingFor() : frontier.standing.waitingFor();
    return this.#meter.read(of, { inFlight: visits.requests, waitingFor });
  }

  async #shareWork(): Promise<void> {
    const { frontier, store } = this.parts;
    const { others, surplus } = await frontier.clusterState();
    // One more look after the last has gone, for what it left.
    if (others + this.#others > 0) frontier.share(surplus);
    if (others !== this.#others) this.#recountAt = 0;
    if (others < this.#others) await store.runs.showAlive();
    this.#others = others;
  }

  async #diskIsShort(): Promise<boolean> {
    const { store, active } = this.parts;
    const { minFreeBytes } = active.rules.settings;
    const free = await store.upkeep.freeBytes();
    if (free === null || free >= minFreeBytes) return false;
    const sizes = `${formatSize(free)} is free beside ${store.name}, under --min-free (${formatSize(minFreeBytes)})`;
    this.#diskProblem = `the disk is nearly full: ${sizes}. Free some space or lower --min-free, and run again.`;
    return true;
  }

  /** A slow crawl stores its pages one by one, and has the time to pack them tightly afterwards. */
  async #tidyIfIdle(): Promise<void> {
    const { visited } = this.parts.stats.tally;
    const pages = visited - this.#visited;
    this.#visited = visited;
    if (pages > 0 && pages < IDLE_PAGES_PER_BEAT) await this.parts.store.upkeep.tidy();
  }

  /** Only a count shows where new links have led, what has fallen due and what other workers have done. */
  async #recount(): Promise<void> {
    const { frontier, stats, stopwatch } = this.parts;
    const [startedAt, before] = [stopwatch.read(), stats.left];
    this.#releases.counted = frontier.releases;
    await this.#backlog.count();
    if (stats.left !== before) this.#quietUntil = 0;
    const now = stopwatch.read();
    this.#recountAt = now + Math.min(RECOUNT.mostMs, (now - startedAt) / RECOUNT.share);
  }
}
