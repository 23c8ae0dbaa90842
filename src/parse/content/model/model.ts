import { readFileSync } from "node:fs";
import { builtFile } from "../../../built.js";
import { type Forest, forestOf, type Tree } from "./forest.js";
import type { Lexicons } from "./linear.js";

export interface Model {
  lexicons: Lexicons;
  forest: Forest;
}

/** A model as JSON. A lexicon lists its terms by their weight. */
export interface StoredModel {
  lexicons: Record<keyof Lexicons, Record<string, string[]>>;
  trees: Tree[];
}

export function modelOf({ lexicons, trees }: StoredModel): Model {
  const unpacked = Object.entries(lexicons).map(([name, byWeight]) => [
    name,
    new Map(
      Object.entries(byWeight).flatMap(([weight, terms]) => terms.map((term) => [term, Number(weight)] as const)),
    ),
  ]);
  return { lexicons: Object.fromEntries(unpacked) as Lexicons, forest: forestOf(trees) };
}

let trained: Model | undefined;

/** It is read when the first page needs it. */
export function trainedModel(): Model {
  return (trained ??= modelOf(JSON.parse(readFileSync(builtFile("weights.json"), "utf8")) as StoredModel));
}
