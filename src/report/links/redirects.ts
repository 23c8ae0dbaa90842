import { groupBy } from "../../model/group-by.js";
import { LIMITS } from "../../model/limits.js";
import { dropParameters } from "../../parse/url.js";
import { batchesOf, slices } from "../../store/paging.js";
import type { StoredRedirect, UrlRecord, UrlStore } from "../../store/urls.js";
import type { Source } from "../source.js";
import { pause } from "../pause.js";
import { type Verdict, verdictOf } from "./verdict.js";

const ROWS_PER_READ = 5000;

type Target = Pick<UrlRecord, "id" | "url">;

/** An address at which a link reaches a target: the target's own, or that of a redirect. */
export interface Way extends Target {
  targetId: number;
  /** It is a redirect, and a seed. */
  isSeed: boolean;
}

/** A crawl's redirects. Each leads to its target as that is written or, if that is not known, without the dropped parameters. */
export class Redirects {
  readonly #byPlainTarget: Map<string, StoredRedirect[]>;

  private constructor(
    private readonly all: readonly StoredRedirect[],
    private readonly urls: UrlStore,
    private readonly plain: (url: string) => string,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.#byPlainTarget = groupBy(all, ({ to }) => plain(to));
  }

  static async of({ store: { urls }, settings }: Source, signal?: AbortSignal): Promise<Redirects> {
    const all: StoredRedirect[] = [];
    for await (const some of batchesOf((afterId) => urls.graph.redirects(afterId, ROWS_PER_READ))) {
      signal?.throwIfAborted();
      all.push(...some);
    }
    return new Redirects(all, urls, (url) => dropParameters(url, settings.dropParams), signal);
  }

  /** The id of each one's target; null if that is not known. */
  next(): Promise<Map<number, number | null>> {
    return this.#targetsOf(this.all);
  }

  /**
   * All the ways to these URLs, by the ids of their addresses. A link counts for the first target that it meets, and is
   * not followed through another URL with the targets' `verdict`, since it has failed there already.
   */
  async waysTo(targets: readonly Target[], verdict?: Verdict): Promise<Map<number, Way>> {
    let reached = targets.map(({ id, url }): Way => ({ id, url, targetId: id, isSeed: false }));
    const ways = new Map(reached.map((way) => [way.id, way]));
    for (let hops = 0; reached.length > 0 && hops < LIMITS.redirectHops; hops++) {
      const near = [...new Set(reached.map(({ url }) => this.plain(url)))]
        .flatMap((url) => this.#byPlainTarget.get(url) ?? [])
        .filter(({ id }) => !ways.has(id));
      const next = await this.#targetsOf(near);
      const failed = verdict && (await this.#judged(near, verdict));
      reached = near.flatMap(({ id, url, isSeed }) => {
        const onward = ways.get(next.get(id) ?? 0);
        return onward && !failed?.has(id) ? { id, url, targetId: onward.targetId, isSeed } : [];
      });
      for (const way of reached) ways.set(way.id, way);
    }
    return ways;
  }

  async #targetsOf(redirects: readonly StoredRedirect[]): Promise<Map<number, number | null>> {
    const ids = new Map<string, number | null>();
    for (const some of slices([...new Set(redirects.flatMap(({ to }) => [to, this.plain(to)]))])) {
      for (const [index, id] of (await this.urls.graph.idsOf(some)).entries()) ids.set(some[index] ?? "", id);
      await pause(this.signal);
    }
    return new Map(redirects.map(({ id, to }) => [id, ids.get(to) ?? ids.get(this.plain(to)) ?? null]));
  }

  async #judged(redirects: readonly StoredRedirect[], verdict: Verdict): Promise<Set<number>> {
    const ids = new Set<number>();
    for (const some of slices(redirects.filter(({ hasError }) => hasError).map(({ id }) => id))) {
      for (const record of await this.urls.urls(some)) if (verdictOf(record) === verdict) ids.add(record.id);
      await pause(this.signal);
    }
    return ids;
  }
}
