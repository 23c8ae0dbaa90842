// What has changed on each site over some stretch of the history, in counts and a few examples.
import { groupBy } from "../../model/group-by.js";
import { type ChangeKind, isSiteKind } from "../../model/page.js";
import { splitUrl } from "../../parse/url.js";
import type { ChangeTally } from "../../store/history.js";
import type { AnyChange, ChangeOptions } from "../changes/change.js";
import { changeRows } from "../changes/changes.js";
import { SiteNames } from "../digest/site-names.js";
import { checkCount } from "../input.js";
import { pause } from "../pause.js";
import type { Source } from "../source.js";
import { checkTime } from "../time.js";

export interface NewsOptions extends Pick<ChangeOptions, "after" | "since"> {
  /** The most sites, and the most changes of each site-wide kind, to give. By default 20. */
  limit?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface SiteNews {
  origin: string;
  /** What its seeds call it, or else its host. */
  name: string;
  counts: Partial<Record<ChangeKind, number>>;
  /** Up to three of those changes, newest first, with `title`. */
  latest: AnyChange[];
}

/** Some rows, and how many there are in all. */
export interface Excerpt<Row> {
  rows: Row[];
  total: number;
}

export interface News {
  /** The changes up to this one are counted. Give it as `after` to get what follows. */
  lastChangeId: number;
  /** The changes of pages, on all sites. */
  changes: number;
  /** Those with most changes first. */
  sites: Excerpt<SiteNews>;
  /** These two are newest first. */
  sitewide: Excerpt<AnyChange & { name: string }>;
  up: Excerpt<AnyChange & { name: string }>;
}

/** No one statement counts more changes than this, so that the process can do other things in between. */
const IDS_PER_READ = 50_000;
const EXAMPLES = 3;
/** Examples are looked for only so far back from a site's last change. */
const IDS_FOR_EXAMPLES = 10_000;

export async function newsOf(source: Source, options: NewsOptions): Promise<News> {
  const { store } = source;
  const limit = checkCount("limit", options.limit) ?? 20;
  const lastChangeId = await store.history.lastChangeId();
  const tallies = await talliesOf(source, options, lastChangeId);
  const names = new SiteNames(store.seeds);

  /** The latest `most` of the changes that `some` tallies count. */
  async function latest(some: readonly ChangeTally[], most: number, more: ChangeOptions): Promise<AnyChange[]> {
    const rows: AnyChange[] = [];
    if (some.length === 0) return rows;
    const range = { after: options.after, since: options.since, before: lastIdOf(some) + 1, baseline: false };
    for await (const row of changeRows(source, { ...range, limit: Math.min(most, sumOf(some)), ...more }))
      rows.push(row);
    return rows;
  }

  async function ofKind(kind: "sitewide" | "up"): Promise<News["up"]> {
    const some = tallies.filter((tally) => tally.kind === kind);
    const rows = [];
    for (const change of await latest(some, limit, { kind }))
      rows.push({ ...change, name: await names.of(kind === "up" ? change.url : `${splitUrl(change.url).origin}/`) });
    return { rows, total: sumOf(some) };
  }

  const ofPages = tallies.filter(({ kind }) => !isSiteKind(kind));
  const byOrigin = [...groupBy(ofPages, ({ origin }) => origin)].sort(([, a], [, b]) => sumOf(b) - sumOf(a));
  const sites: SiteNews[] = [];
  for (const [origin, some] of byOrigin.slice(0, limit)) {
    const after = Math.max(options.after ?? 0, lastIdOf(some) - IDS_FOR_EXAMPLES);
    sites.push({
      origin,
      name: await names.of(`${origin}/`),
      counts: Object.fromEntries(some.map(({ kind, changes }) => [kind, changes])),
      latest: await latest(some, EXAMPLES, { origin, after, columns: ["title"] }),
    });
  }
  return {
    lastChangeId,
    changes: sumOf(ofPages),
    sites: { rows: sites, total: byOrigin.length },
    sitewide: await ofKind("sitewide"),
    up: await ofKind("up"),
  };
}

/** One for each origin and kind. */
async function talliesOf(source: Source, options: NewsOptions, lastChangeId: number): Promise<ChangeTally[]> {
  const filter = { since: checkTime("since", options.since, source.now) ?? 0, minor: source.settings.allPages };
  const tallies = new Map<string, ChangeTally>();
  for (let afterId = options.after ?? 0; afterId < lastChangeId; afterId += IDS_PER_READ) {
    await pause(options.signal);
    const beforeId = Math.min(afterId + IDS_PER_READ, lastChangeId) + 1;
    for (const tally of await source.store.history.tally({ ...filter, afterId, beforeId })) {
      const key = `${tally.origin} ${tally.kind}`;
      tallies.set(key, { ...tally, changes: tally.changes + (tallies.get(key)?.changes ?? 0) });
    }
  }
  return [...tallies.values()];
}

const sumOf = (tallies: readonly ChangeTally[]): number => tallies.reduce((sum, { changes }) => sum + changes, 0);
const lastIdOf = (tallies: readonly ChangeTally[]): number =>
  tallies.reduce((last, { lastId }) => Math.max(last, lastId), 0);
