import { lastLook, type Look, storeLook } from "../admin/look.js";
import { UsageError } from "../model/errors.js";
import type { OutageRow } from "../report/news/down.js";
import type { Excerpt, News, NewsOptions } from "../report/news/news.js";
import type { IgnoreRule, RuleOutcome } from "../report/noisy/rule-trial.js";
import { isoOf } from "../report/time.js";
import type { Parts } from "./parts.js";

export interface NewsApi {
  /** The changes by site, the sitewide ones and the sites that are back. A site's first pass is left out. */
  news(options?: NewsOptions): Promise<News>;
  /** The sites and seeds that are failing now, by default 20 of them. */
  outages(options?: { limit?: number | undefined }): Promise<Excerpt<OutageRow>>;
  /** 0 if there has been no change. */
  lastChangeId(): Promise<number>;
  /** How far a person has seen the changes, and when; null if nobody has. */
  lastLook(): Promise<Look | null>;
  /** Notes that a person has seen the changes up to this one. */
  look(changeId: number): Promise<Look>;
  /** Rules that would hide lines of a `changed` or a `sitewide`, best first. */
  suggestRules(changeId: number): Promise<IgnoreRule[]>;
  /** Tries a rule on that change, and then on the latest others within its scope. It changes nothing. */
  tryRule(changeId: number, rule: IgnoreRule): AsyncIterable<RuleOutcome>;
  /** The arguments of `config.set` that set the rule. */
  settingFor(changeId: number, rule: IgnoreRule): Promise<{ key: string; value: string }>;
}

export function newsApi(parts: Parts): NewsApi {
  const lastChangeId = async (): Promise<number> => (await parts.store()).history.lastChangeId();
  const trials = () => import("../report/noisy/rule-trial.js");
  return {
    news: async (options = {}) => (await import("../report/news/news.js")).newsOf(await parts.source(), options),
    outages: async ({ limit } = {}) => (await import("../report/news/down.js")).outageRows(await parts.source(), limit),
    lastChangeId,
    lastLook: async () => lastLook(await parts.store()),

    async look(changeId) {
      if (!Number.isInteger(changeId) || changeId < 0)
        throw new UsageError(`look takes the id of a change, not ${changeId}.`);
      const { store, now } = await parts.source();
      // The latest changes may have been forgotten since they were seen.
      return storeLook(store, { changeId: Math.min(changeId, await lastChangeId()), at: isoOf(now) });
    },

    suggestRules: async (changeId) =>
      (await import("../report/noisy/suggestions.js")).suggestRules(await parts.source(), changeId),

    async *tryRule(changeId, rule) {
      yield* (await trials()).tryRule(await parts.source(), changeId, rule);
    },

    settingFor: async (changeId, rule) => (await trials()).settingFor(await parts.store(), changeId, rule),
  };
}
