// The rules that could quiet one change, for a person to choose from.
import type { LineEdits } from "../../model/page.js";
import { splitUrl } from "../../parse/url.js";
import { Extractions, type PageExtraction } from "../../policy/extraction-rules.js";
import type { StoredChange } from "../../store/history.js";
import type { StoredPage } from "../../store/pages.js";
import type { Store } from "../../store/store.js";
import { Compared } from "../changes/compared.js";
import { pairLines } from "../changes/pairing.js";
import { pagesAround } from "../changes/sitewide.js";
import { PageView } from "../page-view.js";
import type { Source } from "../source.js";
import { MOST_STEADY_LINES } from "./choice.js";
import { editWithId, latestVersions, sitewideEdits, versionsOf } from "./edits.js";
import { elementRules } from "./element-rules.js";
import type { IgnoreRule } from "./rule-trial.js";
import { textRules, textRulesFor } from "./text-rules.js";

const MOST_SUGGESTED = 5;
const MOST_LINES = 12;
const SITEWIDE_TRIED = 20;

interface Evidence {
  edits: LineEdits;
  /** The page after the change, and then before it. */
  pages: StoredPage[];
  /** Those of the latest changes of its page or its site. */
  others: LineEdits[];
}

export async function suggestRules({ store, settings }: Source, changeId: number): Promise<IgnoreRule[]> {
  const change = await editWithId(store, changeId);
  const extraction = new Extractions(settings).for(change.url);
  const isSitewide = change.kind === "sitewide";
  const evidence = await (isSitewide ? ofSite(store, change, extraction) : ofPage(store, change, extraction));
  if (!evidence) return [];
  const { edits, pages, others } = evidence;
  const linesOf = ({ added, removed }: LineEdits): string[] => [...added, ...removed];
  const lines = linesOf(edits);
  const views = pages.map((page) => new PageView(page));
  const changing = new Set([edits, ...others].flatMap(linesOf));
  const steady = (views[0]?.mainLines(extraction) ?? []).filter((line) => !changing.has(line));
  const documents = views.flatMap((view) => view.htmlDocument() ?? []);

  // Of equals the earlier is taken: what several changes share is better evidence than one can give.
  const candidates = [
    ...textRules(others.map(linesOf)),
    ...pairLines(edits.removed.slice(0, MOST_LINES), edits.added.slice(0, MOST_LINES)).flatMap(textRulesFor),
    ...elementRules(documents, lines).filter(({ isByPosition }) => !isByPosition),
  ];
  const weighed = candidates
    .map((rule) => ({ rule, hidden: lines.filter(rule.hides), steady: steady.filter(rule.hides).length }))
    .filter(({ hidden, steady }) => hidden.length > 0 && steady <= MOST_STEADY_LINES)
    .sort((a, b) => a.steady - b.steady || b.hidden.length - a.hidden.length);
  const rules: IgnoreRule[] = [];
  const covered = { ignoreText: new Set<string>(), ignoreSelector: new Set<string>() };
  for (const { rule, hidden } of weighed) {
    const { option, value } = rule;
    if (hidden.every((line) => covered[option].has(line))) continue;
    for (const line of hidden) covered[option].add(line);
    rules.push({ kind: option === "ignoreText" ? "text" : "selector", value, scope: isSitewide ? "site" : "page" });
  }
  return rules.slice(0, MOST_SUGGESTED);
}

async function ofPage(store: Store, change: StoredChange, extraction: PageExtraction): Promise<Evidence | null> {
  const versions = await versionsOf(store, change);
  const edits = versions && new Compared(versions, extraction).edits;
  if (!edits) return null;
  const latest = await latestVersions(store, change.pageId);
  const others = latest.flatMap((each) => new Compared(each, extraction).edits ?? []);
  return { edits, pages: [versions.after, versions.before], others };
}

async function ofSite(store: Store, change: StoredChange, extraction: PageExtraction): Promise<Evidence> {
  const editsOf = (each: StoredChange): LineEdits => sitewideEdits(each, extraction);
  const range = { afterId: 0, beforeId: Number.POSITIVE_INFINITY, newestFirst: true, limit: SITEWIDE_TRIED };
  const latest = await store.history.changes({ ...range, kinds: ["sitewide"], origin: splitUrl(change.url).origin });
  return { edits: editsOf(change), pages: (await pagesAround(store, change)).reverse(), others: latest.map(editsOf) };
}
