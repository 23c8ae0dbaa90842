import { checkPattern } from "../../config/options.js";
import { UsageError } from "../../model/errors.js";
import { Extractions, type PageExtraction } from "../../policy/extraction-rules.js";
import type { ChangingPage } from "../../store/stats.js";
import { Compared, type Versions } from "../changes/compared.js";
import { Trial } from "../changes/trial.js";
import { PageView } from "../page-view.js";
import { pagesAt } from "../records.js";
import { checkCount, type Source } from "../source.js";
import { type Choice, choicesFor } from "./choice.js";
import { elementRules } from "./element-rules.js";
import { textRules } from "./text-rules.js";

export interface NoisyRow {
  url: string;
  /** How often it has been `changed`, and how often it has been visited. */
  changes: number;
  visits: number;
  /** Lines that came or went, those that the rule hides first. */
  lines: string[];
  /** Flags for `crawl` or `changes`, quoted for a POSIX shell. Null if no rule would quiet a change. */
  rule: string | null;
  /** The same as options of the library. */
  options: { ignoreText: string[]; ignoreSelector: string[] };
  /** Of its latest changes whose versions are kept, how many the rule would have quieted, and how many it leaves. */
  quieted: number;
  left: number;
  /** What else the rule would hide, or why there is none. */
  caution: string | null;
}

const PAGES = 20;
/** So many pages are looked at for each that is asked for, since a rule that is set may have quieted some. */
const PAGES_PER_ROW = 5;
const LATEST_CHANGES = 500_000;
const CHANGES_PER_PAGE = 20;
/** Of a large page fewer changes are tried, but never fewer than `LEAST_TRIED`. */
const BYTES_PER_PAGE = 2_000_000;
const LEAST_TRIED = 3;
const LINES_PER_CHANGE = 100;
const SHOWN_LINES = 5;
const LONGEST_SHOWN = 200;

/** The pages that change at most of their visits, but for those that the crawl's rules have quieted since. */
export async function* noisyRows(source: Source, limit: number | string | undefined): AsyncGenerator<NoisyRow> {
  const { store, settings } = source;
  let left = checkCount("--limit", limit) ?? PAGES;
  const afterId = (await store.history.lastChangeId()) - LATEST_CHANGES;
  const extractions = new Extractions(settings);
  for (const page of await store.stats.mostChanged({
    afterId,
    minor: settings.allPages,
    limit: left * PAGES_PER_ROW,
  })) {
    const row = await rowOf(source, page, extractions.for(page.url));
    if (!row) continue;
    yield row;
    if (--left === 0) return;
  }
}

async function rowOf(source: Source, page: ChangingPage, extraction: PageExtraction): Promise<NoisyRow | null> {
  const { url, changes, visits } = page;
  const kept = (await latestVersions(source, page))
    .map((versions) => new Compared(versions, extraction))
    .filter(({ edits }) => edits !== null);
  const tried = kept.filter(({ isLeft }) => isLeft);
  if (tried.length < Math.min(2, kept.length)) return null;
  const edits = tried.map(({ edits, changedFields }) => ({
    lines: [...(edits?.added ?? []), ...(edits?.removed ?? [])],
    hasFieldEdit: changedFields.length > 0,
  }));
  const lines = [...new Set(edits.flatMap((edit) => edit.lines))];
  const pages = tried.flatMap(({ versions: { after, before } }) => [after, before]);
  const views = [...new Map(pages.map((each) => [each.content?.number, new PageView(each)])).values()];
  const content = views[0]?.pageContent({ ...extraction, fields: [] });
  const choices = choicesFor(
    { changes: edits, lines: content?.main ?? [], isRestless: 2 * changes >= visits || changes >= CHANGES_PER_PAGE },
    textRules(edits.map((edit) => edit.lines.slice(0, LINES_PER_CHANGE))),
    () =>
      elementRules(
        views.flatMap((view) => (view.response && view.document()) ?? []),
        lines,
      ),
  );
  for (const choice of choices) {
    const options = optionsOf(choice, url);
    const trial = new Trial(source, options);
    const left = tried.filter(({ versions }) => trial.compare(versions)).length;
    if (left === tried.length) continue;
    const hidden = lines.filter((line) => choice.rules.some(({ hides }) => hides(line)));
    const outcome = { quieted: tried.length - left, left, caution: choice.cautions.join(" ") || null };
    return { url, changes, visits, lines: shownOf([...hidden, ...lines]), rule: flagsOf(options), options, ...outcome };
  }
  const none = { rule: null, options: { ignoreText: [], ignoreSelector: [] }, quieted: 0, left: tried.length };
  return { url, changes, visits, lines: shownOf(lines), ...none, caution: whyNoRule(tried) };
}

/** Newest first. */
async function latestVersions({ store }: Source, { id: pageId }: ChangingPage): Promise<Versions[]> {
  const range = { afterId: 0, beforeId: Number.POSITIVE_INFINITY, limit: CHANGES_PER_PAGE, newestFirst: true };
  const all: Versions[] = [];
  let bytes = 0;
  for (const change of await store.history.changes({ ...range, pageId, kinds: ["changed"] })) {
    const keys = [
      { pageId, number: change.formerVersion, isLatest: true },
      { pageId, number: change.version },
    ];
    const pages = [];
    for await (const each of pagesAt(store, keys, true)) pages.push(each);
    const [before, after] = pages;
    if (before && after) all.push({ change, before, after });
    bytes += after?.content?.body?.size ?? 0;
    if (bytes > BYTES_PER_PAGE && all.length >= LEAST_TRIED) break;
  }
  return all;
}

function optionsOf({ rules }: Choice, url: string): NoisyRow["options"] {
  const typed = (name: keyof NoisyRow["options"]): string[] =>
    rules.filter(({ option }) => option === name).map(({ value }) => `${patternFor(url)} ${value}`);
  return { ignoreText: typed("ignoreText"), ignoreSelector: typed("ignoreSelector") };
}

/** Matches just this URL, or if a pattern cannot spell it, few beside it. */
function patternFor(url: string): string {
  const exact = `${url.replaceAll("*", "%2A").replaceAll("$", "%24")}$`;
  try {
    return checkPattern(exact);
  } catch (error) {
    if (error instanceof UsageError) return exact.replace(/(?<=\/)\.(?=[*+,|\\#])|[,|\\#]/g, "*");
    throw error;
  }
}

function flagsOf({ ignoreText, ignoreSelector }: NoisyRow["options"]): string {
  const flag = (name: string) => (value: string) => `${name} '${value.split("'").join("'\\''")}'`;
  return [...ignoreText.map(flag("--ignore-text")), ...ignoreSelector.map(flag("--ignore-selector"))].join(" ");
}

function shownOf(lines: readonly string[]): string[] {
  return [...new Set(lines)]
    .slice(0, SHOWN_LINES)
    .map((line) => (line.length > LONGEST_SHOWN ? `${line.slice(0, LONGEST_SHOWN).replace(/\p{Cs}$/u, "")}…` : line));
}

function whyNoRule(tried: readonly Compared[]): string {
  if (tried.length === 0) return "The text of its versions is not kept, so no rule can be tried.";
  const fields = [...new Set(tried.flatMap(({ changedFields }) => changedFields))];
  if (fields.length === 0) return "Its changes share too little for a rule, and may be real edits.";
  return `No rule quiets a field, and these change: ${fields.join(", ")}.`;
}
