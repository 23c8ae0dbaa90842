// What has become of a URL that is in the crawl, and when it is due again.
import { type Cause, causeOf, type FailureKind } from "../../model/failure.js";
import type { FileState } from "../../model/file.js";
import { causeOfPage, roleOf } from "../../model/page.js";
import { durationInWords, formatDuration, formatSize, SECOND } from "../../parse/units.js";
import { scheduleOf } from "../../policy/schedule.js";
import type { Rules } from "../../rules.js";
import type { UrlRecord } from "../../store/urls.js";
import { forbiddingLine } from "../robots.js";
import type { Source } from "../source.js";
import { type Explained, IGNORE_ROBOTS, OVERRULE, robotsForbids } from "./why-skip.js";

const FAILURES: Record<Cause, string> = {
  blocked: "the site blocked the crawler",
  "sign-in": "the site asked for a sign-in",
  placeholder: "a placeholder stood in for the page",
  http: "the site answered with an error",
  network: "no usable answer came over the network",
  limit: "it ran into one of the crawler's limits",
  selector: "the page lacks a required element",
};

export function sentences(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(" ");
}

/** Null if it is never due. */
export function dueAtOf({ rule, runAt, askedAt, priority }: UrlRecord, { recrawl }: Rules, now: number): number | null {
  const dueAt = rule === null ? null : recrawl.timetable(now).dueAt(rule, runAt ?? 0, askedAt ?? 0, priority);
  return dueAt !== null && Number.isFinite(dueAt) ? dueAt || now : null;
}

export async function explainAdmitted(source: Source, rules: Rules, record: UrlRecord): Promise<Explained> {
  const { url, role, error, askedAt, depth, priority } = record;
  if (role === "asset") {
    const rule = (await source.store.files.state(record.id)) ? ruleForFile(url, rules) : "--check-assets";
    return { rule, explanation: "It is an image, script or style." };
  }
  if (role === "listing") {
    const failure = error && `Its last reading failed: ${error}.`;
    const explanation = sentences("It is a sitemap or feed, which is read for its URLs and has no record.", failure);
    return { rule: null, explanation };
  }
  if (askedAt === null) {
    const waits = `It waits for its first visit, at depth ${depth} on a host of priority ${priority}.`;
    const line = await forbiddingLine(source, url);
    const refusal = line && `It will be skipped then, since ${robotsForbids(url, line)} ${IGNORE_ROBOTS}`;
    return { rule: line, explanation: sentences(waits, refusal) };
  }
  const due = explainSchedule(record, rules, source.now);
  const visit = `Its last visit, ${ago(askedAt, source.now)}, ${outcomeOf(record)}.`;
  return { rule: due.rule, explanation: sentences(visit, due.explanation, explainRole(record)) };
}

/** What is known of it whether or not it is skipped: its check, its stored file and its site's outage. */
export async function explainRequests({ store, now }: Source, record: UrlRecord): Promise<string> {
  const { isChecked, askedAt, error, status, outage, outageKind } = record;
  const file = await store.files.state(record.id);
  const asked = `${file ? "Last time" : "Asked for its status only"}, it gave ${error ?? status}.`;
  return sentences(
    isChecked && askedAt !== null && asked,
    file && explainFile(file, error, now),
    outage !== null && explainOutage(outage, outageKind),
  );
}

export function explainOutage(error: string, kind: FailureKind | null): string {
  const isSilent = kind === null || causeOf(kind) === "network";
  return `Its site ${isSilent ? "did not answer" : "could not be crawled"} when it was last tried (${error}).`;
}

function ago(at: number, now: number): string {
  return now - at < SECOND ? "just now" : `${durationInWords(now - at)} ago`;
}

function outcomeOf(record: UrlRecord): string {
  const { status, error, redirectTo } = record;
  const cause = causeOfPage(record);
  if (cause) return `failed because ${FAILURES[cause]} (${error})`;
  return `gave ${status}${redirectTo ? `, to ${redirectTo}` : ""}`;
}

function explainSchedule(record: UrlRecord, rules: Rules, now: number): Explained {
  const { recrawl, settings } = rules;
  const schedule = scheduleOf(record.rule);
  if (schedule.kind === "requeued") return { rule: "requeue", explanation: "It is due now, since it was requeued." };
  if (schedule.kind === "hinted")
    return { rule: "lastmod", explanation: "It is due now, since a sitemap or feed dates it after that." };
  const interval = formatDuration(recrawl.intervalMs(schedule));
  let rule = `--recrawl-after ${schedule.kind === "rule" ? `${schedule.rule}=` : ""}${interval}`;
  if (schedule.kind === "every") rule = `every=${interval}`;
  else if (settings.adaptive && recrawl.rateOf(schedule) !== undefined) rule = "--adaptive";
  const dueAt = dueAtOf(record, rules, now);
  if (dueAt === null) return { rule, explanation: `It is never due again (${rule}).` };
  const when = dueAt <= now ? "due now" : `due again in ${durationInWords(dueAt - now)}`;
  return { rule, explanation: `It is ${when} (${rule}).` };
}

function explainRole(record: UrlRecord): string | null {
  if (roleOf(record) === "content") return null;
  const what = record.copyOf === null ? "one of the site's tools" : `a copy of ${record.copyOf}`;
  return `It is ${what}, so the mirror, search and changes have it only with --all-pages. If it is a page that you want, ${OVERRULE}.`;
}

function ruleForFile(url: string, { settings, scope }: Rules): string {
  return settings.assets ? "--assets" : scope.downloads(url) ? "--download" : "--check-assets";
}

/** `told` is the error that has been named already. */
function explainFile({ lastWithBytes: kept, error, isUnused }: FileState, told: string | null, now: number): string {
  return sentences(
    kept?.bytes &&
      `It is stored as a file (${kept.contentType}, ${formatSize(kept.bytes.size)}), which came ${ago(kept.at, now)}.`,
    error !== null && error !== told && `Its last answer was not stored (${error}).`,
    isUnused && "It is excluded or no page uses it any more, so it is not downloaded.",
  );
}
