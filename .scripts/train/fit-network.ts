// Stochastic gradient descent with dropout. Blocks are drawn by their weight.
import { sigmoid } from "../../src/parse/content/model/linear.js";
import { activation, type Network, readInputs, squashed } from "../../src/parse/content/model/network.js";
import type { PageRows } from "./fit-forest.js";
import { seeded } from "./random.js";

const [UNITS, STEPS, FIRST_STEP] = [48, 800_000, 0.005];
const KEPT = { inputs: 0.85, units: 0.8 };
const [DECAY, DECAY_EVERY] = [0.001, 200];
/** A feature that is nearly always the same is not blown up. */
const LEAST_SPREAD = 0.25;

export function fitNetwork(pages: readonly PageRows[]): Network {
  const random = seeded(11);
  const draw = drawer(pages, random);
  const width = pages[0]?.table.width ?? 0;
  const sample = Array.from({ length: 20_000 }, draw).map(({ page, row }) =>
    page.table.values.subarray(row * width, (row + 1) * width).map(squashed),
  );
  const meanOf = (valueOf: (row: Float32Array) => number): number =>
    sample.reduce((sum, row) => sum + valueOf(row), 0) / sample.length;
  const centres = rounded(Array.from({ length: width }, (_, at) => meanOf((row) => row[at] ?? 0)));
  const scales = rounded(
    centres.map((centre, at) => 1 / Math.max(LEAST_SPREAD, Math.sqrt(meanOf((row) => ((row[at] ?? 0) - centre) ** 2)))),
  );
  const noise = (length: number, size: number): number[] => Array.from({ length }, () => size * (random() - 0.5));
  const hidden = Array.from({ length: UNITS }, () => noise(width + 1, 0.15));
  const output = noise(UNITS + 1, 0.3);
  const inputs = new Float64Array(width + 1);

  for (let done = 0; done < STEPS; done++) {
    const { page, row } = draw();
    readInputs({ centres, scales }, page.table, row, inputs);
    for (let at = 0; at < width; at++) inputs[at] = random() < KEPT.inputs ? (inputs[at] ?? 0) / KEPT.inputs : 0;
    const levels = [
      ...hidden.map((weights) => (random() < KEPT.units ? activation(weights, inputs) / KEPT.units : 0)),
      1,
    ];
    const step = FIRST_STEP * (1 - done / STEPS);
    const error =
      step *
      (sigmoid(levels.reduce((sum, level, unit) => sum + level * (output[unit] ?? 0), 0)) - (page.labels[row] ?? 0));
    levels.forEach((level, unit) => {
      const weights = level > 0 ? (hidden[unit] ?? []) : [];
      const slope = (error * (output[unit] ?? 0)) / KEPT.units;
      for (let at = 0; at < weights.length; at++) weights[at] = (weights[at] ?? 0) - slope * (inputs[at] ?? 0);
      output[unit] = (output[unit] ?? 0) - error * level;
    });
    if (done % DECAY_EVERY > 0) continue;
    for (const weights of hidden)
      weights.forEach((weight, at) => (weights[at] = weight * (1 - step * DECAY * DECAY_EVERY)));
  }
  return { centres, scales, hidden: hidden.map(rounded), output: rounded(output) };
}

function rounded(values: readonly number[]): number[] {
  return values.map((value) => Number(value.toFixed(3)));
}

function drawer(pages: readonly PageRows[], random: () => number): () => { page: PageRows; row: number } {
  let total = 0;
  const rows = pages.flatMap((page) =>
    Array.from(page.weights, (weight, row) => ({ page, row, end: (total += weight) })),
  );
  return () => {
    const place = random() * total;
    let [low, high] = [0, rows.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((rows[middle]?.end ?? 0) < place) low = middle + 1;
      else high = middle;
    }
    return rows[low] as (typeof rows)[number];
  };
}
