import { Extractions, type PageExtraction } from "../../policy/extraction-rules.js";
import type { ChangingPage } from "../../store/stats.js";
import { Compared } from "../changes/compared.js";
import { Trial } from "../changes/trial.js";
import { checkCount } from "../input.js";
import { PageView } from "../page-view.js";
import type { Source } from "../source.js";
import { choicesFor } from "./choice.js";
import { CHANGES_PER_PAGE, latestVersions } from "./edits.js";
import { elementRules } from "./element-rules.js";
import { type NoisyRow, patternFor, suggestionOf, UNALIKE } from "./row.js";
import { siteRows } from "./sites.js";
import { textRules } from "./text-rules.js";

const PAGES = 20;
/** So many pages are looked at for each that is asked for, since a rule that is set may have quieted some. */
const PAGES_PER_ROW = 5;
const LATEST_CHANGES = 500_000;

/** The sites and then the pages that change most, but for those that the crawl's rules have quieted since. */
export async function* noisyRows(source: Source, limit: number | string | undefined): AsyncGenerator<NoisyRow> {
  const { store, settings } = source;
  let left = checkCount("--limit", limit) ?? PAGES;
  const afterId = (await store.history.lastChangeId()) - LATEST_CHANGES;
  const extractions = new Extractions(settings);
  for await (const row of siteRows(source, extractions)) {
    yield row;
    if (--left === 0) return;
  }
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
  const kept = (await latestVersions(source.store, page.id))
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
  const latestLines = views[0]?.mainLines(extraction) ?? [];
  const choices = choicesFor(
    { changes: edits, lines: latestLines, changesOften: 2 * changes >= visits || changes >= CHANGES_PER_PAGE },
    textRules(edits.map((edit) => edit.lines)),
    () =>
      elementRules(
        views.flatMap((view) => view.htmlDocument() ?? []),
        lines,
      ),
  );
  const leftBy = (options: NoisyRow["options"]): number => {
    const trial = new Trial(source, options);
    return tried.filter(({ versions }) => trial.compare(versions)).length;
  };
  const trying = { pattern: patternFor(url), lines, tried: tried.length, leftBy, whyNone: whyNoRule(tried) };
  return { url, kind: "changed", changes, visits, ...(await suggestionOf(choices, trying)) };
}

function whyNoRule(tried: readonly Compared[]): string {
  if (tried.length === 0) return "The text of its versions is not kept, so no rule can be tried.";
  const fields = [...new Set(tried.flatMap(({ changedFields }) => changedFields))];
  if (fields.length === 0) return UNALIKE;
  return `No rule quiets a field, and these change: ${fields.join(", ")}.`;
}
