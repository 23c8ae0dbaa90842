// What each reason for a skip means, and which setting lifts it.
import { LIMITS } from "../../model/limits.js";
import type { SkipReason } from "../../model/page.js";
import type { Settings } from "../../model/settings.js";
import { compileUrlPattern } from "../../parse/pattern.js";
import { withCommas } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import { ScopeRules } from "../../policy/scope.js";
import { shapeOf } from "../../policy/traps/shape.js";
import type { UrlRecord } from "../../store/urls.js";

export interface Explained {
  rule: string | null;
  explanation: string;
}

interface Obstacle extends Explained {
  /** What lifts it, other than a seed: in words that follow "To crawl it,", and as the settings that this would change. */
  remedy?: { advice: string; settings?: Partial<Settings> };
}

type Skipped = Pick<UrlRecord, "url" | "depth" | "marks" | "family"> & { skip: SkipReason };

export const OVERRULE = "give --treat-as-content with a pattern that it matches";
export const IGNORE_ROBOTS = "Only --ignore-robots overrules robots.txt; give it only if the site's owner agrees.";

const SCOPES: Record<Settings["scope"], string> = {
  host: "No seed has its host and port",
  prefix: "It is under no seed's folder",
  domain: "No seed has its domain and port",
  any: "It was out of scope",
};

export function robotsForbids(url: string, line: string): string {
  return `${splitUrl(url).origin}/robots.txt forbids it (${line}).`;
}

/** The entries of `--exclude` that it matches. */
export function excluding(url: string, { exclude }: Settings): string[] {
  return exclude.filter((pattern) => compileUrlPattern(pattern)(url));
}

export function takeOut(patterns: readonly string[]): string {
  return `take ${patterns.join(" and ")} out of the setting exclude (\`crawlite config unset exclude PATTERN\`)`;
}

function by(rule: string, cause: string): Explained {
  return { rule, explanation: `${cause} (${rule}).` };
}

/** `line` is that of `forbiddingLine`. */
export function obstacleOf(skipped: Skipped, settings: Settings, line: string | null): Obstacle {
  const { url, skip, depth, marks, family } = skipped;
  const asContent = { advice: OVERRULE, settings: { treatAsContent: ["/"] } };
  switch (skip) {
    case "out-of-scope":
      return by(`--scope ${settings.scope}`, SCOPES[settings.scope]);
    case "excluded":
      return exclusionOf(url, settings);
    case "too-deep":
      return {
        ...by(`--max-depth ${settings.maxDepth}`, `The shortest known way to it is ${depth} links from a seed`),
        remedy: { advice: `give --max-depth ${depth}`, settings: { maxDepth: depth } },
      };
    case "robots":
      return { rule: line ?? "robots.txt", explanation: robotsForbids(url, line ?? "robots.txt") };
    case "trap":
      return {
        ...by("--trap-guard", `Pages like it, of the form ${shapeOf(url)}, had stopped saying anything new`),
        remedy: { advice: "run `crawlite requeue` with a pattern that it matches" },
      };
    case "action": {
      const ruleWith = (hasCredentials: boolean) =>
        new ScopeRules({ ...settings, hasCredentials }).actionRule(url, marks);
      const lenient = ruleWith(false);
      const rule = lenient ?? ruleWith(true) ?? "an action";
      const doubt = lenient === null ? "Since the crawl has credentials, it is enough that it" : "It";
      return { rule, explanation: `${doubt} could alter something or sign out, going by ${rule}.`, remedy: asContent };
    }
    case "tool":
      return {
        rule: family,
        explanation: `URLs like it, of the form ${family}, have been tools such as edit forms and histories.`,
        remedy: asContent,
      };
    case "nofollow":
      return {
        rule: "nofollow",
        explanation: "Only pages that say nofollow link to it.",
        remedy: { advice: "give --ignore-nofollow", settings: { ignoreNofollow: true } },
      };
    case "refused":
      return {
        rule: "follow",
        explanation:
          "The follow function of the program that ran the crawl refused every link to it that it was asked about.",
        remedy: { advice: "have follow accept a link to it" },
      };
    case "too-long":
      return by("urlLength", `It has more than ${withCommas(LIMITS.urlLength)} characters`);
    case "private-address":
      return {
        ...by("--no-allow-private", "Its address is private, and no seed names its host"),
        remedy: { advice: "give --allow-private" },
      };
  }
}

function exclusionOf(url: string, settings: Settings): Obstacle {
  const patterns = excluding(url, settings);
  if (patterns.length > 0) {
    return {
      ...by(`--exclude ${patterns[0]}`, "It matches a pattern that is left out"),
      remedy: { advice: takeOut(patterns), settings: { exclude: [] } },
    };
  }
  return {
    ...by(
      settings.include.map((each) => `--include ${each}`).join(" ") || "--exclude",
      "It is not among the URLs to include",
    ),
    remedy: {
      advice: "add a pattern that it matches with `crawlite config set include PATTERN`",
      settings: { include: [] },
    },
  };
}
