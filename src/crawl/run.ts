import type { Clock } from "../clock.js";
import { DiskFullError } from "../errors.js";
import { Browser } from "../fetch/browser.js";
import type { Fetcher } from "../fetch/fetcher.js";
import type { StopReason, Summary } from "../model.js";
import { MINUTE, SECOND } from "../parse/units.js";
import { Budget } from "../policy/budget.js";
import { Rules } from "../rules.js";
import type { Settings } from "../settings.js";
import type { Store } from "../store/store.js";
import type { Context, Hooks } from "./context.js";
import { type LaneSources, Lanes } from "./lanes.js";
import { Log } from "./log.js";
import { Loop } from "./loop.js";
import { Pdfs } from "./pdfs.js";
import { Pending } from "./pending.js";
import { Readers } from "./readers.js";
import { Requests } from "./requests.js";
import { BEAT_MS, type Outside, Rounds } from "./rounds.js";
import { Stopwatch } from "./stopwatch.js";
import { Vetting } from "./vetting.js";

export interface RunParts extends Pick<LaneSources, "cookiesByDomain">, Outside {
  /** Its lock must be held. */
  store: Store;
  clock: Clock;
  fetcher: Fetcher;
  settings: Settings;
  hooks: Hooks;
}

/** One run, from its entry in the log to its summary. */
export async function runCrawl(parts: RunParts): Promise<Summary> {
  const { store, clock, hooks } = parts;
  const [last] = await store.runs.list(1);
  const now = clock.now();
  const clockWentBack = last !== undefined && last.seenAt > now + MINUTE;
  if (clockWentBack) await store.runs.forgetFuture(now);
  // No two runs share a start, since pages are told from this run's by it.
  const startedAt = last && !clockWentBack ? Math.max(now, last.startedAt + 1) : now;
  const context = contextOf(parts, await store.runs.begin(startedAt), startedAt, startedAt - now);
  if (parts.settings.delayMs === 0 && parts.settings.perHost >= 8) context.readers.startEarly();
  const unrecordedAt = last?.summary === null ? Math.min(now, last.seenAt + 2 * BEAT_MS) : null;
  const lanes = new Lanes(context, { cookiesByDomain: parts.cookiesByDomain, unrecordedAt });
  const rounds = new Rounds(context, lanes, parts);
  const loop = new Loop(context, lanes, rounds);

  const onAbort = (): void => loop.stop("signal");
  hooks.signal?.addEventListener("abort", onAbort);
  if (hooks.signal?.aborted) onAbort();
  try {
    return await close(context, await loop.run(), rounds.diskProblem);
  } catch (error) {
    // If the store cannot note that the run ended, the next one takes it for killed, which is as good.
    await close(context, "signal", null).catch(() => undefined);
    throw error;
  } finally {
    hooks.signal?.removeEventListener("abort", onAbort);
    await context.readers.close();
  }
}

function contextOf(
  { store, clock, fetcher, settings, hooks }: RunParts,
  runId: number,
  startedAt: number,
  aheadMs: number,
): Context {
  const stopwatch = new Stopwatch(clock);
  const run = settings.watch ? undefined : { id: runId, startedAt };
  const context: Context = {
    runId,
    startedAt,
    store,
    clock,
    stopwatch,
    hooks,
    requests: new Requests(fetcher, clock, stopwatch),
    readers: new Readers(),
    pdfs: new Pdfs(stopwatch),
    browser: new Browser(),
    budget: new Budget(settings),
    pending: new Pending(() => clock.monotonic()),
    vetting: new Vetting(),
    log: new Log(hooks.onWarning, settings.watch),
    rules: new Rules(store, settings),
    abandoned: false,
    handover: Promise.resolve(),
    spending: null,
    timetable: () => context.rules.recrawl.timetable(clock.now() + aheadMs, { run, spending: context.spending }),
    runAt: (now) => (run ? Math.min(startedAt, now) : now),
  };
  return context;
}

async function close(context: Context, stop: StopReason | null, diskProblem: string | null): Promise<Summary> {
  const { store, clock, log, stopwatch, runId } = context;
  const summary: Summary = {
    stoppedBy: log.stoppedBy(stop),
    ...log.tally,
    queued: await store.read.queued(),
    seconds: Math.round(stopwatch.read()) / SECOND,
    notes: [...(diskProblem === null ? [] : [diskProblem]), ...log.notes()],
  };
  try {
    if (stopwatch.wentBack) await store.runs.forgetFuture(clock.now());
    await store.work.closeBaselines();
    await store.runs.end(runId, clock.now(), summary, log.anyAnswered);
  } catch (error) {
    if (!(error instanceof DiskFullError)) throw error;
    if (diskProblem === null) return { ...summary, stoppedBy: "disk", notes: [error.message, ...summary.notes] };
  }
  return summary;
}
