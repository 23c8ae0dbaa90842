// Why a URL is not crawled, and what would change that. Several things may keep one out, and advice has to get past all.
import { LIMITS } from "../../model/limits.js";
import { MARK, UNMARKED } from "../../model/link-marks.js";
import type { SkipReason } from "../../model/page.js";
import type { Settings } from "../../model/settings.js";
import { Routes } from "../../parse/routes.js";
import { splitUrl } from "../../parse/url.js";
import { ScopeRules } from "../../policy/scope.js";
import type { Rules } from "../../rules.js";
import type { UrlRecord } from "../../store/urls.js";
import { forbiddingLine } from "../robots.js";
import type { Source } from "../source.js";
import { siteOf } from "../typed-url.js";
import { excluding, type Explained, IGNORE_ROBOTS, obstacleOf, robotsForbids, takeOut } from "./why-skip.js";
import { explainOutage, sentences } from "./why-visit.js";

const AS_SEED = "give it as a seed";
const NO_WAY = "Not even a seed may be that long.";
const LET_IN = "The rules that it was skipped under have changed, and the next run will let it in.";

/** The skips that rest on nothing but settings and seeds, which may have changed since. An action also rests on credentials. */
const BY_SETTINGS: readonly SkipReason[] = ["out-of-scope", "excluded", "too-deep", "nofollow"];

export async function explainUnknown(source: Source, rules: Rules, url: string): Promise<Explained> {
  const unseen = "No page, sitemap or feed of this crawl has led to it.";
  const skip = rules.scope.skipFor(url, 0, (await rules.hostSeedsFor([url]))(url));
  const line = await forbiddingLine(source, url);
  const obstacle = skip && obstacleOf({ url, skip, depth: 0, marks: UNMARKED, family: null }, source.settings, line);
  const wouldBe = obstacle && `A link to it would be skipped. ${obstacle.explanation}`;
  const site = await siteOf(source, url);
  const outage = site?.error && explainOutage(site.error, site.errorKind);
  return {
    rule: line ?? obstacle?.rule ?? null,
    explanation: sentences(unseen, wouldBe, await advice(source, { url, skip, line, ways: [AS_SEED] }), outage),
  };
}

export async function explainSkipped(
  source: Source,
  rules: Rules,
  record: UrlRecord & { skip: SkipReason },
): Promise<Explained> {
  const { settings } = source;
  const { url, depth, isSeed } = record;
  const line = await forbiddingLine(source, url);
  const hostSeeds = (await rules.hostSeedsFor([url]))(url);
  const skipWith = (changes: Partial<Settings> = {}, marks = record.marks): SkipReason | null =>
    isSeed ? null : new ScopeRules({ ...settings, ...changes }).skipFor(url, depth, hostSeeds, marks);
  const advise = (skip: SkipReason | null, ...ways: string[]) => advice(source, { url, skip, line, ways });

  if (new Routes(settings.render).pageOf(url) !== url) {
    // As a seed it would stand for its page.
    const cause = "It is a hash route of a page that is no longer rendered (--render).";
    const way = "give --render with a pattern that it matches";
    const isEnough = skipWith({ render: ["/"] }) === null;
    return {
      rule: "--render",
      explanation: sentences(cause, await advise(null, isEnough ? way : `${way}, and ${AS_SEED}`)),
    };
  }
  const patterns = excluding(url, settings);
  // Nothing else excludes a URL that is no page.
  const wasForgotten = record.skip === "excluded" && record.role !== "page" && record.role !== "variant";
  if (wasForgotten && patterns.length > 0) {
    const rule = `--exclude ${patterns[0]}`;
    const cause = `It was forgotten: \`crawlite forget\` deleted what was stored of it, and keeps it out (${rule}).`;
    const isEnough = record.role !== "forgotten" || skipWith({ exclude: [] }) === null;
    return { rule, explanation: sentences(cause, await advise(null, isEnough ? takeOut(patterns) : AS_SEED)) };
  }

  const isOutdated = BY_SETTINGS.includes(record.skip) || (record.skip === "robots" && line === null);
  const skip = isOutdated ? (skipWith() ?? (line === null ? null : "robots")) : record.skip;
  if (skip === null) return { rule: null, explanation: LET_IN };
  const { rule, explanation, remedy } = obstacleOf({ ...record, skip }, settings, line);
  const marks = skip === "refused" ? record.marks & ~MARK.refused : record.marks;
  const ways = remedy && skipWith(remedy.settings, marks) === null ? [remedy.advice, AS_SEED] : [AS_SEED];
  return { rule, explanation: sentences(explanation, skip === "robots" ? IGNORE_ROBOTS : await advise(skip, ...ways)) };
}

interface Case {
  url: string;
  skip: SkipReason | null;
  /** Of robots.txt, if that forbids it. */
  line: string | null;
  /** Any one of these gets it past seeds and settings. */
  ways: string[];
}

async function advice({ store, settings }: Source, { url, skip, line, ways }: Case): Promise<string> {
  if (url.length > LIMITS.urlLength) return NO_WAY;
  const how = ways.join(", or ");
  if (line !== null) {
    const more = ways[0] === AS_SEED ? "Even then it needs a seed." : `Even then you have to ${ways[0]}.`;
    return `A seed alone would not help, since ${robotsForbids(url, line)} ${IGNORE_ROBOTS} ${more}`;
  }
  if (skip === "action" || skip === "tool") return `If it is a page that you want, ${how}.`;
  if (skip !== "out-of-scope") return `To crawl it, ${how}.`;
  const { origin, host } = splitUrl(url);
  const mayForbid = !settings.ignoreRobots && !(await store.frontier.storedHost(origin, host)).robots;
  const widens = `To crawl it, ${how}, which also brings the pages around it into scope.`;
  return sentences(widens, mayForbid && "Its site's robots.txt may still forbid it.");
}
