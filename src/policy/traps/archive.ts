import { hashText } from "../../parse/hash.js";
import { DAY } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import { type Address, readAddress } from "./addresses.js";
import type { DatedSample } from "./dated-sample.js";
import { readFigures } from "./figures.js";
import { DATA_FIGURES, type TextMemory } from "./memory.js";
import { findDate, type PageDate } from "./page-date.js";
import { FigureSeries } from "./series.js";
import { shapeOf } from "./shape.js";
import { ACTION, CALENDAR, DECORATION, OF_PICTURES, SAYS_EMPTY } from "./vocabulary.js";

/**
 * What a dated page has of its own: something `new`; a figure that `varies` among values seen before; or a picture or an
 * outside link that is only `named` for its date.
 */
type Own = "new" | "varies" | "named";

export interface DatedVerdict {
  own: Own | null;
  /** `ahead` is too far in the future for an archive. */
  when: "past" | "ahead" | "unknown";
  /** It has new links that may lead to content, which only their visits can show. */
  leadsOn: boolean;
}

/** What the guard knows of the families that a page links to. */
export interface Targets {
  /** Its latest pages were empty or missing. */
  disappoints(shape: string): boolean;
  isPromising(shape: string): boolean;
}

/** Forecasts and programmes reach about so far. */
const AHEAD_DAYS = 31;
const TABLES_AHEAD_DAYS = 2 * 365;
const MOST_LINKS = 100;

interface Reading {
  sample: DatedSample;
  date: PageDate | null;
  saysEmpty: boolean;
  /** Any date would have a picture or a file named for it on such a page. */
  isCalendar: boolean;
  isEcho: (value: number) => boolean;
}

/** Tells the pages of an archive from those of an empty calendar, where neither has new words. */
export class ArchiveJudge {
  readonly #series: FigureSeries;

  constructor(
    private readonly memory: TextMemory,
    saved: readonly number[],
  ) {
    this.#series = new FigureSeries(saved);
  }

  /** Whether a page's many new figures are data, and not those that a calendar works out for any date. */
  hasTable(sample: DatedSample, now: number): boolean {
    const date = dateOf(sample);
    if (date && date.day > now / DAY + TABLES_AHEAD_DAYS) return false;
    return readFigures(sample, date).length >= DATA_FIGURES;
  }

  /** `newLinks` are those that the page was the first to have. */
  judge(url: string, sample: DatedSample, newLinks: readonly string[], targets: Targets, now: number): DatedVerdict {
    const page = read(sample);
    const isAhead = page.date !== null && page.date.day > now / DAY + AHEAD_DAYS;
    const { origin } = splitUrl(url);
    const shape = shapeOf(url);
    const found = [this.#ownFigure(page), ...sample.pictures.map((src) => this.#ownPicture(src, page))];
    // The numbered links of a month or of a calendar may be to more dates, so only their visits can vouch for them.
    const trustsNumbers = page.date?.span === "day" && !page.isCalendar;
    let leadsOn = false;
    for (const link of newLinks.slice(0, MOST_LINKS)) {
      const address = readAddress(link, page.isEcho);
      const parts = splitUrl(link);
      if (ACTION.test(address.text.slice(parts.origin.length))) continue;
      if (parts.origin !== origin) {
        found.push(this.#ownOutsideLink(address, page));
        continue;
      }
      const target = shapeOf(link);
      if (target !== shape && targets.disappoints(target)) continue;
      if (address.isDocument) found.push(this.#ownDocument(address, page));
      else if (target === shape) leadsOn ||= isBelow(address, page);
      else if (trustsNumbers && address.isNumbered && this.memory.addMark(address.mark)) found.push("new");
      else leadsOn ||= targets.isPromising(target);
    }
    const own = (["new", "varies", "named"] as const).find((kind) => found.includes(kind)) ?? null;
    const when = isAhead ? "ahead" : page.date ? "past" : "unknown";
    return { own, when, leadsOn: leadsOn && !isAhead && !page.saysEmpty };
  }

  save(): number[] {
    return this.#series.save();
  }

  #ownFigure({ sample, date, saysEmpty }: Reading): Own | null {
    // A calendar whose date cannot be read has a number in its place.
    const day = date?.day ?? Number(sample.target.match(/(?:(?<=[=/])-)?\d{1,12}/g)?.at(-1) ?? 0);
    let own: Own | null = null;
    let whole = hashText(`${day}`);
    for (const figure of readFigures(sample, date)) {
      if (saysEmpty && !figure.measured) continue;
      const mark = hashText(`${figure.value}`, figure.place);
      const isNew = this.memory.addMark(mark);
      whole = hashText(`${mark}`, whole);
      if (this.#series.add({ ...figure, day, isNew })) own = isNew ? "new" : (own ?? "varies");
    }
    // One day's page may come again under a new session id or filter.
    return own && this.memory.addPage(whole) ? own : null;
  }

  #ownPicture(src: string, page: Reading): Own | null {
    const { text, mark, echoes } = readAddress(src, page.isEcho);
    if (DECORATION.test(text)) return null;
    if (this.memory.addMark(mark)) return "new";
    const { bare, target, title } = page.sample;
    const isOfPictures = bare || OF_PICTURES.test(`${target} ${title}`);
    return echoes && isOfPictures && this.#isFirstOfDate(mark, page) && namesDay(text, page) ? "named" : null;
  }

  #ownOutsideLink(address: Address, page: Reading): Own | null {
    if (address.isDocument) return this.#ownDocument(address, page);
    if (this.memory.addMark(address.mark)) return "new";
    return namesDay(address.text, page) && this.#isFirstOfDate(address.mark, page) ? "named" : null;
  }

  #ownDocument({ mark, echoes }: Address, page: Reading): Own | null {
    return this.memory.addMark(mark) || (echoes && this.#isFirstOfDate(mark, page)) ? "new" : null;
  }

  /** Whether a thing that differs from others only by its date may count for this page. */
  #isFirstOfDate(mark: number, { date, isCalendar }: Reading): boolean {
    return !isCalendar && date !== null && this.memory.addPage(hashText(`${date.day}`, mark));
  }
}

function dateOf({ target, title, heading }: DatedSample): PageDate | null {
  // A title may settle whether 03-04-2015 is in March, so it goes first unless the URL begins with the year.
  return /(?<!\d)\d\d?[-/]\d\d?[-/]\d{4}/.test(target)
    ? findDate(title, heading, target)
    : findDate(target, title, heading);
}

function read(sample: DatedSample): Reading {
  const date = dateOf(sample);
  const saysEmpty = SAYS_EMPTY.test(`${sample.shortLines}\n${sample.figureLines}`.toLowerCase());
  const year = date && new Date(date.day * DAY).getUTCFullYear();
  const inUrl = new Set(sample.target.match(/\d+/g)?.map(Number));
  return {
    sample,
    date,
    saysEmpty,
    isCalendar: saysEmpty || CALENDAR.test(`${sample.target} ${sample.title}`),
    isEcho: (value) => inUrl.has(value) || value === year,
  };
}

/** Whether the path of an address names the page's own date, or the last number of its URL. */
function namesDay(text: string, { date, sample }: Reading): boolean {
  const path = text.replace(/^\w+:\/\/[^/]*|\?.*/g, "");
  const named = findDate(path);
  if (named) return named.day === date?.day;
  const number = sample.target.match(/\d+/g)?.at(-1) ?? "";
  const short = date ? new Date(date.day * DAY).toISOString().slice(2, 10).replaceAll("-", "") : "";
  return path.match(/\d+/g)?.some((digits) => digits === short || digits === number) === true;
}

/** Whether a link leads from a month to one of its days, or from a day to something within it. */
function isBelow({ text }: Address, { date, sample }: Reading): boolean {
  const target = splitUrl(text).target;
  if (target.startsWith(sample.target.replace(/\/?$/, "/"))) return true;
  return date?.span !== "day" && findDate(target)?.span === "day";
}
