import { Browser } from "../../fetch/browser/browser.js";
import type { Clock } from "../../model/clock.js";
import { DiskFullError, LeaseLostError } from "../../model/errors.js";
import type { Fetcher } from "../../model/fetcher.js";
import type { StopReason, Summary } from "../../model/run.js";
import type { Settings } from "../../model/settings.js";
import { MINUTE, SECOND } from "../../parse/units.js";
import { Budget } from "../../policy/budget.js";
import { Rules } from "../../rules.js";
import type { Store } from "../../store/store.js";
import { Pending } from "../commit/write-buffer.js";
import { PdfExtractor } from "../extract/pdf.js";
import { ExtractPool } from "../extract/pool.js";
import { Lanes, type LaneSources } from "../frontier/frontier.js";
import { Requests } from "../visit/downloader.js";
import { Vetting } from "../visit/quarantine.js";
import type { Context, Hooks } from "./context.js";
import { Loop } from "./engine.js";
import { BEAT_MS, type Outside, Rounds } from "./housekeeping.js";
import { Log } from "./stats.js";
import { Stopwatch } from "./stopwatch.js";

export interface RunParts extends Pick<LaneSources, "cookiesByDomain">, Outside {
  /** Its lock must be held. */
  store: Store;
  clock: Clock;
  fetcher: Fetcher;
  settings: Settings;
  hooks: Hooks;
}

/** What a worker keeps if it loses its leases and joins the run again. */
type Kept = Pick<Context, "stopwatch" | "readers" | "budget" | "log">;

/** One worker's part in a run, from its entry in the log to its summary. */
export async function runCrawl(parts: RunParts): Promise<Summary> {
  const { clock, settings, hooks } = parts;
  const kept: Kept = {
    stopwatch: new Stopwatch(clock),
    readers: new ExtractPool(),
    budget: new Budget(settings),
    log: new Log(hooks.onWarning, settings.watch),
  };
  try {
    for (let context: Context | undefined; ; ) {
      const entry = await enter(parts, context?.runId);
      context = contextOf({ ...parts, settings: context ? await parts.reload() : settings }, kept, entry);
      try {
        return await work(context, parts, entry.unrecordedAt);
      } catch (error) {
        if (error instanceof LeaseLostError) {
          kept.log.warn(`${error.message}; it drops what it had not committed, and joins again`);
          kept.log.witness = null;
          continue;
        }
        // If the store cannot note that the run ended, the next one takes it for killed, which is as good.
        await close(context, "signal", null).catch(() => undefined);
        throw error;
      }
    }
  } finally {
    await kept.readers.close();
  }
}

interface Entry extends Pick<LaneSources, "unrecordedAt"> {
  runId: number;
  startedAt: number;
  /** How far the start of the run lies ahead of the clock. */
  aheadMs: number;
}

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

async function work(context: Context, parts: RunParts, unrecordedAt: number | null): Promise<Summary> {
  const { settings, hooks, cookiesByDomain } = parts;
  if (settings.delayMs === 0 && settings.perHost >= 8) context.readers.startEarly();
  const lanes = new Lanes(context, { cookiesByDomain, unrecordedAt });
  const rounds = new Rounds(context, lanes, parts);
  const loop = new Loop(context, lanes, rounds);

  const onAbort = (): void => loop.stop("signal");
  hooks.signal?.addEventListener("abort", onAbort);
  if (hooks.signal?.aborted) onAbort();
  try {
    return await close(context, await loop.run(), rounds.diskProblem);
  } finally {
    hooks.signal?.removeEventListener("abort", onAbort);
  }
}

function contextOf({ store, clock, fetcher, settings, hooks }: RunParts, kept: Kept, entry: Entry): Context {
  const { runId, startedAt, aheadMs } = entry;
  const { stopwatch } = kept;
  const run = settings.watch ? undefined : { id: runId, startedAt };
  const context: Context = {
    ...kept,
    runId,
    startedAt,
    store,
    clock,
    hooks,
    requests: new Requests(fetcher, clock, stopwatch, () => store.frontier.holdsLeases()),
    pdfs: new PdfExtractor(stopwatch),
    browser: new Browser(),
    pending: new Pending(() => clock.monotonic()),
    vetting: new Vetting(),
    rules: new Rules(store, settings),
    scopeVersion: null,
    abandoned: false,
    handover: Promise.resolve(),
    revisitBudget: null,
    timetable: () =>
      context.rules.recrawl.timetable(clock.now() + aheadMs, { run, revisitBudget: context.revisitBudget }),
    runAt: (now) => (run ? Math.min(startedAt, now) : now),
  };
  return context;
}

async function close(context: Context, stop: StopReason | null, diskProblem: string | null): Promise<Summary> {
  const { store, clock, log, stopwatch, runId } = context;
  const summary: Summary = {
    stoppedBy: log.stoppedBy(stop),
    ...log.tally,
    queued: await store.pages.queued(),
    seconds: Math.round(stopwatch.read()) / SECOND,
    notes: [...(diskProblem === null ? [] : [diskProblem]), ...log.notes()],
  };
  try {
    if (stopwatch.wentBack) await store.runs.forgetFuture(clock.now());
    await store.frontier.closeBaselines();
    await store.runs.end(runId, clock.now(), summary, log.anyAnswered);
  } catch (error) {
    if (!(error instanceof DiskFullError)) throw error;
    if (diskProblem === null) return { ...summary, stoppedBy: "disk", notes: [error.message, ...summary.notes] };
  }
  return summary;
}
