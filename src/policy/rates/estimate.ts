import { DAY, MINUTE, SECOND } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import { classOf, RATES } from "./classes.js";

/**
 * A page's latest spells, as seconds parted by commas. One is negative if the page changed in it. With visits at
 * irregular times, these are all that there is to know of a Poisson process.
 */
export type Spells = string;

const MOST_SPELLS = 16;
const MOST_SECTIONS = 24;
/** What the site counts for in each of its sections, and what we assume of any site, in pages. */
const SITE_WEIGHT = 4;
const ASSUMED_WEIGHT = 4;
const ASSUMED = normalised(RATES.map((rate) => (rate * DAY > 2 ? 0.2 : 1)));
const WHOLE_SITE = "*";

export interface Look {
  /** Since the page was last seen; null on a first visit. */
  gapMs: number | null;
  changed: boolean;
  /** How long ago its Last-Modified is, if it has one. */
  ageMs: number | null;
}

export function withLook(spells: Spells, { gapMs, changed, ageMs }: Look): Spells {
  // A page that is made for each request is dated now, which says nothing.
  const quietMs = ageMs !== null && ageMs > MINUTE ? Math.min(ageMs, 365 * DAY) : 0;
  let added: number[] = [];
  if (gapMs === null) added = [quietMs];
  else if (gapMs > 0) added = !changed ? [gapMs] : quietMs < gapMs ? [quietMs - gapMs, quietMs] : [-gapMs];
  const seconds = added.map((ms) => Math.round(ms / SECOND)).filter((spell) => spell !== 0);
  if (seconds.length === 0) return spells;
  const all = spells === "" ? seconds.join() : `${spells},${seconds.join()}`;
  return all.length < 2 * MOST_SPELLS ? all : all.split(",").slice(-MOST_SPELLS).join();
}

function normalised(weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/** How likely each rate is, by Bayes' rule. In logarithms, since a long quiet spell rules out a fast rate entirely. */
function beliefOf(prior: readonly number[], spells: Spells): number[] {
  const seconds = spells === "" ? [] : spells.split(",").map(Number);
  const logs = RATES.map((rate, n) =>
    seconds.reduce(
      (sum, spell) => sum + (spell < 0 ? Math.log(-Math.expm1(rate * spell * SECOND)) : -rate * spell * SECOND),
      Math.log(prior[n] ?? 0),
    ),
  );
  const most = Math.max(...logs);
  return normalised(logs.map((log) => Math.exp(log - most)));
}

/** A page's class on its own evidence. Null if there is none. */
export function classOfSpells(spells: Spells): number | null {
  return spells === "" ? null : classOf(beliefOf(ASSUMED, spells));
}

/** For each section of a site, how many of its pages are believed to have each rate. */
export type Sections = Record<string, number[]>;

/** Gives a page's class after a visit, by its own spells and its section's. Both learn from it: `sections` is changed. */
export function learnClass(sections: Sections, url: string, before: Spells, after: Spells): number | null {
  const own = /^\/[^/?]{1,40}\//.exec(splitUrl(url).target)?.[0].replace(/\d+/g, "0") ?? "/";
  const name = sections[own] || Object.keys(sections).length < MOST_SECTIONS ? own : "/";
  const over = (counts: number[] | undefined, prior: readonly number[], weight: number): number[] =>
    normalised(prior.map((share, n) => (counts?.[n] ?? 0) + weight * share));
  const prior = over(sections[name], over(sections[WHOLE_SITE], ASSUMED, ASSUMED_WEIGHT), SITE_WEIGHT);
  const belief = beliefOf(prior, after);
  if (after === before) return sections[WHOLE_SITE] ? classOf(belief) : classOfSpells(after);

  // What the page was believed to be is taken out, so that one that is often visited still counts once.
  const former = before === "" ? [] : beliefOf(prior, before);
  for (const key of [name, WHOLE_SITE]) {
    sections[key] = belief.map((share, n) => {
      const count = Math.max(0, (sections[key]?.[n] ?? 0) + share - (former[n] ?? 0));
      return Math.round(count * 1000) / 1000;
    });
  }
  return classOf(belief);
}
