import type { Clock } from "../../model/clock.js";
import type { Batch, Committed, KnownUrl } from "../../store/batch.js";
import type { Store } from "../../store/store.js";
import type { CurrentRules } from "../active-rules.js";
import type { Entry } from "../result.js";
import { BatchBuilder } from "./batch-builder.js";
import { findLoops } from "./redirect-loops.js";
import { SeenCache } from "./seen-cache.js";

const LOWERED_PER_BATCH = 200;

/** What a commit did. */
export interface Commit extends Pick<Committed, "woken" | "queued" | "trapped" | "actions"> {
  entries: readonly Entry[];
  /** The URLs that it found to be on endless redirect loops. */
  looped: string[];
  /** The scope is no longer what the rules say: a seed has redirected, or another worker has widened it. */
  scopeChanged: boolean;
}

/** Stores results, a batch to a transaction. */
export class Committer {
  readonly #seen = new SeenCache();
  /** Some page's depth has fallen, and its links have yet to learn of it. A killed run may have left such pages. */
  #anyLowered = true;

  constructor(
    private readonly store: Pick<Store, "frontier" | "files">,
    private readonly active: CurrentRules,
    private readonly clock: Pick<Clock, "now">,
  ) {}

  /** `takeChanges` is called once the batch is built, since building it teaches the origins' memory too. */
  async commit(entries: readonly Entry[], takeChanges: () => Partial<Batch>): Promise<Commit> {
    await this.#saveFiles(entries);
    const pages = entries.flatMap(({ result }) => (result.kind === "page" ? result : []));
    const redirects = new Map(pages.map(({ claim, plan }) => [claim.url, plan.crawled.redirectTo]));
    const loops = await findLoops(this.store, redirects);
    const builder = new BatchBuilder(this.active, this.#seen, this.clock.now());
    for (const entry of entries) builder.add(entry, loops.get(entry.result.claim?.url ?? ""));
    return this.#store({ ...(await builder.build()), ...takeChanges() }, entries);
  }

  /** An edit from outside may have lowered depths. */
  expectLowered(): void {
    this.#anyLowered = true;
  }

  /** Takes some of the pages whose depth has fallen, and lowers the depth of their links. Null if there are none. */
  async passOnLowered(): Promise<Commit | null> {
    const pages = this.#anyLowered ? await this.store.frontier.lowered(LOWERED_PER_BATCH) : [];
    this.#anyLowered = pages.length > 0;
    if (pages.length === 0) return null;
    const builder = new BatchBuilder(this.active, this.#seen, this.clock.now());
    for (const page of pages) builder.addLowered(page);
    return this.#store(await builder.build(), []);
  }

  /** Files are stored before the batch, in many transactions. One of 1 GB would block the process and fill the log. */
  async #saveFiles(entries: readonly Entry[]): Promise<void> {
    const files = entries.flatMap(({ result }) =>
      result.kind === "file" && result.response ? { ...result.response, id: result.id, source: result.source } : [],
    );
    if (files.length > 0) await this.store.files.save(files, this.active.rules.settings.keepVersions);
    for (const { source } of files) source?.close();
  }

  async #store(batch: Batch, entries: readonly Entry[]): Promise<Commit> {
    const { found, woken, queued, trapped, actions, lowered, outdated } = await this.store.frontier.commit(batch);
    batch.found.forEach(({ url }, index) => {
      const known = found[index];
      if (known) this.#seen.set(url, known);
    });
    this.#anyLowered ||= lowered;
    creditDryPages(entries, batch, found);
    const looped = batch.loops.map(({ url }) => url);
    return { entries, woken, queued, trapped, actions, looped, scopeChanged: outdated || batch.seedTargets.length > 0 };
  }
}

/** A page that says nothing new may still lead to something new, which only the store can tell. */
function creditDryPages(entries: readonly Entry[], batch: Batch, known: readonly KnownUrl[]): void {
  let fresh: Map<string, boolean> | undefined;
  for (const { origin, result } of entries) {
    if (result.kind !== "page") continue;
    const { traps } = origin.memory;
    traps.noteAnswer(result.claim.url, result.status, result.dry, result.plan.crawled.lastCrawledAt);
    if (!result.dry || !result.found) continue;
    fresh ??= new Map(
      batch.found.flatMap(({ url, skip }, index) => (known[index]?.isNew ? [[url, skip === null]] : [])),
    );
    const [queued, skipped]: [string[], string[]] = [[], []];
    for (const link of result.found.links) {
      const isQueued = fresh.get(link);
      if (fresh.delete(link)) (isQueued ? queued : skipped).push(link);
    }
    traps.credit(result.claim.url, queued, skipped);
  }
}
