import type { Table } from "./forest.js";

/** A neural network with one hidden layer. It errs on other pages than the forest does, so the two are averaged. */
export interface Network {
  /** By feature: what is taken from its logarithm, and what that is then multiplied by. */
  centres: number[];
  scales: number[];
  /** For each hidden unit, a weight for each feature and then its bias. */
  hidden: number[][];
  /** A weight for each hidden unit, and then the bias. */
  output: number[];
}

/** Features range from shares to counts of thousands. */
export function squashed(value: number): number {
  return value === 0 ? 0 : Math.sign(value) * Math.log1p(Math.abs(value));
}

/** Fills `inputs` from a row of the table. Its last place holds 1, for the bias. */
export function readInputs(
  { centres, scales }: Pick<Network, "centres" | "scales">,
  { width, values }: Table,
  row: number,
  inputs: Float64Array,
): void {
  for (let at = 0; at < width; at++)
    inputs[at] = (squashed(values[row * width + at] ?? 0) - (centres[at] ?? 0)) * (scales[at] ?? 0);
  inputs[width] = 1;
}

export function activation(weights: readonly number[], inputs: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < inputs.length; at++) sum += (weights[at] ?? 0) * (inputs[at] ?? 0);
  return Math.max(0, sum);
}

/** For each row, the log of the odds that it is content. */
export function networkScores(network: Network, table: Table): Float32Array {
  const { hidden, output } = network;
  const inputs = new Float64Array(table.width + 1);
  return new Float32Array(table.values.length / table.width).map((_, row) => {
    readInputs(network, table, row, inputs);
    return hidden.reduce(
      (sum, weights, unit) => sum + (output[unit] ?? 0) * activation(weights, inputs),
      output.at(-1) ?? 0,
    );
  });
}
