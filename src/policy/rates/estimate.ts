import { splitUrl } from "../../parse/url.js";
import { type ChangeHistory, likelihoodOf } from "./change-history.js";
import { classOf, RATES } from "./classes.js";

const MOST_SECTIONS = 16;
const WHOLE_SITE = "*";
/**
 * As logarithms: the most that the rest of a site counts for in one section, and how far a mix can fall behind the
 * best.
 */
const SITE_EVIDENCE = 6;
const MOST_EVIDENCE = 40;

function normalised(weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/** Rates spread about one class. None is ruled out, so a page can always prove to be the exception. */
function around(centre: number, spread: number): number[] {
  return normalised(RATES.map((_, n) => Math.exp(-(((n - centre) / spread) ** 2) / 2) + 1e-4));
}

function steps(from: number, step: number): number[] {
  return RATES.flatMap((_, n) => (n >= from && (n - from) % step === 0 ? n : []));
}

/** The ways in which rates may be mixed among the pages of a section: all alike, spread out, or a fast and a slow kind. */
const MIXES: readonly number[][] = [
  ...steps(2, 1).map((centre) => around(centre, 0.6)),
  ...steps(3, 2).map((centre) => around(centre, 1.5)),
  ...steps(5, 2).flatMap((centre) => [around(centre, 3), around(centre, 5)]),
  ...[4, 6.5, 9].flatMap((fast) =>
    [11.5, 14, 17].flatMap((slow) =>
      [0.05, 0.2, 0.5].map((share) => blend([around(fast, 0.8), around(slow, 1)], [share, 1 - share])),
    ),
  ),
];

function blend(mixes: readonly number[][], shares: readonly number[]): number[] {
  return RATES.map((_, n) => mixes.reduce((sum, mix, m) => sum + (mix[n] ?? 0) * (shares[m] ?? 0), 0));
}

/** For each section of a site, the evidence for each mix: the logarithm of its likelihood, the best having 0. */
export type Sections = Record<string, number[]>;

function priorOf(evidence: readonly number[]): number[] {
  const shares = MIXES.map((_, m) => Math.exp(evidence[m] ?? 0));
  return blend(MIXES, shares);
}

const ANY_SITE = priorOf([]);

function classUnder(prior: readonly number[], likelihood: readonly number[]): number {
  return classOf(normalised(prior.map((share, n) => share * (likelihood[n] ?? 0))));
}

/** A page's class on its own evidence. Null if there is none. */
export function classOfHistory(changeHistory: ChangeHistory): number | null {
  return changeHistory === "" ? null : classUnder(ANY_SITE, likelihoodOf(changeHistory));
}

/** Gives a page's class after a visit, by its own periods and its section's, which learns too: `sections` is changed. */
export function learnClass(
  sections: Sections,
  url: string,
  before: ChangeHistory,
  after: ChangeHistory,
): number | null {
  const own = /^\/[^/?]{1,40}\//.exec(splitUrl(url).target)?.[0].replace(/\d+/g, "0") ?? "/";
  const name = sections[own] || Object.keys(sections).length < MOST_SECTIONS ? own : "/";
  const likelihood = likelihoodOf(after);
  // Only what is new counts, so a page that is visited often does not count often. Periods that were cut short are not new.
  if (after !== before && after.startsWith(before)) {
    const former = likelihoodOf(before);
    const fit = (mix: readonly number[], to: readonly number[]): number =>
      mix.reduce((sum, share, n) => sum + share * (to[n] ?? 0), 0);
    const news = MIXES.map((mix) => Math.log(fit(mix, likelihood) / fit(mix, former)));
    for (const key of [name, WHOLE_SITE]) sections[key] = sumOf(sections[key], news);
  }
  const site = sections[WHOLE_SITE];
  if (!site) return classOfHistory(after);
  const fromSite = site.map((log) => Math.max(log, -SITE_EVIDENCE));
  return classUnder(priorOf(sumOf(sections[name], fromSite)), likelihood);
}

function sumOf(evidence: readonly number[] | undefined, news: readonly number[]): number[] {
  const sums = news.map((log, m) => log + (evidence?.[m] ?? 0));
  const most = Math.max(...sums);
  return sums.map((log) => Math.round(1000 * Math.max(log - most, -MOST_EVIDENCE)) / 1000);
}
