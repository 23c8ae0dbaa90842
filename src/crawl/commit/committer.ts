import { countedAs } from "../../policy/visit.js";
import type { Batch, Committed } from "../../store/batch.js";
import { costsBudget } from "../frontier/fetch-item.js";
import type { Lanes } from "../frontier/frontier.js";
import type { Lane } from "../frontier/origin-queue.js";
import type { Context } from "../run/context.js";
import { fileEntries, fileLowered } from "./batch-builder.js";
import { SeenCache } from "./seen-cache.js";
import { type Entry, isOfSource } from "./write-buffer.js";

/** Commits what is pending, and tells the lanes, the log and the user what came of it. */
export class Committer {
  /** Some page's depth has fallen, and its links have yet to learn of it. A killed run may have left such pages. */
  anyLowered = true;
  /** The scope has changed: by a seed's redirect, or from outside. */
  rootsChanged = false;
  readonly #recent = new SeenCache();

  constructor(
    private readonly context: Context,
    private readonly lanes: Lanes,
  ) {}

  async commitPending(): Promise<void> {
    const { context } = this;
    if (context.pending.isEmpty) return;
    const { entries, touched, chores } = await context.pending.take();
    const batch = await fileEntries(context, entries, this.#recent);
    this.#addSiteState(batch, touched);
    const committed = await this.#commit(batch);
    this.rootsChanged ||= batch.seedTargets.length > 0;
    for (const { url } of batch.loops) context.log.looped(url);
    creditDryPages(entries, batch, committed);
    for (const entry of entries) this.#settle(entry);
    for (const chore of chores) await chore();
    await this.lanes.recount(touched);
  }

  async passOnLowered(): Promise<void> {
    const batch = await fileLowered(this.context, this.#recent);
    this.anyLowered = batch !== null;
    if (batch) await this.#commit(batch);
  }

  async #commit(batch: Batch): Promise<Committed> {
    const { store, log } = this.context;
    const committed = await store.frontier.commit(batch);
    batch.found.forEach(({ url }, index) => {
      const known = committed.found[index];
      if (known) this.#recent.set(url, known);
    });
    this.anyLowered ||= committed.lowered;
    this.rootsChanged ||= committed.outdated;
    log.tally.trapped += committed.trapped;
    log.left += committed.queued;
    await this.lanes.wake(committed.woken);
    return committed;
  }

  #addSiteState(batch: Batch, lanes: ReadonlySet<Lane>): void {
    const { clock } = this.context;
    for (const lane of lanes) {
      const { id, hostId, politeness, guard, jar, domain, notes } = lane;
      const doubtedUntil = notes.dates?.doubtedUntil ?? 0;
      if (lane.hasLearned) batch.notes.push({ originId: id, notes: JSON.stringify(notes), doubtedUntil });
      lane.hasLearned = false;
      batch.politenessByHost.push({ hostId, politeness: politeness.stored(clock.now(), clock.monotonic()) });
      for (const family of guard.takeChanges()) batch.families.push({ originId: id, family });
      const cookies = jar.takeChanges();
      if (cookies !== null) batch.cookies.push({ domain, cookies });
    }
  }

  #settle({ lane, task, result }: Entry): void {
    const { log, hooks, rules } = this.context;
    lane.uncommitted--;
    if (isOfSource(result)) lane.sourcesOut--;
    // The store may have declined the cut, and then the page is still queued.
    if (result.kind === "cut") lane.exhausted = false;
    if (!task) return;
    lane.held.delete(task.claim.id);
    const isPage = costsBudget(task.claim);
    if (isPage) log.left--;
    if (isPage && task.paid) lane.paid--;
    if (result.kind !== "visit") return;

    const outcome = countedAs(result.plan);
    if (isPage) log.tally.visited++;
    const isOnLoop = outcome === "failed" && result.plan.crawled.redirectTo !== null;
    if (outcome && !isOnLoop) log.tally[outcome]++;
    log.tally.otherLinks += result.extracted?.otherLinks ?? 0;
    if (result.extracted && result.extracted.isShell !== null)
      log.read(result.extracted.isShell && !rules.extractions.for(result.claim.url).renders);
    log.fields(result.plan.content?.fields ?? null);
    const { state, redirectTo, error } = result.plan.crawled;
    hooks.onVisit?.({ url: result.claim.url, state, status: result.status, outcome, redirectTo, error });
  }
}

/** A page that says nothing new may still lead to something new, which only the store can tell. */
function creditDryPages(entries: readonly Entry[], batch: Batch, committed: Committed): void {
  let fresh: Set<string> | undefined;
  for (const { lane, result } of entries) {
    if (result.kind !== "visit" || !result.dry || !result.extracted) continue;
    fresh ??= new Set(
      batch.found.flatMap(({ url, skip }, index) => (skip === null && committed.found[index]?.isNew ? url : [])),
    );
    const unclaimed = fresh;
    lane.guard.credit(
      result.claim.url,
      result.extracted.links.filter((link) => unclaimed.delete(link)),
    );
  }
}
