import { DAY } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import type { ChangeQuery, StoredChange } from "../../store/history.js";
import type { AnyChange, ChangeOptions } from "../changes/change.js";
import { changeRows } from "../changes/changes.js";
import { sitewideByOrigin } from "../changes/sitewide.js";
import type { Source } from "../source.js";

/** Changes that are this many nights from another show what is routine. The half is slack for cron. */
const ROUTINE_NIGHTS = 6.5;
const BURST_NIGHTS = 0.75;
const BURST_CHANGES = 100;
const PACE_NIGHTS = 30;
const RUNS_TIMED = 9;
const NEAREST_OF_PAGE = 5;
/** A site may have several sitewide edits in a night, and they cost nothing to read. */
const NEAREST_OF_SITE = 20;

type Dated = Pick<StoredChange, "id" | "at">;

/** What the stored history says of the changes in a digest. */
export class Past {
  #sitewide: Promise<Map<string, Dated[]>> | undefined;

  private constructor(
    private readonly source: Source,
    /** The time from one look at a page to the next, and at least a day. */
    private readonly nightMs: number,
  ) {}

  static async of(source: Source): Promise<Past> {
    const starts = (await source.store.runs.list(RUNS_TIMED)).map(({ startedAt }) => startedAt);
    const gaps = starts.slice(1).map((at, n) => (starts[n] ?? at) - at);
    const usualGap = gaps.length < 3 ? 0 : (gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? 0);
    const { recrawlMs } = source.settings;
    return new Past(source, Math.max(DAY, usualGap, Number.isFinite(recrawlMs) ? recrawlMs : 0));
  }

  /** How often a page had changed lately, and how long it had been still. */
  async paceBefore(change: AnyChange): Promise<{ pace: number; stillMs: number | null }> {
    const at = Date.parse(change.at);
    const earlier = await this.#ofPage(change, {
      afterId: 0,
      beforeId: change.id,
      limit: PACE_NIGHTS,
      newestFirst: true,
    });
    const recent = earlier.filter((each) => each.kind === "changed" && at - each.at <= PACE_NIGHTS * this.nightMs);
    return { pace: recent.length, stillMs: earlier[0] ? at - earlier[0].at : null };
  }

  /** The ids of the changes nearest to this one, before or after it: of its page or, if it is sitewide, of its site. */
  async around(change: AnyChange): Promise<number[]> {
    const { id, kind, url } = change;
    const at = Date.parse(change.at);
    const query = { kinds: ["changed"], limit: NEAREST_OF_PAGE } as const;
    const others: Dated[] =
      kind === "sitewide"
        ? ((await (this.#sitewide ??= sitewideByOrigin(this.source.store))).get(splitUrl(url).origin) ?? [])
        : [
            ...(await this.#ofPage(change, { ...query, afterId: 0, beforeId: id, newestFirst: true })),
            ...(await this.#ofPage(change, { ...query, afterId: id, beforeId: Number.POSITIVE_INFINITY })),
          ];
    const nightsTo = (other: Dated): number => Math.abs(other.at - at) / this.nightMs;
    const nearest = others
      .filter((other) => other.id !== id && nightsTo(other) <= ROUTINE_NIGHTS)
      .sort((a, b) => nightsTo(a) - nightsTo(b))
      .slice(0, kind === "sitewide" ? NEAREST_OF_SITE : NEAREST_OF_PAGE);
    if (kind !== "sitewide" && nearest.length > 0 && nearest.every((other) => nightsTo(other) < BURST_NIGHTS)) {
      // A page that was still until today, and is then edited again and again, has news and no routine.
      const earlier = await this.#ofPage(change, { afterId: 0, beforeId: id, limit: BURST_CHANGES, newestFirst: true });
      const before = earlier.find((other) => nightsTo(other) >= BURST_NIGHTS);
      if (before && (before.kind !== "changed" || nightsTo(before) > ROUTINE_NIGHTS)) return [];
    }
    return nearest.map((other) => other.id);
  }

  /** One change again, with what `options` add to it. */
  async read(id: number, kind: string, options: ChangeOptions): Promise<AnyChange | null> {
    const one = { kind, before: id + 1, limit: 1, allPages: true };
    for await (const change of changeRows(this.source, { ...options, ...one })) return change.id === id ? change : null;
    return null;
  }

  async #ofPage({ id, kind }: AnyChange, query: ChangeQuery): Promise<StoredChange[]> {
    const { history } = this.source.store;
    const [own] = await history.changes({ afterId: id - 1, beforeId: id + 1, limit: 1, kinds: [kind] });
    return own ? history.changes({ ...query, pageId: own.pageId }) : [];
  }
}
