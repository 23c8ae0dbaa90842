import { type Lexicon, sigmoid } from "../../src/parse/content/model/linear.js";
import { seeded, shuffled } from "./random.js";

export interface TermRow {
  groups: readonly (readonly string[])[];
  label: number;
  weight: number;
  domain: string;
}

/** A term of fewer sites than this is some site's own. */
const LEAST_DOMAINS = 5;
const ROUNDS = 6;
const STEP = 0.35;
const LEAST_WEIGHT = 0.04;

/** Logistic regression by AdaGrad. With `isDamped`, the terms of each group are divided by the root of their number. */
export function fitLexicon(rows: readonly TermRow[], isDamped: boolean, caution: number): Lexicon {
  const seen = new Map<string, { domains: Set<string>; weight: number }>();
  for (const { groups, domain, weight } of rows) {
    for (const term of groups.flat()) {
      const use = seen.get(term) ?? { domains: new Set(), weight: 0 };
      seen.set(term, use);
      if (use.domains.size < LEAST_DOMAINS) use.domains.add(domain);
      use.weight += weight;
    }
  }
  const terms = ["", ...[...seen].filter(([, { domains }]) => domains.size >= LEAST_DOMAINS).map(([term]) => term)];
  const numbers = new Map(terms.map((term, at) => [term, at]));
  // Over a round, each term is pulled towards 0 equally hard.
  const pull = Float64Array.from(terms, (term) => caution / (seen.get(term)?.weight ?? Number.POSITIVE_INFINITY));
  const coded = shuffled(rows, seeded(1)).map((row) => ({
    ...row,
    ids: row.groups.flat().flatMap((term) => numbers.get(term) ?? []),
    scales: row.groups.flatMap((group) =>
      group.filter((term) => numbers.has(term)).map(() => (isDamped ? group.length ** -0.5 : 1)),
    ),
  }));
  const weights = new Float64Array(terms.length);
  const squares = new Float64Array(terms.length).fill(1e-3);
  const move = (id: number, slope: number): void => {
    squares[id] = (squares[id] ?? 0) + slope * slope;
    weights[id] = (weights[id] ?? 0) - (STEP * slope) / Math.sqrt(squares[id] ?? 1);
  };
  for (let round = 0; round < ROUNDS; round++) {
    for (const { ids, scales, label, weight } of coded) {
      const error =
        sigmoid(ids.reduce((sum, id, n) => sum + (scales[n] ?? 0) * (weights[id] ?? 0), weights[0] ?? 0)) - label;
      move(0, weight * error);
      ids.forEach((id, n) => move(id, weight * (error * (scales[n] ?? 0) + (pull[id] ?? 0) * (weights[id] ?? 0))));
    }
  }
  const rounded = terms.map((term, at) => [term, Number((weights[at] ?? 0).toFixed(2))] as const);
  return new Map(rounded.filter(([, weight]) => Math.abs(weight) >= (isDamped ? 2 : 1) * LEAST_WEIGHT));
}
