/** A row of features for each block. */
export interface Table {
  width: number;
  values: Float32Array;
}

/**
 * Boosted decision trees, all in three arrays. A node sends a row to `next` if its feature is at most `value`, and
 * otherwise to the node after that. A leaf has the feature -1, and its `value` is added to the score.
 */
export interface Forest {
  roots: Int32Array;
  feature: Int16Array;
  value: Float32Array;
  next: Int32Array;
}

/** A leaf, or a feature, its threshold and the two branches. */
export type Tree = number | [feature: number, threshold: number, low: Tree, high: Tree];

export function forestOf(trees: readonly Tree[]): Forest {
  const nodes = [...trees];
  const next: number[] = [];
  for (const node of nodes) next.push(typeof node === "number" ? 0 : nodes.push(node[2], node[3]) - 2);
  return {
    roots: Int32Array.from(trees.keys()),
    feature: Int16Array.from(nodes, (node) => (typeof node === "number" ? -1 : node[0])),
    value: Float32Array.from(nodes, (node) => (typeof node === "number" ? node : node[1])),
    next: Int32Array.from(next),
  };
}

/** For each row, the log of the odds that it is content. */
export function forestScores({ roots, feature, value, next }: Forest, { width, values }: Table): Float32Array {
  const scores = new Float32Array(values.length / width);
  for (const root of roots) {
    for (let row = 0, at = 0; row < scores.length; row++, at += width) {
      let node = root;
      for (let column = feature[node] ?? -1; column >= 0; column = feature[node] ?? -1)
        node = (next[node] ?? 0) + Number((values[at + column] ?? 0) > (value[node] ?? 0));
      scores[row] = (scores[row] ?? 0) + (value[node] ?? 0);
    }
  }
  return scores;
}

/** `rowOf` gives the same number of features for each row. */
export function tableOf(rows: number, rowOf: (row: number) => readonly number[]): Table {
  let table: Table = { width: 1, values: new Float32Array(0) };
  for (let row = 0; row < rows; row++) {
    const features = rowOf(row);
    if (row === 0) table = { width: features.length, values: new Float32Array(rows * features.length) };
    table.values.set(features, row * table.width);
  }
  return table;
}
