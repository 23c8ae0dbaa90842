import type { Duration, SettingOptions } from "../config/options.js";
import { UsageError } from "../model/errors.js";
import type { ChangeKind, SiteChangeKind } from "../model/page.js";
import { parseDuration } from "../parse/units.js";
import type { AnyChange, Change, ChangeOptions } from "../report/changes/change.js";
import type { ShownPage, ShowOptions } from "../report/changes/show.js";
import type { DigestOptions } from "../report/digest/digest.js";
import type { Digest } from "../report/digest/layout.js";
import { checkCount } from "../report/input.js";
import type { Plan } from "../report/status/plan.js";
import { checkTime, isoOf, type Time } from "../report/time.js";
import type { Parts } from "./parts.js";

export interface PruneOptions {
  /** By default the crawl's own setting. */
  keepVersions?: number | string | undefined;
  olderThan?: Time | undefined;
}

export interface HistoryApi {
  /** Oldest first, unless `limit` says otherwise. */
  changes<const Kind extends string = never>(
    options?: ChangeOptions<Kind>,
  ): AsyncIterable<Change<ChangeKind | Extract<Kind, SiteChangeKind>>>;
  /** Changes for a person to read: all eight kinds and no baseline, unless the options say otherwise. */
  digest(options?: DigestOptions): Promise<Digest>;
  /** Changes as the text of an Atom feed. They need `title` and `redirectTo` among their columns to show those. */
  atom(changes: AsyncIterable<AnyChange>): AsyncIterable<string>;
  /** Moves a cursor past the change with this id. */
  ack(cursor: string, id: number | string): Promise<void>;
  show(url: string, options?: ShowOptions): Promise<ShownPage>;
  /** A page's main content or, if the URL has a fragment, the section that this leads into, with its subsections. */
  markdown(url: string, options?: Pick<ShowOptions, "at">): Promise<string>;
  /** Drops old versions, but never a page's current one. Gives their number, and the bytes given back. */
  prune(options?: PruneOptions): Promise<{ versions: number; bytes: number }>;
  /** What `crawl` would do with these settings, in runs that are `every` apart. Sends nothing, writes nothing and makes no database. */
  plan(options?: SettingOptions & { every?: Duration | undefined }): Promise<Plan>;
}

export function historyApi(parts: Parts): HistoryApi {
  return {
    async *changes<Kind extends string>(options: ChangeOptions<Kind> = {}) {
      const { changeRows, checkCursor } = await import("../report/changes/changes.js");
      if (options.cursor !== undefined) checkCursor(options.cursor);
      // Only the kinds that were asked for come.
      yield* changeRows(await parts.source(), options) as AsyncIterable<
        Change<ChangeKind | Extract<Kind, SiteChangeKind>>
      >;
    },

    digest: async (options = {}) =>
      (await import("../report/digest/digest.js")).digestFor(await parts.source(), options),

    async *atom(changes) {
      const { store, now } = await parts.source();
      const [seed] = await store.seeds.list(0, 1);
      const [last] = await store.history.changes({ afterId: 0, beforeId: Infinity, limit: 1, newestFirst: true });
      yield* (await import("../report/changes/atom.js")).atomFeed(
        changes,
        seed?.url ?? "a crawl",
        isoOf(last?.at ?? now),
      );
    },

    async ack(cursor, typed) {
      const { history } = (await parts.source()).store;
      const id = checkCount("--ack", typed) ?? 0;
      const lastId = await history.lastChangeId();
      if (id > lastId) throw new UsageError(`there is no change ${id} yet; the latest is ${lastId}.`);
      await history.advance((await import("../report/changes/changes.js")).checkCursor(cursor), id);
    },

    show: async (url, options = {}) =>
      (await import("../report/changes/show.js")).showPage(await parts.source(), url, options),

    markdown: async (url, options = {}) =>
      (await import("../report/changes/show.js")).showMarkdown(await parts.source(), url, options),

    async prune({ keepVersions, olderThan } = {}) {
      const { store, settings, now } = await parts.source();
      const keep = checkCount("--keep-versions", keepVersions) ?? settings.keepVersions;
      const before = checkTime("--older-than", olderThan, now) ?? 0;
      return (await import("../admin/prune.js")).prune(store, { keep, before });
    },

    async plan({ every, ...options } = {}) {
      const everyMs = typeof every === "string" ? parseDuration(every) : every;
      if (everyMs !== undefined && !(everyMs && everyMs > 0))
        throw new UsageError(`--every takes a duration such as 1d, not "${every}".`);
      return parts.plan(options, everyMs);
    },
  };
}
