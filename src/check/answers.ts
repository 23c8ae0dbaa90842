// What a crawl's record of a URL says of the links to it.
import { STATUS_CODES } from "node:http";
import type { SkipReason } from "../model/page.js";
import { troubleOf, verdictOf } from "../report/links/verdict.js";
import type { UrlRecord } from "../store/urls.js";
import { type Answer, unchecked } from "./site.js";

const BY_CONTENT = "--treat-as-content PATTERN overrules that";

export const NOT_ASKED: Record<Exclude<SkipReason, "out-of-scope" | "excluded" | "refused">, string> = {
  robots: "robots.txt forbids it; --ignore-robots overrules that",
  "private-address": "its address is private; --allow-private overrules that",
  "too-deep": "it is deeper than --max-depth",
  "too-long": "its address is too long to ask",
  trap: "it is one of an endless family of URLs; --no-trap-guard overrules that",
  action: `to ask might alter something or sign out; ${BY_CONTENT}`,
  tool: `others like it were tools, such as edit forms; ${BY_CONTENT}`,
  nofollow: "only pages that say nofollow link to it; --ignore-nofollow overrules that",
};

export const NOT_REACHED = "the check ended before it was asked";

/** What was learned before `since` belongs to an earlier check, and counts for nothing. */
export function answerOf(record: UrlRecord, since: number): Answer {
  const { skip, redirectTo } = record;
  const isAsked = isAskedSince(record, since);
  if (!isAsked && skip !== null && !record.isChecked) {
    if (skip === "out-of-scope") return { kind: "outside" };
    return skip === "excluded" || skip === "refused" ? { kind: "excluded" } : unchecked(NOT_ASKED[skip]);
  }
  if (!isAsked && record.outage === null) return unchecked(NOT_REACHED, true);
  // An outage that came after its answer says nothing against that.
  const latest = isAsked ? { ...record, outage: null } : record;
  const { status, error, errorKind } = troubleOf(latest);
  const verdict = verdictOf(latest);
  if (verdict === "ok")
    return redirectTo === null ? { kind: "ok", document: record.url } : { kind: "redirect", to: redirectTo };
  const isRefused = error === errorKind && (error === "robots" || error === "private-address" || error === "action");
  return { kind: verdict, status, reason: isRefused ? NOT_ASKED[error] : (error ?? reasonOf(status)) };
}

/** Of a URL that it asked for as a sitemap, a crawl keeps no status, but only why it could not read it. */
export function sitemapAnswer(error: string | null): Answer {
  if (error === null) return { kind: "ok", document: null };
  const status = Number(/^HTTP (\d{3})/.exec(error)?.[1]);
  if (status >= 400) return { kind: status === 429 ? "unchecked" : "broken", status, reason: error };
  return unchecked(`it was asked for as a sitemap, and gave none (${error})`);
}

export function isAskedSince({ askedAt }: Pick<UrlRecord, "askedAt">, since: number): boolean {
  return askedAt !== null && askedAt >= since;
}

function reasonOf(status: number | null): string {
  if (status === null) return "it gave no answer";
  return status < 400 ? "the page says that it is not there" : `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
}
