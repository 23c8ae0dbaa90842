import { type Crawler, type IgnoreRule, type RuleOutcome, UsageError, wordDiff } from "../../index.js";
import { ALL_KINDS } from "../../model/page.js";
import type { Jobs } from "../jobs.js";
import { count, first, PAGE_ROWS, type Query } from "./query.js";

/** Of each change that a rule is tried on. */
const HIDDEN_SHOWN = 4;

/** The change that prompted a rule, and the rule. The library checks its parts. */
function ruleOf({ id, kind = "text", value = "", scope = "page" }: Query): [changeId: number, rule: IgnoreRule] {
  return [count(id) ?? 0, { kind, value, scope } as IgnoreRule];
}

export function changeReads(crawler: Crawler, jobs: Jobs) {
  return {
    /** Without `kind` it gives the five kinds of a page, and with `any` those of sites too. */
    changes: ({ kind, part, origin, since, baseline, after, before }: Query) =>
      first(
        PAGE_ROWS,
        crawler.changes({
          kind: kind === "any" ? ALL_KINDS : kind,
          since,
          urlPart: part,
          origin,
          baseline: Boolean(baseline),
          after: count(after),
          before: count(before),
          limit: PAGE_ROWS + 1,
          columns: ["title", "redirectTo"],
        }),
      ),

    async diff(query: Query) {
      const id = count(query.id) ?? 0;
      const one = { after: id - 1, before: id + 1, kind: ALL_KINDS, allPages: true, diff: true };
      const [change] = (await first(1, crawler.changes(one))).rows;
      if (!change) throw new UsageError(`there is no change ${id}.`);
      const { diff, fieldsBefore = null, fieldsAfter = null, noise = [] } = change;
      return { hunks: typeof diff === "string" ? wordDiff(diff) : null, fieldsBefore, fieldsAfter, noise };
    },

    suggestions: async ({ id }: Query) => ({ rules: await crawler.suggestRules(count(id) ?? 0) }),

    trial: (query: Query) =>
      jobs.get<RuleOutcome[]>(
        ["trial", query],
        async (show, signal) => {
          const outcomes: RuleOutcome[] = [];
          for await (const outcome of crawler.tryRule(...ruleOf(query))) {
            signal.throwIfAborted();
            outcomes.push({ ...outcome, hidden: outcome.hidden.slice(0, HIDDEN_SHOWN) });
            show(outcomes);
          }
          return outcomes;
        },
        [],
      ),
  };
}

export function changeActions(crawler: Crawler, jobs: Jobs) {
  return {
    /** `isNew` is false if the crawl had that very rule, which an undo must then leave. */
    async setRule(query: Query) {
      const setting = await crawler.settingFor(...ruleOf(query));
      const isNew = !(await crawler.config.list()).some(
        ({ key, value }) => key === setting.key && value === setting.value,
      );
      if (isNew) await crawler.config.set(setting.key, setting.value);
      jobs.clear();
      return { ...setting, isNew };
    },

    async unsetRule(query: Query) {
      const { key, value } = await crawler.settingFor(...ruleOf(query));
      await crawler.config.unset(key, value);
      jobs.clear();
      return {};
    },
  };
}
