import type { Extractions } from "../../policy/extraction-rules.js";
import type { StoredChange } from "../../store/history.js";
import { hiddenIn, pagesAround, sitewideByOrigin, successorsIn } from "../changes/sitewide.js";
import { Trial } from "../changes/trial.js";
import { PageView } from "../page-view.js";
import type { Source } from "../source.js";
import { choicesFor } from "./choice.js";
import { sitewideEdits } from "./edits.js";
import { elementRules } from "./element-rules.js";
import { type NoisyRow, suggestionOf, UNALIKE } from "./row.js";
import { textRules } from "./text-rules.js";

const FEWEST_CHANGES = 3;
const CHANGES_TRIED = 20;

/** The sites with most sitewide changes first. A rule for a whole site is suggested only if it has no risk. */
export async function* siteRows(source: Source, extractions: Extractions): AsyncGenerator<NoisyRow> {
  const sites = [...(await sitewideByOrigin(source.store))].filter(([, changes]) => changes.length >= FEWEST_CHANGES);
  for (const [origin, changes] of sites.sort(([, a], [, b]) => b.length - a.length)) {
    const row = await rowOf(source, `${origin}/`, changes, extractions);
    if (row) yield row;
  }
}

async function rowOf(
  source: Source,
  url: string,
  all: StoredChange[],
  extractions: Extractions,
): Promise<NoisyRow | null> {
  const [latest] = all;
  const pages = latest ? await pagesAround(source.store, latest) : [];
  const page = pages.at(-1);
  if (!page) return null;
  const own = extractions.for(page.url);
  const successorOf = successorsIn(all);
  const wide = { ...own, ignoreSelector: null, changeSelector: null };
  const isHidden = hiddenIn(pages, { wide, narrow: own }, successorOf);
  const tried = all.slice(0, CHANGES_TRIED).flatMap((change) => {
    const { added, removed } = sitewideEdits(change, own);
    const lines = [...added, ...removed].filter((line) => !isHidden(line));
    return lines.length > 0 ? { change, lines, hasFieldEdit: false } : [];
  });
  if (tried.length < FEWEST_CHANGES) return null;

  const lines = [...new Set(tried.flatMap((each) => each.lines))];
  const view = new PageView(page);
  const choices = choicesFor(
    { changes: tried, lines: view.mainLines(own), changesOften: false },
    textRules(tried.map((each) => each.lines)),
    () =>
      elementRules([view.htmlDocument() ?? []].flat(), lines).map((rule) => ({
        ...rule,
        hides: (line) => rule.hides(line) || rule.hides(successorOf(line)),
      })),
  );
  const leftBy = async (options: NoisyRow["options"]): Promise<number> => {
    const trial = new Trial(source, options);
    let left = 0;
    for (const { change, lines } of tried) if (!lines.every(await trial.quietedIn(change))) left++;
    return left;
  };
  const trying = { pattern: url, lines, tried: tried.length, leftBy, whyNone: UNALIKE };
  return { url, kind: "sitewide", changes: all.length, visits: page.visits, ...(await suggestionOf(choices, trying)) };
}
