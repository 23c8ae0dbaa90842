import { readFileSync } from "node:fs";
import { builtFile } from "../../../built.js";
import { type Forest, forestOf, forestScores, type Table, type Tree } from "./forest.js";
import { type Lexicons, sigmoid } from "./linear.js";
import { type Network, networkScores } from "./network.js";

export interface Model {
  lexicons: Lexicons;
  forest: Forest;
  network: Network;
}

/** A model as JSON. A lexicon lists its terms by their weight. */
export interface StoredModel {
  lexicons: Record<keyof Lexicons, Record<string, string[]>>;
  trees: Tree[];
  network: Network;
}

export function modelOf({ lexicons, trees, network }: StoredModel): Model {
  const unpacked = Object.entries(lexicons).map(([name, byWeight]) => [
    name,
    new Map(
      Object.entries(byWeight).flatMap(([weight, terms]) => terms.map((term) => [term, Number(weight)] as const)),
    ),
  ]);
  return { lexicons: Object.fromEntries(unpacked) as Lexicons, forest: forestOf(trees), network };
}

/** How likely each block is to be content. */
export function predict({ forest, network }: Model, features: Table): Float32Array {
  const others = networkScores(network, features);
  return forestScores(forest, features).map((score, at) => sigmoid((score + (others[at] ?? 0)) / 2));
}

let trained: Model | undefined;

/** It is read when the first page needs it. */
export function trainedModel(): Model {
  return (trained ??= modelOf(JSON.parse(readFileSync(builtFile("weights.json"), "utf8")) as StoredModel));
}
