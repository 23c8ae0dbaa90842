import { blockFeatures, type Evidence, titleBlock } from "../../src/parse/content/model/features.js";
import { type Lexicon, type Lexicons, scoreTerms } from "../../src/parse/content/model/linear.js";
import type { StoredModel } from "../../src/parse/content/model/model.js";
import { type Example, fitLexicons } from "./examples.js";
import { fitForest } from "./fit-forest.js";
import { fitNetwork } from "./fit-network.js";

const FOLDS = 5;
/** A page that lacks most of its truth would teach that its text is no content. */
const LEAST_FOUND = 0.5;

export function evidenceOf({ outline, structure, declared }: Example, lexicons: Lexicons): Evidence {
  const scores = scoreTerms(outline, structure, declared, lexicons);
  return { outline, structure, declared, scores, title: titleBlock(outline, declared) };
}

/** The forest and the network see each page through lexicons that were fitted without its site, as every page will be once it is in use. */
export function fitModel(all: readonly Example[]): StoredModel {
  const examples = all.filter(({ found }) => found > LEAST_FOUND);
  const pages = Array.from({ length: FOLDS }, (_, fold) => {
    const isIn = ({ page }: Example): boolean => page.group % FOLDS === fold;
    const lexicons = fitLexicons(examples.filter((example) => !isIn(example)));
    return examples
      .filter(isIn)
      .map((example) => ({ ...example, table: blockFeatures(evidenceOf(example, lexicons)) }));
  });
  const lexicons = Object.entries(fitLexicons(examples)).map(([name, lexicon]) => [name, byWeight(lexicon)]);
  return {
    lexicons: Object.fromEntries(lexicons) as StoredModel["lexicons"],
    trees: fitForest(pages.flat()),
    network: fitNetwork(pages.flat()),
  };
}

function byWeight(lexicon: Lexicon): Record<string, string[]> {
  const terms: Record<string, string[]> = {};
  for (const [term, weight] of lexicon) (terms[weight] ??= []).push(term);
  return terms;
}
