import { groupBy } from "../../model/group-by.js";
import { DAY, HOUR } from "../../parse/units.js";
import { RecrawlRules } from "../../policy/recrawl.js";
import type { SampledPage } from "../../store/stats.js";
import type { Store } from "../../store/store.js";
import { checkOffset } from "../input.js";
import type { Source } from "../source.js";

export interface Survey {
  /** Whether `growth` and `ages` are estimates, from a sample of the pages. */
  sampled: boolean;
  due: number;
  /** How many pages had been crawled by each instant, in milliseconds since 1970. */
  growth: { at: number; pages: number }[];
  /** Pages by the time since their last visit. The last row has no bound. */
  ages: { underMs: number | null; pages: number }[];
  /** `2xx` has all pages that are `ok`, and null those that got no answer. */
  statuses: { status: number | "2xx" | null; pages: number }[];
}

export interface Section {
  /** What its URLs start with. */
  prefix: string;
  /** It stands for the pages that are in no folder further down, or for all the sections that are too small to list. */
  rest: "pages" | "sections" | null;
  pages: number;
  /** Those that failed or are missing. */
  errors: number;
  /** The middle one of the times since its pages were visited. */
  ageMs: number;
}

export interface Sections {
  /** What all of them start with. It is longer than what was asked for, if that has only one section. */
  prefix: string;
  sampled: boolean;
  /** How many of the largest are left out. */
  offset: number;
  /** The largest first. */
  sections: Section[];
}

export interface SectionOptions {
  /** Leaves out so many of the largest, to show those that an earlier answer had lumped together. */
  offset?: number | undefined;
}

const SAMPLE_PAGES = 20_000;
const GROWTH_POINTS = 200;
const AGE_BOUNDS = [HOUR, DAY, 7 * DAY, 30 * DAY, null];
const MOST_SECTIONS = 60;

/** Each of the pages stands for `weight` of them. */
async function sampleOf(store: Store, crawled: number, prefix: string) {
  let share = Math.min(1, SAMPLE_PAGES / crawled);
  let pages = await store.stats.sample(share, prefix);
  if (share < 1 && pages.length < SAMPLE_PAGES / 10) {
    share = Math.min(1, (share * SAMPLE_PAGES) / (pages.length + 1));
    pages = await store.stats.sample(share, prefix);
  }
  return { pages, weight: prefix === "" && share < 1 ? crawled / pages.length : 1 / share };
}

export async function surveyOf({ store, settings, now }: Source): Promise<Survey> {
  const { crawled } = await store.pages.counts();
  const troubles = await store.stats.troubles();
  const { pages, weight } = await sampleOf(store, crawled, "");
  const due = await store.pages.due(new RecrawlRules(settings).timetable(now));

  const firsts = Float64Array.from(pages, ({ firstCrawledAt }) => firstCrawledAt).sort();
  const step = Math.ceil(firsts.length / GROWTH_POINTS);
  const growth = new Map<number, number>();
  firsts.forEach((at, n) => {
    if (n % step === 0 || n === firsts.length - 1) growth.set(at, Math.round((n + 1) * weight));
  });
  const boundOf = ({ lastCrawledAt }: SampledPage) => AGE_BOUNDS.find((ms) => ms === null || now - lastCrawledAt < ms);
  const ok = troubles.reduce((rest, trouble) => rest - trouble.pages, crawled);
  return {
    sampled: weight > 1,
    due: [...due.values()].reduce((sum, each) => sum + each, 0),
    growth: Array.from(growth, ([at, total]) => ({ at, pages: total })),
    ages: AGE_BOUNDS.map((underMs) => ({
      underMs,
      pages: Math.round(weight * pages.filter((page) => boundOf(page) === underMs).length),
    })),
    statuses: [
      ...(ok > 0 ? [{ status: "2xx" as const, pages: ok }] : []),
      ...troubles.sort((a, b) => (a.status ?? 1000) - (b.status ?? 1000)),
    ],
  };
}

/** By origin, or else by the next folder under `prefix`. Those that are in none stay under `prefix` itself. */
function grouped(pages: readonly SampledPage[], prefix: string): Map<string, SampledPage[]> {
  const folder = prefix === "" ? /^.*?\/\/.*?\// : /^[^/?]*\//;
  return groupBy(pages, ({ url }) => prefix + (folder.exec(url.slice(prefix.length))?.[0] ?? ""));
}

export async function sectionsOf({ store, now }: Source, asked: string, options: SectionOptions): Promise<Sections> {
  const offset = checkOffset(options.offset);
  const { pages, weight } = await sampleOf(store, (await store.pages.counts()).crawled, asked);
  let prefix = asked;
  let groups = grouped(pages, prefix);
  while (groups.size === 1 && !groups.has(prefix)) {
    [prefix = ""] = groups.keys();
    groups = grouped(pages, prefix);
  }
  const sectionOf = (start: string, members: readonly SampledPage[], rest: Section["rest"]): Section => {
    const visits = Float64Array.from(members, ({ lastCrawledAt }) => lastCrawledAt).sort();
    return {
      prefix: start,
      rest,
      pages: Math.round(weight * members.length),
      errors: Math.round(weight * members.filter(({ state }) => state === "failed" || state === "missing").length),
      ageMs: Math.max(0, now - (visits[visits.length >> 1] ?? now)),
    };
  };
  // Those of one size go by name, since an offset needs the same order each time and a sample comes in any.
  const largest = [...groups].sort((a, b) => b[1].length - a[1].length || (a[0] < b[0] ? -1 : 1)).slice(offset);
  const small = largest.splice(MOST_SECTIONS).flatMap(([, members]) => members);
  const sections = largest.map(([start, members]) => sectionOf(start, members, start === prefix ? "pages" : null));
  if (small.length > 0) sections.push(sectionOf(prefix, small, "sections"));
  return { prefix, sampled: weight > 1, offset, sections };
}
