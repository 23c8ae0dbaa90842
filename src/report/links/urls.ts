import { UsageError } from "../../model/errors.js";
import { type Cause, CAUSES, kindsOf } from "../../model/failure.js";
import { causeOfPage, type Role, roleOf, ROLES, SKIP_REASONS } from "../../model/page.js";
import { unpasted } from "../../parse/typed-text.js";
import { routeIn } from "../../parse/url.js";
import { RecrawlRules } from "../../policy/recrawl.js";
import { type ListedUrl, URL_STAGES } from "../../store/stats.js";
import type { Store } from "../../store/store.js";
import { checkCount, checkOneOf, checkUrl } from "../input.js";
import type { Source } from "../source.js";
import { isoOrNull } from "../time.js";
import { pagesLinkingTo } from "./linkers.js";

/** A URL is listed if it meets all that are given. */
export interface UrlOptions {
  /** `crawled` (the default), one of the states of a crawled page, `due`, `queued`, `skipped` or `any`. */
  stage?: string | undefined;
  /** Text that the URL or the title must hold, as a person types or pastes it. */
  part?: string | undefined;
  /** A status code, or `none` for no answer. Without a `stage`, it gives the pages that `survey` counts under that status. */
  status?: number | string | undefined;
  /** Why it is skipped. It implies that stage. */
  reason?: string | undefined;
  /** Why it has failed. It implies that stage. */
  cause?: string | undefined;
  /** `content`, `copy` or `tool`. */
  role?: string | undefined;
  /** What the URL starts with, exactly. */
  under?: string | undefined;
  /** The `prefix` of a section, for its own pages and not those of its subfolders. */
  folder?: string | undefined;
  /** Only URLs with a higher id, for paging. */
  after?: number | undefined;
  /** By default 100. */
  limit?: number | undefined;
}

/** All but `id`, `url`, `depth` and `skip` are as in a page's record, and are null unless it has been crawled. */
export interface UrlRow extends Omit<ListedUrl, "lastCrawledAt" | "errorKind" | "version" | "ownRole" | "copyOf"> {
  lastCrawledAt: string | null;
  role: Role | null;
  cause: Cause | null;
}

export async function urlRows({ store, settings, now }: Source, options: UrlOptions): Promise<UrlRow[]> {
  const stage = checkOneOf("stages", URL_STAGES, options.stage);
  const reason = checkOneOf("reasons", SKIP_REASONS, options.reason);
  const cause = checkOneOf("causes", CAUSES, options.cause);
  const status = checkStatus(options.status);
  const rows = await store.stats.urls({
    stage: stage ?? (reason ? "skipped" : "crawled"),
    timetable: new RecrawlRules(settings).timetable(now),
    part: checkText("part", options.part),
    dropParams: settings.dropParams,
    status,
    troubled: status !== undefined && !stage && !reason,
    reason,
    errorKinds: cause && kindsOf(cause),
    role: checkOneOf("roles", ROLES, options.role),
    under: checkText("under", options.under),
    folder: checkText("folder", options.folder),
    afterId: options.after ? (checkCount("after", options.after) ?? 0) : 0,
    limit: checkCount("limit", options.limit) ?? 100,
  });
  return rows.map(rowOf);
}

function rowOf({ errorKind, version, ownRole, copyOf, lastCrawledAt, ...row }: ListedUrl): UrlRow {
  return {
    ...row,
    lastCrawledAt: isoOrNull(lastCrawledAt),
    role: version ? roleOf({ ownRole, copyOf }) : null,
    cause: causeOfPage({ state: row.state, errorKind }),
  };
}

function checkStatus(typed: number | string | undefined): number | null | undefined {
  if (typed === undefined) return undefined;
  if (typed === "none") return null;
  if (/^[1-9]\d\d$/.test(String(typed))) return Number(typed);
  throw new UsageError(`status takes a code such as 404, or none for pages that got no answer, not "${typed}".`);
}

function checkText(name: string, text: unknown): string | undefined {
  if (text === undefined || typeof text === "string") return text;
  throw new UsageError(`${name} takes text, not ${JSON.stringify(text)}.`);
}

export async function* linksTo(store: Store, url: string, signal: AbortSignal | undefined): AsyncGenerator<string> {
  const plain = checkUrl(url);
  const target = (await store.urls.url(plain + routeIn(unpasted(url)))) ?? (await store.urls.url(plain));
  if (!target) return;
  for await (const page of pagesLinkingTo(store, new Set([target.id]), signal))
    if (page.id !== target.id) yield page.url;
}
