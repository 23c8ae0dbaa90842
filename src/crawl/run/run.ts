import { dirname } from "node:path";
import { reviewFiles } from "../../admin/files.js";
import { rankOrigins, reconsider } from "../../admin/rescope.js";
import type { Clock } from "../../model/clock.js";
import { DiskFullError, LeaseLostError } from "../../model/errors.js";
import type { Fetcher } from "../../model/fetcher.js";
import type { Hooks } from "../../model/hooks.js";
import type { Summary } from "../../model/run.js";
import type { Settings } from "../../model/settings.js";
import { MINUTE, SECOND } from "../../parse/units.js";
import { Budget } from "../../policy/budget.js";
import { Rules } from "../../rules.js";
import type { Store } from "../../store/store.js";
import { ActiveRules, type RunStart } from "../active-rules.js";
import { Committer } from "../commit/committer.js";
import { WriteBuffer } from "../commit/write-buffer.js";
import { ExtractPool } from "../extract/pool.js";
import type { Download, FetchItem } from "../fetch-item.js";
import { Frontier } from "../frontier/frontier.js";
import type { LeaseParts } from "../frontier/leases.js";
import { NetworkMonitor } from "../frontier/network-monitor.js";
import { OnlineWait } from "../frontier/online-wait.js";
import { Sightings } from "../frontier/sightings.js";
import { Spools } from "../spool.js";
import { Stopwatch } from "../stopwatch.js";
import { type Credentials, Session } from "../visit/access/session.js";
import { Commits } from "./commits.js";
import { type Ending, Engine } from "./engine.js";
import { heldBackNotes } from "./held-back.js";
import { BEAT_MS, Housekeeping } from "./housekeeping.js";
import { MemoryGate } from "./memory-gate.js";
import { Outages } from "./outages/outages.js";
import { Rounds } from "./rounds.js";
import { Stats } from "./stats.js";
import { heedingStop } from "./stop-request.js";
import { Updates } from "./updates.js";
import { Visits } from "./visits.js";

export interface RunParts {
  /** Its lock must be held. */
  store: Store;
  clock: Clock;
  fetcher: Fetcher;
  settings: Settings;
  credentials: Credentials;
  hooks: Hooks;
  /** Gives the settings of this run, with the remembered ones as they are now. */
  reload(): Promise<Settings>;
  /** Called now and then during a watch, when there may be changes to tell of. */
  onLull(): void;
}

/** What a worker keeps if it loses its leases and joins the run again. */
interface Kept {
  stopwatch: Stopwatch;
  pool: ExtractPool;
  budget: Budget;
  stats: Stats;
  network: NetworkMonitor;
  online: OnlineWait;
  sightings: Sightings;
  outages: Outages;
  session: Session;
  /** The URLs that this run finds have higher ids. */
  lastUrlId: number;
}

/** One worker's part in a run, from its entry in the log to its summary. */
export function runCrawl(parts: RunParts): Promise<Summary> {
  const { store, clock, hooks } = parts;
  const onStop = (): void => hooks.onWarning?.("stopping, as `crawlite stop` has asked");
  return heedingStop({ store, clock, signal: hooks.signal, onStop }, (signal) =>
    takePart({ ...parts, hooks: { ...hooks, signal } }),
  );
}

async function takePart(parts: RunParts): Promise<Summary> {
  const { clock, settings, hooks } = parts;
  const warn = (message: string): void => hooks.onWarning?.(message);
  const sightings = new Sightings(clock);
  const stopwatch = new Stopwatch(clock);
  const session = new Session(parts.credentials, settings, clock);
  const kept: Kept = {
    stopwatch,
    pool: new ExtractPool(undefined, warn),
    budget: new Budget(settings),
    stats: new Stats(hooks),
    network: new NetworkMonitor(warn, sightings),
    online: new OnlineWait(settings.waitOnlineMs, stopwatch, warn, (origin) => session.isDue(origin)),
    sightings,
    outages: new Outages(parts.store.outages, sightings, clock),
    session,
    lastUrlId: await parts.store.aside.lastUrlId(),
  };
  if (settings.delayMs === 0 && settings.perHost >= 8) kept.pool.startEarly();
  try {
    for (let entry: Entry | undefined; ; ) {
      entry = await enter(parts, entry?.runId);
      try {
        return await close(parts, kept, entry.runId, await work(parts, kept, entry));
      } catch (error) {
        if (error instanceof LeaseLostError) {
          warn(`${error.message}; it drops what it had not committed, and joins again`);
          continue;
        }
        // If the store cannot note that the run ended, the next one takes it for killed, which is as good.
        await close(parts, kept, entry.runId, { stop: "signal", diskProblem: null }).catch(() => undefined);
        throw error;
      }
    }
  } finally {
    await kept.pool.close();
  }
}

type Entry = RunStart & Pick<LeaseParts, "unrecordedAt">;

async function enter({ store, clock }: RunParts, resumed: number | undefined): Promise<Entry> {
  const [last] = await store.runs.list(1);
  const now = clock.now();
  const clockWentBack = last !== undefined && last.seenAt > now + MINUTE;
  // No two runs share a start, since pages are told from this run's by it.
  const at = last && !clockWentBack ? Math.max(now, last.startedAt + 1) : now;
  const runId = await store.runs.begin(at, resumed);
  // The clock of a worker that joins says nothing about the dates that the others have written.
  if (clockWentBack && runId !== last.id) await store.runs.forgetFuture(now);
  const startedAt = (await store.urls.startOfRun(runId)) ?? at;
  const unrecordedAt = last?.summary === null ? Math.min(now, last.seenAt + 2 * BEAT_MS) : null;
  return { runId, startedAt, aheadMs: Math.max(0, startedAt - now), unrecordedAt };
}

/** Wires the stages together, and runs them until the engine stops. */
async function work(parts: RunParts, kept: Kept, entry: Entry): Promise<Ending> {
  const { store, clock, fetcher, settings, hooks } = parts;
  const { stopwatch, pool, budget, stats, network, online, sightings, outages, session } = kept;
  const active = new ActiveRules(new Rules(store, settings), entry, clock);
  const writes = new WriteBuffer(clock);
  const gate = new MemoryGate(writes);
  const spools = new Spools(dirname(store.upkeep.indexPath));
  const frontier: Frontier = new Frontier({
    store,
    active,
    clock,
    stopwatch,
    budget,
    network,
    online,
    cookiesFor: (domain) => session.cookiesFor(domain),
    unrecordedAt: entry.unrecordedAt,
    rankOrigins: () => rankOrigins(store, active.rules),
    reconsider: (originId, isAllowed) => reconsider(store, active.rules, originId, isAllowed),
    write: (origin, results) => writes.add(origin, results),
    hasMemory: () => visits.hasMemory,
    onFree: () => engine.nudge(),
    onCrawlDelay: (origin, delayMs) => stats.crawlDelay(origin, delayMs),
  });
  const onAnswer = (item: FetchItem, download: Download): void => {
    frontier.answered(item, download);
    engine.nudge();
  };
  const visits: Visits = new Visits({
    store,
    active,
    clock,
    stopwatch,
    fetcher,
    pool,
    gate,
    spools,
    session,
    aside: (...call) => frontier.aside(...call),
    hooks,
    onAnswer,
  });
  const committer = new Committer(store, active, clock);
  const commits = new Commits({ clock, writes, committer, frontier, stats, sightings, gate });
  const common = { store, active, clock, stopwatch, budget, frontier, stats };
  const updates = new Updates({ ...common, commits, signal: hooks.signal, reload: () => parts.reload() });
  const housekeeping = new Housekeeping({ ...common, updates, visits, outages, hooks, onLull: () => parts.onLull() });
  const rounds = new Rounds({ ...common, network, online });
  const engine: Engine = new Engine({ ...common, visits, commits, updates, housekeeping, rounds });

  // A watch has no end at which to say so.
  if (settings.watch) session.onLost(() => engine.stop("signed-out"));
  const onAbort = (): void => engine.stop("signal");
  hooks.signal?.addEventListener("abort", onAbort);
  if (hooks.signal?.aborted) onAbort();
  try {
    const { stop, diskProblem } = await takeStock(await engine.run(), parts, kept, active.rules.settings);
    if (stop === "signal" || stop === "disk") return { stop, diskProblem };
    if (session.isLost) return { stop: "signed-out", diskProblem };
    const isOffline = online.isWaiting || (await network.isOffline(store.frontier, entry.runId, stop === null));
    return { stop: isOffline ? "offline" : (stop ?? frontier.spentHostBudget), diskProblem };
  } finally {
    hooks.signal?.removeEventListener("abort", onAbort);
    spools.close();
  }
}

async function takeStock(ending: Ending, parts: RunParts, kept: Kept, settings: Settings): Promise<Ending> {
  try {
    if (ending.stop === "disk") return ending;
    await kept.outages.look(settings);
    await settleLostFiles(parts, kept, settings, ending.stop === "signal");
    return ending;
  } catch (error) {
    if (error instanceof DiskFullError) return { stop: "disk", diskProblem: error.message };
    throw error;
  }
}

async function settleLostFiles(
  { store, clock }: RunParts,
  { stats, session }: Kept,
  settings: Settings,
  mustHurry: boolean,
): Promise<void> {
  // Only a page shows that a sign-in has lapsed, and the files before it have been refused or sent to a form.
  if (session.hasLapsed) await store.files.askAgain(stats.files.refused);
  if (mustHurry || !stats.files.anyLost) return;
  await reviewFiles(store, settings, clock.now(), "end");
  await stats.files.dropUnused(store.files);
}

async function close(
  { store, clock, settings }: RunParts,
  kept: Kept,
  runId: number,
  ending: Ending,
): Promise<Summary> {
  const { stats, network, online, outages, session, stopwatch } = kept;
  const { stop, diskProblem } = ending;
  await stats.fields.dropMatched(store.pages, settings);
  const summary: Summary = {
    stoppedBy: stop ?? "done",
    ...stats.tally,
    queued: await store.pages.queued(),
    seconds: Math.round(stopwatch.read()) / SECOND,
    notes: [
      ...[diskProblem, session.note()].filter((note) => note !== null),
      ...outages.notes(),
      ...stats.notes([...online.notes(), ...network.notes()], settings.hasCredentials),
      // A seed that is a list is no visit, and all that it names may have been kept out.
      ...(stats.tally.visited > 0 || (await store.urls.outlines(0, 1)).length === 0
        ? await heldBackNotes(store, settings, {
            lastUrlId: kept.lastUrlId,
            hasToldOfRobots: stats.hasSkippedForRobots,
          })
        : []),
    ],
  };
  try {
    if (stopwatch.takeWentBack()) await store.runs.forgetFuture(clock.now());
    await store.frontier.closeBaselines();
    await store.runs.end(runId, clock.now(), summary, network.anyAnswered);
  } catch (error) {
    if (!(error instanceof DiskFullError)) throw error;
    if (diskProblem === null) return { ...summary, stoppedBy: "disk", notes: [error.message, ...summary.notes] };
  }
  return summary;
}
