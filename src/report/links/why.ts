import type { FileState } from "../../model/file.js";
import { LIMITS } from "../../model/limits.js";
import { UNMARKED } from "../../model/link-marks.js";
import { roleOf, type SkipReason } from "../../model/page.js";
import type { Settings } from "../../model/settings.js";
import { compileUrlPattern } from "../../parse/pattern.js";
import { formatDuration, formatSize, withCommas } from "../../parse/units.js";
import { Routes } from "../../parse/routes.js";
import { splitUrl } from "../../parse/url.js";
import { type Schedule, scheduleOf } from "../../policy/schedule.js";
import { ScopeRules } from "../../policy/scope.js";
import { shapeOf } from "../../policy/traps/shape.js";
import { Rules } from "../../rules.js";
import type { UrlRecord } from "../../store/urls.js";
import { isoOf, type Source, storedRobots } from "../source.js";
import { typedUrl } from "../typed-url.js";

export interface Why {
  url: string;
  stage: "crawled" | "queued" | "skipped" | "unknown";
  /** Why it is skipped, if it is. */
  reason: SkipReason | null;
  /** The setting or the line of robots.txt that decided it, or that says when it is due. */
  rule: string | null;
  /** All that in a sentence or two. */
  explanation: string;
  foundOn: string | null;
  /** The chain of URLs from a seed or sitemap, its own last. */
  path: string[];
  nextDueAt: string | null;
}

type Explained = Pick<Why, "rule" | "explanation">;

const LONGEST_PATH = 10_000;

export async function why(source: Source, typed: string): Promise<Why> {
  const { store, settings, now } = source;
  const url = await typedUrl(source, typed);
  const rules = new Rules(store, settings);
  const record = await store.urls.url(url);
  if (!record) {
    const skip = rules.scope.skipFor(url, 0, (await rules.hostSeedsFor([url]))(url));
    const refusal =
      skip && (await explainSkip(source, { url, skip, depth: 0, originId: 0, marks: UNMARKED, family: null }));
    const advice = refusal ? `It would be skipped. ${refusal.explanation}` : "Give it as a seed to crawl it.";
    const explanation = `No page, sitemap or feed of this crawl has led to it. ${advice}`;
    const rule = refusal?.rule ?? null;
    return { url, stage: "unknown", reason: null, rule, explanation, foundOn: null, path: [], nextDueAt: null };
  }

  const path = new Set([url]);
  for (let at: UrlRecord | undefined = record; at?.foundOn && path.size < LONGEST_PATH; ) {
    [at] = await store.urls.urls([at.foundOn]);
    if (!at || path.has(at.url)) break;
    path.add(at.url);
  }
  const { skip, rule, runAt, askedAt } = record;
  const stage = skip ? "skipped" : askedAt === null ? "queued" : "crawled";
  const dueAt =
    stage === "crawled" && rule !== null
      ? rules.recrawl.timetable(now).dueAt(rule, runAt ?? 0, askedAt ?? 0, record.priority)
      : null;
  const explained = skip ? await explainSkip(source, { ...record, skip }) : explainState(record, rules);
  const file = await source.store.files.state(record.id);
  const asked = `${file ? "Last time" : "Asked for its status only"}, it gave ${record.error ?? record.status}`;
  const checked = record.isChecked && askedAt !== null ? ` ${asked}.` : "";
  const outage = record.outage === null ? "" : ` Its site did not answer when it was last tried (${record.outage}).`;
  return {
    url,
    stage,
    reason: skip,
    rule: file && record.role === "asset" ? ruleForFile(record, source.settings, rules) : explained.rule,
    explanation: explained.explanation + checked + (file ? explainFile(file, record.error) : "") + outage,
    foundOn: [...path][1] ?? null,
    path: [...path].reverse(),
    nextDueAt: dueAt !== null && Number.isFinite(dueAt) ? isoOf(dueAt || now) : null,
  };
}

function ruleForFile({ url }: UrlRecord, { assets }: Settings, { scope }: Rules): string {
  return assets ? "--assets" : scope.downloads(url) ? "--download" : "--check-assets";
}

/** `told` is the error that has been named already. */
function explainFile({ lastWithBytes: kept, error, isUnused }: FileState, told: string | null): string {
  return [
    kept?.bytes &&
      ` It is stored as a file (${kept.contentType}, ${formatSize(kept.bytes.size)}), as of ${isoOf(kept.at)}.`,
    error !== null && error !== told && ` Its last answer was not stored (${error}).`,
    isUnused && " It is excluded or no page uses it any more, so it is not downloaded.",
  ]
    .filter(Boolean)
    .join("");
}

function explainState(record: UrlRecord, rules: Rules): Explained {
  const { role, state, status, error, redirectTo, askedAt } = record;
  if (role === "asset") return { rule: "--check-assets", explanation: "It is an image, script or style." };
  if (role === "listing") {
    const failure = error ? ` Its last reading failed: ${error}.` : "";
    const explanation = `It is a sitemap or feed, which is read for its URLs and has no record.${failure}`;
    return { rule: null, explanation };
  }
  if (askedAt === null) {
    const explanation = `It waits for its first visit, at depth ${record.depth} on a host of priority ${record.priority}.`;
    return { rule: null, explanation };
  }
  const outcome = state === "failed" ? `failed (${error})` : `gave ${status}${redirectTo ? `, to ${redirectTo}` : ""}`;
  const due = explainSchedule(scheduleOf(record.rule), rules);
  return {
    rule: due.rule,
    explanation: `Its last visit, at ${isoOf(askedAt)}, ${outcome}. ${due.explanation}${explainRole(record)}`,
  };
}

function explainRole(record: UrlRecord): string {
  if (roleOf(record) === "content") return "";
  const what = record.copyOf === null ? "one of the site's tools" : `a copy of ${record.copyOf}`;
  return ` It is ${what}, so the mirror, search and changes have it only with --all-pages. ${OVERRULE}`;
}

function explainSchedule(schedule: Schedule, { recrawl, settings }: Rules): Explained {
  if (schedule.kind === "requeued") return { rule: "requeue", explanation: "It has been made due now." };
  if (schedule.kind === "hinted")
    return { rule: "lastmod", explanation: "It is due, since a sitemap or feed dates it after that." };
  const interval = formatDuration(recrawl.intervalMs(schedule));
  let rule = `--recrawl-after ${schedule.kind === "rule" ? `${schedule.rule}=` : ""}${interval}`;
  if (schedule.kind === "every") rule = `every=${interval}`;
  else if (settings.adaptive && recrawl.rateOf(schedule) !== undefined) rule = "--adaptive";
  const when = interval === "never" ? "never due again" : `due again after about ${interval}`;
  return { rule, explanation: `It is ${when} (${rule}).` };
}

const OVERRULE = "If it is a page that you want, give --treat-as-content with a pattern that it matches.";

const SCOPES: Record<Settings["scope"], string> = {
  host: "No seed has its host and port.",
  prefix: "It is under no seed's folder.",
  domain: "No seed has its domain and port.",
  any: "It was out of scope, and the next run will let it in.",
};

async function explainSkip(
  source: Source,
  {
    url,
    skip,
    depth,
    originId,
    marks,
    family,
  }: Pick<UrlRecord, "url" | "depth" | "originId" | "marks" | "family"> & { skip: SkipReason },
): Promise<Explained> {
  const { settings } = source;
  const by = (rule: string, explanation: string): Explained => ({
    rule,
    explanation: `${explanation.replace(/\.$/, "")} (${rule}).`,
  });
  switch (skip) {
    case "out-of-scope":
      return by(`--scope ${settings.scope}`, SCOPES[settings.scope]);
    case "excluded": {
      const pattern = settings.exclude.find((each) => compileUrlPattern(each)(url));
      if (new Routes(settings.render).pageOf(url) !== url)
        return by("--render", "It is a hash route of a page that is no longer rendered.");
      if (pattern !== undefined) return by(`--exclude ${pattern}`, "It matches a pattern that is left out.");
      const includes = settings.include.map((each) => `--include ${each}`).join(" ");
      return by(includes || "--exclude", "It is not among the URLs to include.");
    }
    case "too-deep":
      return by(`--max-depth ${settings.maxDepth}`, `The shortest known way to it is ${depth} links from a seed.`);
    case "robots": {
      const line = (await storedRobots(source, originId))?.blockedBy(splitUrl(url).target);
      return by(line || "robots.txt", `${splitUrl(url).origin}/robots.txt forbids it.`);
    }
    case "trap":
      return by(
        "--trap-guard",
        `Pages like it, of the form ${shapeOf(url)}, had stopped saying anything new. \`crawlite requeue\` gives it another chance.`,
      );
    case "action": {
      const lenient = new ScopeRules({ ...settings, hasCredentials: false }).actionRule(url, marks);
      const rule =
        lenient ?? new ScopeRules({ ...settings, hasCredentials: true }).actionRule(url, marks) ?? "an action";
      const doubt = lenient === null ? "Since the crawl has credentials, it is enough that it" : "It";
      return { rule, explanation: `${doubt} could alter something or sign out, going by ${rule}. ${OVERRULE}` };
    }
    case "tool":
      return {
        rule: family,
        explanation: `URLs like it, of the form ${family}, have been tools such as edit forms and histories. ${OVERRULE}`,
      };
    case "nofollow":
      return {
        rule: "nofollow",
        explanation: "Only pages that say nofollow link to it. --ignore-nofollow follows their links.",
      };
    case "refused":
      return {
        rule: "follow",
        explanation:
          "The follow function of the program that ran the crawl refused every link to it that it was asked about. To crawl it, give it as a seed, or have follow accept a link to it.",
      };
    case "too-long":
      return by("urlLength", `It has more than ${withCommas(LIMITS.urlLength)} characters.`);
    case "private-address":
      return by("--no-allow-private", "Its address is private, and no seed names its host.");
  }
}
