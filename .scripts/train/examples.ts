import type { Declared } from "../../src/parse/content/judge/declared.js";
import { type Box, type Outline, outlineOf } from "../../src/parse/content/judge/outline.js";
import { prepare } from "../../src/parse/content/judge/prepare.js";
import { type Lexicons, PAGE_KINDS } from "../../src/parse/content/model/linear.js";
import { headingsOver, type Structure, structureOf } from "../../src/parse/content/model/structure.js";
import { boxTerms, isWrapper, ownTerms, pageTerms, textTerms } from "../../src/parse/content/model/terms.js";
import { buildTree } from "../../src/parse/content/tree-builder.js";
import { sourceOf } from "../../src/parse/html/syntax/source.js";
import { type LabelledPage, wordsOf } from "./data-set.js";
import { fitLexicon, type TermRow } from "./fit-lexicon.js";
import { labelsOf } from "./labels.js";

/** A page as the model sees it, with the right answer for each block. */
export interface Example {
  page: LabelledPage;
  outline: Outline;
  structure: Structure;
  declared: Declared;
  labels: Float32Array;
  /** What a wrong answer for each block costs the page's score. */
  weights: Float32Array;
  /** The share of the truth that was found on the page. */
  found: number;
  rows: Record<keyof Lexicons, TermRow[]>;
}

/** A line counts for a few words more than it has, since a lost heading or price matters to a reader. */
const WORDS_PER_LINE = 2;
/** No one block may outweigh a page. */
const MOST_WEIGHT = 0.25;
const CUT_WEIGHT = 0.3;

export function exampleOf(page: LabelledPage): Example {
  const root = buildTree(sourceOf(page.html()), false);
  const declared = prepare(root, page.url);
  const outline = outlineOf(root);
  const { blocks } = outline;
  const labels = labelsOf(
    blocks.map(({ text }) => text),
    page.truth,
  );
  const sizes = blocks.map(({ text }) => wordsOf(text).length);
  const wanted = wordsOf(page.truth).length;
  const all = sizes.reduce((sum, size) => sum + size, 0);
  const found = sizes.reduce((sum, size, at) => sum + size * (labels[at] ?? 0), 0) / (wanted || 1);
  const weights = Float32Array.from(sizes, (size) =>
    Math.min(MOST_WEIGHT, (size + WORDS_PER_LINE) / (0.8 * wanted + 0.2 * all + 50)),
  );
  const structure = structureOf(outline);
  doubtCutEnd(outline, structure, labels, weights);
  const example = { page, outline, structure, declared, labels, weights, found };
  return { ...example, rows: termRowsOf(example) };
}

/**
 * The truth of a long page often stops short, in the middle of an article or a thread. Blocks after its end whose likes
 * before it were content count for little, or the model would learn to stop short too.
 */
function doubtCutEnd({ blocks }: Outline, { path }: Structure, labels: Float32Array, weights: Float32Array): void {
  const end = labels.findLastIndex((label) => label > 0.5) + 1;
  const balance = new Map<number | undefined, number>();
  for (const { box, index } of blocks) {
    const likes = path[box.index];
    const lead = balance.get(likes) ?? 0;
    if (index < end) balance.set(likes, lead + ((labels[index] ?? 0) > 0.5 ? 1 : -2));
    else if (lead >= 3) weights[index] = CUT_WEIGHT * (weights[index] ?? 0);
  }
}

function termRowsOf({
  page: { domain, kind },
  outline,
  structure,
  declared,
  labels,
  weights,
}: Omit<Example, "rows">): Example["rows"] {
  const { blocks, root } = outline;
  const over = headingsOver(outline);
  const around = (box: Box | null): string[] =>
    box && !isWrapper(box, root) ? [...boxTerms(box), ...around(box.parent)] : [];
  const rowsOf = (termsAt: (at: number) => readonly string[]): TermRow[] => {
    // Blocks with the same terms are one row, which saves most of the work.
    const rows = new Map<string, TermRow>();
    blocks.forEach((_, at) => {
      const terms = termsAt(at);
      if (terms.length === 0) return;
      const key = terms.join(" ");
      const row = rows.get(key) ?? { groups: [terms], label: 0, weight: 0, domain };
      const weight = weights[at] ?? 0;
      row.label = (row.label * row.weight + (labels[at] ?? 0) * weight) / (row.weight + weight);
      row.weight += weight;
      rows.set(key, row);
    });
    return [...rows.values()];
  };
  const words = blocks.map(({ text }) => textTerms(text));
  const ofPage = pageTerms(outline, structure, declared);
  const kinds = PAGE_KINDS.map((each) => [each, [{ groups: ofPage, label: Number(each === kind), weight: 1, domain }]]);
  return {
    around: rowsOf((at) => around(blocks[at]?.box ?? null)),
    own: rowsOf((at) => (blocks[at] ? ownTerms(blocks[at]) : [])),
    text: rowsOf((at) => words[at] ?? []),
    heading: rowsOf((at) => words[over[at] ?? -1] ?? []),
    ...Object.fromEntries(kinds),
  } as Example["rows"];
}

const CAUTION: Partial<Record<keyof Lexicons, number>> = { around: 0.6, own: 0.15, text: 0.03, heading: 0.1 };
const CAUTION_OF_KINDS = 0.03;

export function fitLexicons(examples: readonly Example[]): Lexicons {
  const names = ["around", "own", "text", "heading", ...PAGE_KINDS] as const;
  const fit = (name: keyof Lexicons) =>
    fitLexicon(
      examples.flatMap(({ rows }) => rows[name]),
      name !== "around",
      CAUTION[name] ?? CAUTION_OF_KINDS,
    );
  return Object.fromEntries(names.map((name) => [name, fit(name)])) as Lexicons;
}
