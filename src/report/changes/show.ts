import { UsageError } from "../../model/errors.js";
import type { ChangeKind } from "../../model/page.js";
import { markdownOf, sectionAt, textSectionsOf } from "../../parse/markdown/markdown.js";
import type { StoredPage } from "../../store/pages.js";
import { checkColumns, type FullRecord, RECORD_COLUMNS } from "../columns.js";
import { asThen } from "../page-view.js";
import { Recorder } from "../records.js";
import type { Source } from "../source.js";
import { checkTime, isoOf, type Time } from "../time.js";
import { standingFor, typedUrl } from "../typed-url.js";
import { linksOfVersion } from "../version-links.js";
import { asAfter } from "./described.js";
import { setAsideDiff } from "./differences.js";

export interface ShowOptions {
  /** The page as it was known at this time. */
  at?: Time | undefined;
  /** Columns beside those of the record. */
  columns?: readonly string[] | undefined;
}

export interface ShownPage extends FullRecord {
  version: number | null;
  /** Given with the column `links`. If false, they are empty because the HTML of this earlier version was not kept. */
  linksKept?: boolean;
  /** What has come to differ since this version began and was no change, as a unified diff. Null if nothing has. */
  setAside: string | null;
  /** Oldest first. A version that is no longer `kept` cannot be shown. */
  history: { id: number; kind: ChangeKind; at: string; version: number; kept: boolean }[];
}

/** So many of a page's anchors are named when it has not the one that was asked for. */
const ANCHORS_NAMED = 8;

export async function showPage(source: Source, typed: string, options: ShowOptions): Promise<ShownPage> {
  const columns = checkColumns([...RECORD_COLUMNS, ...(options.columns ?? [])]);
  const { page, history } = await findPage(source, typed, options.at);
  const record = await new Recorder(
    source,
    columns.filter((name) => name !== "links"),
  ).recordOf(page);
  const links = columns.includes("links") ? await linksOfVersion(source, page) : undefined;
  const linked = links !== undefined && { links: links ?? [], linksKept: links !== null };
  const version = page.content?.number ?? null;
  return { ...record, ...linked, version, setAside: await setAsideOf(source, page), history };
}

async function setAsideOf({ store }: Source, { id: pageId, content }: StoredPage): Promise<string | null> {
  if (!content) return null;
  const { number } = content;
  const [latest] = await store.history.pagesAt([{ pageId, number, isLatest: true }], true);
  if (!latest?.content || latest.content.fetchedAt === content.at) return null;
  const [first] = await store.history.pagesAt([{ pageId, number }], true);
  return first ? setAsideDiff(first, latest) : null;
}

/** The main content of a page or, if the URL has a fragment, the section that this leads into. */
export async function showMarkdown(source: Source, typed: string, options: Pick<ShowOptions, "at">): Promise<string> {
  const { page } = await findPage(source, typed, options.at);
  const content = await new Recorder(source, []).contentOf(page);
  if (!content) {
    const reason = page.content
      ? "its body was not stored"
      : `it is ${page.state === "redirect" ? `a redirect to ${page.redirectTo}` : page.state}`;
    throw new UsageError(`${page.url} has no text to show: ${reason}.`);
  }
  // A hash route names the page, and an anchor may follow it.
  const fragment = typed
    .split("#")
    .slice(page.url.includes("#") ? 2 : 1)
    .join("#");
  const section = fragment === "" ? null : sectionAt(content, fragment);
  if (section !== null) return section;
  // To a browser, these are the top of any page, or where its routes start.
  if (/^(?:top|!?\/)?$/i.test(fragment)) return markdownOf(content);
  const anchors = textSectionsOf(content, page.url).flatMap(({ anchor }) => anchor ?? []);
  const near = anchors.filter((anchor) => anchor.toLowerCase().includes(fragment.toLowerCase()));
  const named = (near.length > 0 ? near : anchors).slice(0, ANCHORS_NAMED).map((anchor) => `#${anchor}`);
  const advice = named.length > 0 ? `Try ${named.join(", ")}.` : "None of its sections has one.";
  throw new UsageError(`the main content of ${page.url} has no anchor #${fragment}. ${advice}`);
}

async function findPage(
  source: Source,
  typed: string,
  time: Time | undefined,
): Promise<{ page: StoredPage; history: ShownPage["history"] }> {
  const { store, now } = source;
  const at = checkTime("--at", time, now);
  // A URL that has given way to one without a dropped parameter may have a past of its own.
  const past = at === undefined ? null : await store.pages.page(await typedUrl(source, typed));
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
    const after = asAfter(asThen(then), change);
    // A page may have gone and come back with the same version, so its dates go by the change.
    const isAsNow = change === changes.at(-1) && after.lastCrawledAt === page.lastCrawledAt;
    page = isAsNow ? after : { ...after, lastCrawledAt: change.at, lastChangedAt: change.at, responseMs: null };
  }
  const numbers = new Set(versions.map(({ number }) => number));
  const history = changes.map(({ id, kind, at, version }) => {
    return { id, kind, at: isoOf(at), version, kept: numbers.has(version) };
  });
  return { page, history };
}
