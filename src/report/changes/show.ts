import { UsageError } from "../../model/errors.js";
import type { ChangeKind } from "../../model/page.js";
import { checkColumns, type FullRecord, RECORD_COLUMNS } from "../columns.js";
import { asThen } from "../page-view.js";
import { Recorder } from "../records.js";
import { checkTime, checkUrl, isoOf, type Source, type Time } from "../source.js";
import { standingFor } from "../typed-url.js";
import { asAfter } from "./changes.js";

export interface ShowOptions {
  /** The page as it was known at this time. */
  at?: Time | undefined;
  /** Columns beside those of the record. */
  columns?: readonly string[] | undefined;
}

export interface ShownPage extends FullRecord {
  version: number | null;
  /** Oldest first. A version that is no longer `kept` cannot be shown. */
  history: { id: number; kind: ChangeKind; at: string; version: number; kept: boolean }[];
}

export async function showPage(source: Source, typed: string, options: ShowOptions): Promise<ShownPage> {
  const { store, now } = source;
  const at = checkTime("--at", options.at, now);
  const recorder = new Recorder(source, checkColumns([...RECORD_COLUMNS, ...(options.columns ?? [])]));
  // A URL that has given way to one without a dropped parameter may have a past of its own.
  const past = at === undefined ? null : await store.pages.page(checkUrl(typed));
  const url = past?.url ?? (await standingFor(source, typed));
  let page = past ?? (await store.pages.page(url));
  if (!page) {
    const fate = (await store.urls.url(url))?.role === "forgotten" ? "has been forgotten" : "has not been crawled";
    throw new UsageError(`${url} ${fate}. To learn why, run: crawlite why ${url}`);
  }
  const changes = (await store.history.changesOf(page.id)).filter(({ version }) => version > 0);
  const versions = await store.history.versionsOf(page.id);

  if (at !== undefined && at < page.lastCrawledAt) {
    const change = changes.findLast((each) => each.at <= at);
    const [then] = change ? await store.history.pagesAt([{ pageId: page.id, number: change.version }], true) : [];
    if (!change || !then?.content) {
      const oldest = versions[0] ? `The oldest is of ${isoOf(versions[0].at)}.` : "It has never had content.";
      throw new UsageError(`no version of ${url} is kept from ${isoOf(at)}. ${oldest}`);
    }
    page = asAfter(asThen(then), change);
  }
  const numbers = new Set(versions.map(({ number }) => number));
  const history = changes.map(({ id, kind, at, version }) => {
    return { id, kind, at: isoOf(at), version, kept: numbers.has(version) };
  });
  return { ...(await recorder.recordOf(page)), version: page.content?.number ?? null, history };
}
