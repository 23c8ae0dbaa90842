// Gradient boosting on histograms, with the logistic loss.
import type { Table, Tree } from "../../src/parse/content/model/forest.js";
import { sigmoid } from "../../src/parse/content/model/linear.js";
import { seeded } from "./random.js";

export interface PageRows {
  table: Table;
  labels: Float32Array;
  weights: Float32Array;
}

const [TREES, DEPTH, STEP, BINS] = [350, 6, 0.06, 48];
/** Each tree sees some of the pages and features, and of the blocks mostly those that are still misjudged. */
const [PAGE_SHARE, FEATURE_SHARE, ROWS_PER_TREE] = [0.7, 0.25, 25_000];
/** In units of a page's weight. They keep a leaf from learning one page by heart. */
const [CAUTION, LEAST_LEAF] = [1.5, 1];

export function fitForest(pages: readonly PageRows[]): Tree[] {
  const random = seeded(7);
  const width = pages[0]?.table.width ?? 0;
  const labels = Float32Array.from(pages.flatMap((page) => [...page.labels]));
  const weights = Float32Array.from(pages.flatMap((page) => [...page.weights]));
  const { cuts, bins } = binned(pages, labels.length, width);
  const scores = new Float32Array(labels.length);
  const [slopes, curves] = [new Float32Array(labels.length), new Float32Array(labels.length)];
  const forest: Tree[] = [];

  while (forest.length < TREES) {
    const offered: number[] = [];
    let [start, pull] = [0, 0];
    for (const page of pages) {
      const isSeen = random() < PAGE_SHARE;
      for (let row = start; isSeen && row < start + page.labels.length; row++) {
        const [chance, weight] = [sigmoid(scores[row] ?? 0), weights[row] ?? 0];
        slopes[row] = weight * (chance - (labels[row] ?? 0));
        curves[row] = weight * chance * (1 - chance);
        pull += Math.abs(slopes[row] ?? 0) + (curves[row] ?? 0);
        offered.push(row);
      }
      start += page.labels.length;
    }
    const rows = offered.filter((row) => {
      const chance = Math.min(1, (ROWS_PER_TREE * (Math.abs(slopes[row] ?? 0) + (curves[row] ?? 0))) / pull);
      slopes[row] = (slopes[row] ?? 0) / chance;
      curves[row] = (curves[row] ?? 0) / chance;
      return random() < chance;
    });
    const features = Int32Array.from(cuts.keys()).filter(() => random() < FEATURE_SHARE);
    const tree = grow({ bins, width, features, slopes, curves }, rows, null, DEPTH);
    for (let row = 0; row < scores.length; row++) {
      let node = tree;
      while (typeof node !== "number") node = (bins[row * width + node[0]] ?? 0) <= node[1] ? node[2] : node[3];
      scores[row] = (scores[row] ?? 0) + node;
    }
    forest.push(tree);
  }
  const unbinned = (node: Tree): Tree =>
    typeof node === "number" ? node : [node[0], cuts[node[0]]?.[node[1]] ?? 0, unbinned(node[2]), unbinned(node[3])];
  return forest.map(unbinned);
}

/** A value's bin is the number of its feature's cuts that it exceeds. */
function binned(pages: readonly PageRows[], rows: number, width: number): { cuts: number[][]; bins: Uint8Array } {
  const random = seeded(3);
  const sample = pages.flatMap(({ table }) =>
    Array.from({ length: 12 }, () => Math.floor((random() * table.values.length) / width) * width).map((at) =>
      table.values.subarray(at, at + width),
    ),
  );
  const cuts = Array.from({ length: width }, (_, feature) => {
    const values = Float32Array.from(sample, (row) => row[feature] ?? 0).sort();
    const quantiles = Array.from(
      { length: BINS - 1 },
      (_, n) => values[Math.floor((n * values.length) / (BINS - 1))] ?? 0,
    );
    return [...new Set(quantiles.map((value) => Number(value.toPrecision(3))))];
  });
  const exact = cuts.map((list) => Float32Array.from(list));
  const bins = new Uint8Array(rows * width);
  let at = 0;
  for (const { values } of pages.map(({ table }) => table)) {
    for (const value of values) {
      const list = exact[at % width] ?? [];
      let [low, high] = [0, list.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (value > (list[middle] ?? 0)) low = middle + 1;
        else high = middle;
      }
      bins[at++] = low;
    }
  }
  return { cuts, bins };
}

interface Sample {
  bins: Uint8Array;
  width: number;
  features: Int32Array;
  slopes: Float32Array;
  curves: Float32Array;
}

/** For each feature and bin, the sum of the slopes and that of the curves. */
function histogramOf({ bins, width, features, slopes, curves }: Sample, rows: readonly number[]): Float64Array {
  const sums = new Float64Array(2 * BINS * features.length);
  for (const row of rows) {
    const slope = slopes[row] ?? 0;
    const curve = curves[row] ?? 0;
    for (let n = 0, start = row * width; n < features.length; n++) {
      const at = 2 * (n * BINS + (bins[start + (features[n] ?? 0)] ?? 0));
      sums[at] = (sums[at] ?? 0) + slope;
      sums[at + 1] = (sums[at + 1] ?? 0) + curve;
    }
  }
  return sums;
}

/** Its thresholds are bins. */
function grow(sample: Sample, rows: readonly number[], known: Float64Array | null, depth: number): Tree {
  const slope = rows.reduce((sum, row) => sum + (sample.slopes[row] ?? 0), 0);
  const curve = rows.reduce((sum, row) => sum + (sample.curves[row] ?? 0), 0);
  const leaf = Number(((-STEP * slope) / (curve + CAUTION)).toFixed(3));
  if (depth === 0) return leaf;
  const sums = known ?? histogramOf(sample, rows);
  let best = { worth: (slope * slope) / (curve + CAUTION) + 0.02, feature: -1, bin: 0 };
  sample.features.forEach((feature, n) => {
    for (let bin = 0, lowSlope = 0, lowCurve = 0; bin < BINS - 1; bin++) {
      lowSlope += sums[2 * (n * BINS + bin)] ?? 0;
      lowCurve += sums[2 * (n * BINS + bin) + 1] ?? 0;
      if (lowCurve < LEAST_LEAF || curve - lowCurve < LEAST_LEAF) continue;
      const worth = lowSlope ** 2 / (lowCurve + CAUTION) + (slope - lowSlope) ** 2 / (curve - lowCurve + CAUTION);
      if (worth > best.worth) best = { worth, feature, bin };
    }
  });
  const { feature, bin } = best;
  if (feature < 0) return leaf;
  const isLow = (row: number): boolean => (sample.bins[row * sample.width + feature] ?? 0) <= bin;
  const [low, high] = [rows.filter(isLow), rows.filter((row) => !isLow(row))];
  const isLowSmaller = low.length < high.length;
  const smaller = depth > 1 ? histogramOf(sample, isLowSmaller ? low : high) : null;
  const larger = smaller && sums.map((sum, at) => sum - (smaller[at] ?? 0));
  return [
    feature,
    bin,
    grow(sample, low, isLowSmaller ? smaller : larger, depth - 1),
    grow(sample, high, isLowSmaller ? larger : smaller, depth - 1),
  ];
}
