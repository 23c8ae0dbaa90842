// The data set gives a page's content as text. This finds which of the page's blocks that text was taken from.
import { wordsOf } from "./data-set.js";

const LONG = 8;
/** A short block counts within a line of the truth only this near to the blocks that its neighbours there came from. */
const NEAR = 6;

/** For each block, the share of its words that are in the truth. Each word of the truth is given to one block at most. */
export function labelsOf(texts: readonly string[], truth: string): Float32Array {
  const blocks = texts.map(wordsOf);
  const lines = truth.split("\n").map(wordsOf);
  const words = lines.flat();
  const edges = new Set([0]);
  lines.reduce((at, line) => (edges.add(at + line.length), at + line.length), 0);
  const owners = new Int32Array(words.length).fill(-1);
  const labels = new Float32Array(blocks.length);
  const opening = (list: readonly string[], at: number, length: number): string =>
    list.slice(at, at + length).join(" ");
  const fits = (block: readonly string[], at: number): boolean =>
    block.every((word, n) => words[at + n] === word && owners[at + n] === -1);
  const give = (block: number, at: number): void => {
    owners.fill(block, at, at + (blocks[block]?.length ?? 0));
    labels[block] = 1;
  };

  // Long blocks that stand once on the page are the landmarks for the rest.
  const places = indexBy(words.keys(), (at) => opening(words, at, 3));
  for (const [, [block = 0, twin]] of indexBy(blocks.keys(), (at) => blocks[at]?.join(" ") ?? "")) {
    const own = blocks[block] ?? [];
    const at =
      own.length < LONG || twin !== undefined
        ? undefined
        : places.get(opening(own, 0, 3))?.find((each) => fits(own, each));
    if (at !== undefined) give(block, at);
  }

  const starting = indexBy(blocks.keys(), (at) => blocks[at]?.[0] ?? "");
  for (let at = 0, last = -1; at < words.length; at++) {
    if (owners[at] === -1) {
      const next = owners.subarray(at).find((owner) => owner >= 0) ?? -1;
      const distance = (block: number): number =>
        Math.min(
          last < 0 ? 1e3 : block > last ? block - last : 2 * (last - block),
          next < 0 ? 1e3 : block < next ? next - block : 2 * (block - next),
        );
      const length = (block: number): number => blocks[block]?.length ?? 0;
      const [best] = (starting.get(words[at] ?? "") ?? [])
        .filter((block) => labels[block] === 0 && fits(blocks[block] ?? [], at))
        .filter((block) => {
          const isLine = edges.has(at) && edges.has(at + length(block));
          return (
            isLine ||
            length(block) >= LONG ||
            (distance(block) <= NEAR && (length(block) > 2 || edges.has(at) || owners[at - 1] !== -1))
          );
        })
        .sort((a, b) => length(b) - length(a) || distance(a) - distance(b));
      if (best !== undefined) give(best, at);
    }
    if (owners[at] !== -1) last = owners[at] ?? last;
  }

  // What is left was shortened or retyped, and is found by runs of words.
  const rest = [...blocks.keys()].filter((block) => labels[block] === 0);
  for (const block of rest.sort((a, b) => (blocks[b]?.length ?? 0) - (blocks[a]?.length ?? 0))) {
    const own = blocks[block] ?? [];
    const taken: number[] = [];
    for (let n = 0; n + 3 <= own.length; n++) {
      let at = places.get(opening(own, n, 3))?.find((each) => fits(own.slice(n, n + 3), each));
      if (at === undefined) continue;
      for (; n < own.length && words[at] === own[n] && owners[at] === -1; n++)
        owners[taken[taken.push(at++) - 1] ?? 0] = block;
      n--;
    }
    if (taken.length >= 0.35 * own.length && taken.length > 3)
      labels[block] = Math.min(1, (1.15 * taken.length) / own.length);
    else for (const at of taken) owners[at] = -1;
  }
  return labels;
}

function indexBy(items: Iterable<number>, keyOf: (item: number) => string): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!index.get(key)?.push(item)) index.set(key, [item]);
  }
  return index;
}
