import type { Figure } from "./figures.js";

const MOST_SERIES = 256;
const SAVED_SERIES = 64;
/** What recurs each week or each fortnight is the same after so many days. */
const CYCLE_DAYS = 14;
/** A rule gains 1 when it holds and loses `MISS` when it fails. It is believed from `BELIEVED` on. */
const [MOST_TRUST, BELIEVED, MISS] = [8, 4, 3];
/** Answers overtake each other, so a counter is compared with its mean over about so many pages. */
const MEAN_PAGES = 16;

/** The figures that have stood in one place of a site's dated pages. */
interface Series {
  value: number;
  day: number;
  mean: number;
  /** For each of `RULES`. */
  trust: number[];
  /** The latest value for each day of the cycle, or `UNSEEN`. */
  cycle: number[];
}

const UNSEEN = Number.MIN_SAFE_INTEGER;

interface Reading extends Figure {
  day: number;
  /** This value has not stood in this place lately. */
  isNew: boolean;
}

/** Whether a figure is what a calendar would print next; null if this one cannot tell. */
type Rule = (series: Series, reading: Reading) => boolean | null;

const isConstant: Rule = (series, { value }) => value === series.value;

const recurs: Rule = ({ cycle }, { value, day }) => {
  const before = cycle[phaseOf(day)];
  return before === UNSEEN ? null : before === value;
};

/** Days since or until some date, which may lie between the two pages. */
const countsDays: Rule = (series, { value, day }) => {
  const days = Math.abs(day - series.day);
  return Math.abs(Math.abs(value - series.value) - days) < 1e-6 || value + series.value === days;
};

const countsRequests: Rule = (series, { value, day, isNew, measured, mayCountRequests }) => {
  if (measured || !isNew || !Number.isInteger(value) || value <= series.mean) return false;
  // A total that grows with the date rises too, but never while the date goes back.
  return mayCountRequests || (day <= series.day && value > series.value) ? true : null;
};

const RULES = [isConstant, recurs, countsDays, countsRequests];
const SAVED_LENGTH = 4 + RULES.length + CYCLE_DAYS;

/** Tells the figures that vary as data does from those that follow from the date or from the order of requests. */
export class FigureSeries {
  /** The one that was used longest ago comes first. */
  readonly #series = new Map<number, Series>();

  constructor(saved: readonly number[]) {
    for (let at = 0; at + SAVED_LENGTH <= saved.length; at += SAVED_LENGTH) {
      const [place = 0, value = 0, day = 0, mean = 0, ...rest] = saved.slice(at, at + SAVED_LENGTH);
      this.#series.set(place, {
        value,
        day,
        mean,
        trust: rest.slice(0, RULES.length),
        cycle: rest.slice(RULES.length),
      });
    }
  }

  /** Takes note of a figure, and gives whether no rule that has been holding foresaw it. */
  add(reading: Reading): boolean {
    const { place, value, day } = reading;
    const known = this.#series.get(place);
    const series = known ?? firstOf(reading);
    const isForeseen = !known || testRules(series, reading);
    series.value = value;
    series.day = day;
    series.mean += (value - series.mean) / MEAN_PAGES;
    series.cycle[phaseOf(day)] = value;
    this.#series.delete(place);
    this.#series.set(place, series);
    for (const oldest of this.#series.keys()) {
      if (this.#series.size <= MOST_SERIES) break;
      this.#series.delete(oldest);
    }
    return !isForeseen;
  }

  save(): number[] {
    return [...this.#series]
      .slice(-SAVED_SERIES)
      .flatMap(([place, { value, day, mean, trust, cycle }]) => [place, value, day, mean, ...trust, ...cycle]);
  }
}

function firstOf({ value, day }: Reading): Series {
  const trust = RULES.map((rule) => (rule === countsRequests ? 0 : BELIEVED));
  return { value, day, mean: value, trust, cycle: Array.from({ length: CYCLE_DAYS }, () => UNSEEN) };
}

function testRules(series: Series, reading: Reading): boolean {
  let isForeseen = false;
  RULES.forEach((rule, index) => {
    const trust = series.trust[index] ?? 0;
    const holds = rule(series, reading);
    // A counter stays one while the dates go forwards, but a day of the cycle that is unseen foresees nothing.
    if ((holds ?? rule === countsRequests) && trust >= BELIEVED) isForeseen = true;
    // Depth first, the date may go back only once.
    const gain = rule === countsRequests ? BELIEVED : 1;
    if (holds !== null) series.trust[index] = holds ? Math.min(MOST_TRUST, trust + gain) : Math.max(0, trust - MISS);
  });
  return isForeseen;
}

function phaseOf(day: number): number {
  return ((day % CYCLE_DAYS) + CYCLE_DAYS) % CYCLE_DAYS;
}
