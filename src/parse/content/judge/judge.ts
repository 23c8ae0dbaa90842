import { blockFeatures, type Evidence, titleBlock } from "../model/features.js";
import { scoreTerms } from "../model/linear.js";
import { type Model, predict } from "../model/model.js";
import { structureOf } from "../model/structure.js";
import { isThread } from "./asides.js";
import { decide } from "./decide.js";
import type { Declared } from "./declared.js";
import type { Block, Outline } from "./outline.js";
import type { Selection } from "./selection.js";
import { isSimple, selectSimply } from "./simple.js";

/** Beyond this a page is a dump of data, which the model has never seen and would take seconds over. */
const MOST_BLOCKS = 20_000;

/** Says which blocks of a page are content, and which is its heading. The model is asked for only if it is needed. */
export function judge(
  outline: Outline,
  declared: Declared,
  model: () => Model,
): { kept: Selection; title: Block | undefined } {
  const structure = structureOf(outline);
  const title = titleBlock(outline, declared);
  let known: Evidence | undefined;
  const evidence = (): Evidence =>
    (known ??= {
      outline,
      structure,
      declared,
      title,
      scores: scoreTerms(outline, structure, declared, model().lexicons),
    });
  if (isSimple(outline) || outline.blocks.length > MOST_BLOCKS) {
    const page = { body: structure.body, title: title?.index ?? -1, isThread: () => isThread(evidence()) };
    return { kept: selectSimply(outline, page), title };
  }
  const chances = predict(model(), blockFeatures(evidence()));
  return { kept: decide(evidence(), chances), title };
}
