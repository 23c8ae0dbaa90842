// Tries one ignore rule, which a change has prompted, on the history.
import { setImmediate } from "node:timers/promises";
import { checkAs } from "../../config/options.js";
import { UsageError } from "../../model/errors.js";
import type { LineEdits } from "../../model/page.js";
import { splitUrl } from "../../parse/url.js";
import { isBlank } from "../../policy/change/ignored-text.js";
import { Extractions } from "../../policy/extraction-rules.js";
import type { StoredChange } from "../../store/history.js";
import type { StoredPage } from "../../store/pages.js";
import type { Store } from "../../store/store.js";
import { Compared } from "../changes/compared.js";
import { holdsPrice } from "../changes/figures.js";
import { pagesAround } from "../changes/sitewide.js";
import { Trial } from "../changes/trial.js";
import type { Source } from "../source.js";
import { isoOf } from "../time.js";
import { EDIT_KINDS, editWithId, sitewideEdits, versionsOf } from "./edits.js";
import { patternFor } from "./row.js";

export interface IgnoreRule {
  /** As `--ignore-text` or as `--ignore-selector` takes it, with no pattern. */
  kind: "text" | "selector";
  value: string;
  /** The page of the change, its origin, or every page. */
  scope: "page" | "site" | "all";
}

export interface RuleOutcome {
  id: number;
  url: string;
  at: string;
  /** `quiet` is so under the crawl's own rules already. With `unknown`, a version is not kept, or not the HTML that a selector needs. */
  outcome: "quieted" | "left" | "quiet" | "unknown";
  /** The lines that came or went, and that the rule hides. */
  hidden: string[];
  hidesPrice: boolean;
}

const MOST_TRIED = 200;
const SETTINGS = {
  text: { option: "ignoreText", key: "ignore-text" },
  selector: { option: "ignoreSelector", key: "ignore-selector" },
} as const;

/** The rule always has a pattern. Without one, a selector would take the place of another that has none. */
function settingOf(change: StoredChange, { kind, value, scope }: IgnoreRule) {
  const { url } = change;
  const patterns = { page: patternFor(url), site: `${splitUrl(url).origin}/`, all: "/" };
  if (!Object.hasOwn(SETTINGS, kind)) throw new UsageError(`the kind of a rule is text or selector, not "${kind}".`);
  if (!Object.hasOwn(patterns, scope))
    throw new UsageError(`the scope of a rule is page, site or all, not "${scope}".`);
  if (scope === "page" && change.kind === "sitewide")
    throw new UsageError("a rule for one page cannot quiet a sitewide change.");
  if (isBlank(value)) throw new UsageError(`the rule needs a ${kind}.`);
  const setting = { ...SETTINGS[kind], value: `${patterns[scope]} ${value.trim()}` };
  checkAs(setting.option, setting.value, "the rule");
  return setting;
}

export async function settingFor(store: Store, changeId: number, rule: IgnoreRule) {
  const { key, value } = settingOf(await editWithId(store, changeId), rule);
  return { key, value };
}

export async function* tryRule(source: Source, changeId: number, rule: IgnoreRule): AsyncGenerator<RuleOutcome> {
  const { store, settings } = source;
  const first = await editWithId(store, changeId);
  const { option, value } = settingOf(first, rule);
  const trial = new Trial(source, { [option]: value });
  const parts = { store, own: new Extractions(settings), trial, needsHtml: rule.kind === "selector" };
  const tried = async (change: StoredChange): Promise<RuleOutcome> => {
    const { outcome, hidden } = await (change.kind === "sitewide" ? ofSite(change, parts) : ofPage(change, parts));
    return {
      id: change.id,
      url: change.url,
      at: isoOf(change.at),
      outcome,
      hidden,
      hidesPrice: hidden.some(holdsPrice),
    };
  };
  yield await tried(first);

  const within = {
    page: { pageId: first.pageId, kinds: ["changed"] as const, minor: true },
    site: { origin: splitUrl(first.url).origin },
    all: {},
  }[rule.scope];
  const range = { afterId: 0, beforeId: Number.POSITIVE_INFINITY, newestFirst: true, limit: MOST_TRIED };
  const latest = await store.history.changes({ ...range, kinds: EDIT_KINDS, minor: settings.allPages, ...within });
  for (const change of latest.filter(({ id }) => id !== first.id).slice(0, MOST_TRIED - 1)) {
    await setImmediate();
    yield await tried(change);
  }
}

interface Parts {
  store: Store;
  own: Extractions;
  trial: Trial;
  needsHtml: boolean;
}

type Effect = Pick<RuleOutcome, "outcome" | "hidden">;

const linesOf = (edits: LineEdits | null | undefined): string[] => [...(edits?.removed ?? []), ...(edits?.added ?? [])];

const hasHtml = ({ content }: StoredPage): boolean => content?.body?.kind === "html";

async function ofPage(change: StoredChange, { store, own, trial, needsHtml }: Parts): Promise<Effect> {
  const versions = await versionsOf(store, change);
  const now = versions && new Compared(versions, own.for(change.url));
  if (!now?.edits) return { outcome: "unknown", hidden: [] };
  if (!now.isLeft) return { outcome: "quiet", hidden: [] };
  if (needsHtml && ![now.versions.before, now.versions.after].every(hasHtml)) return { outcome: "unknown", hidden: [] };
  const then = trial.compare(now.versions);
  const left = new Set(linesOf(then?.edits));
  return { outcome: then ? "left" : "quieted", hidden: linesOf(now.edits).filter((line) => !left.has(line)) };
}

async function ofSite(change: StoredChange, { store, own, trial, needsHtml }: Parts): Promise<Effect> {
  const lines = linesOf(sitewideEdits(change, own.for(change.url)));
  if (lines.length === 0) return { outcome: "quiet", hidden: [] };
  if (needsHtml && !(await pagesAround(store, change)).some(hasHtml)) return { outcome: "unknown", hidden: [] };
  const hidden = lines.filter(await trial.quietedIn(change));
  return { outcome: hidden.length === lines.length ? "quieted" : "left", hidden };
}
