import type { Family } from "../../model/origin.js";
import type { DatedVerdict } from "./archive.js";
import type { PageMarks } from "./marks.js";

/** docs/traps.md gives these limits in words. */
const STRIKES = 100;
const LIST_RUN = 200;
const ITEM_RUN = 1000;
const LABELLED_PAGES = 50_000;
/** After so many visits in a row with no yield, a link into the family is no longer worth anything. */
const PROMISE_VISITS = 8;
/** A page that leads to where there may yet be content costs so much of a strike. */
const PROMISING_SHARE = 0.25;
const MAX_FEEDERS = 8;
const LONGEST_CYCLE = 4;
/** A label undoes only so many strikes, since a trap throws one up now and then by chance. */
export const LABEL_WORTH = 10;
const NO_CHAIN = -1;
/** After so many pages with content in a row, one page in SPOT_CHECK is judged. */
const TRUSTED_AFTER = 32;
const SPOT_CHECK = 8;
/** A calendar may make up a figure or a picture for any date, so only so many dated pages are believed. */
const ALLOWANCE = 20_000;
/** What a page takes of that if its own thing is only named for its date, or its date cannot be read. */
const UNSURE_COST = 8;
const AHEAD_COST = 400;
/** Depth first, the empty days on one side of an archive come before its other side, which gets so many more tries. */
const OTHER_SIDE = 14;
/**
 * Breadth first, all years, months and days are read before anything that they lead to. Dated pages that lead on cost
 * next to nothing until the crawl is so many levels deeper.
 */
const WAITING_LEVELS = 2;
const WAITING_PENALTY = 1 / 256;
/** Opens the `marks` of a row that holds more than its columns do. No hash has this value. */
export const EXTENDED = 2 ** 30;

/** How a family of like URLs has done since it last yielded content. */
export class FamilyRecord {
  readonly shape: string;
  /** Families whose dry pages have led here, and which share in this one's next yield. */
  readonly #feeders = new Set<FamilyRecord>();
  #lastFeeder: FamilyRecord | null = null;
  /** First visits in a row that yielded nothing. */
  #dry: number;
  /** Those of them that count against it. Dead ends do not, since they end when what links to them does. */
  #strikes: number;
  #labelled: number;
  /** The depth from which its labelled pages have been leading to more of their kind. */
  #chainFrom: number;
  #depth = 0;
  #longRun = true;
  /** What its latest dry page costs it, should that page lead on. */
  #penalty = 1;
  #saved: string;
  /** First visits in a row that had content, or were not looked at. */
  #contentRun = 0;
  /** How much of `ALLOWANCE` its dated pages have taken since its last content. */
  #spent = 0;
  /** The depth of the first dated page since its last yield that led on. */
  #waitingFrom = NO_CHAIN;
  /** Its pages in a row that were empty or missing; null until a dated page has led to it. */
  #letdowns: number | null = null;
  /** The depth of its deepest empty date since its last yield. */
  #emptyDepth = 0;
  #revivals = 0;

  constructor(shape: string, stored?: Family) {
    this.shape = shape;
    this.#dry = stored?.dry ?? 0;
    this.#strikes = this.#dry;
    this.#labelled = stored?.numbered ?? 0;
    this.#chainFrom = stored?.fromDepth ?? NO_CHAIN;
    if (stored?.marks[0] === EXTENDED) {
      const [, strikes = 0, labelled = 0, spent = 0, waitingFrom = NO_CHAIN, letdowns = -1, emptyDepth = 0] =
        stored.marks;
      this.#emptyDepth = emptyDepth;
      this.#strikes = strikes;
      this.#labelled = labelled;
      this.#spent = spent;
      this.#waitingFrom = waitingFrom;
      this.#letdowns = letdowns < 0 ? null : letdowns;
    }
    this.#saved = this.#state();
  }

  /** Rises whenever content starts its counts again, so that a late verdict on an earlier page can be told. */
  get revivals(): number {
    return this.#revivals;
  }

  /** A link into it is no longer a dated page's own. */
  get disappoints(): boolean {
    return (this.#letdowns ?? 0) >= PROMISE_VISITS;
  }

  isPromising(depth: number): boolean {
    return this.#dry < PROMISE_VISITS && !this.cuts(depth);
  }

  /** No visit has come to nothing since its last yield. */
  get isYielding(): boolean {
    return this.#dry === 0;
  }

  /** Its pages have labels of their own. */
  get labelling(): boolean {
    return this.#dry === 0 && this.#labelled > 0;
  }

  cuts(depth: number): boolean {
    const limit = depth + OTHER_SIDE < this.#emptyDepth ? STRIKES + OTHER_SIDE : STRIKES;
    if (this.#strikes >= limit || this.#labelled >= LABELLED_PAGES) return true;
    const run = this.#chainFrom === NO_CHAIN ? 0 : Math.min(depth - this.#chainFrom, this.#labelled);
    return run >= (this.#longRun ? ITEM_RUN : LIST_RUN);
  }

  /** Whether its next page may go unjudged, as most do while page after page has content. */
  skipsJudging(): boolean {
    return this.#contentRun >= TRUSTED_AFTER && this.#feeders.size === 0 && ++this.#contentRun % SPOT_CHECK !== 0;
  }

  noteContent(): void {
    if (this.#contentRun < TRUSTED_AFTER) this.#contentRun++;
    this.#spent = 0;
    this.#revivals++;
    this.#clear();
    this.#reviveFeeders(() => true);
  }

  noteLabel(depth: number, item: boolean): void {
    this.#contentRun = 0;
    this.#dry = Math.max(0, this.#dry - LABEL_WORTH);
    this.#strikes = Math.max(0, this.#strikes - LABEL_WORTH);
    this.#penalty = 0;
    this.#labelled++;
    this.#depth = depth;
    this.#longRun = item;
    // "Item 17" is worth being led to, but two chains must not keep each other alive.
    const chained = this.#chainFrom !== NO_CHAIN;
    this.#reviveFeeders((feeder) => !feeder.#comesFrom(this) && !(chained && feeder.#chainFrom !== NO_CHAIN));
  }

  noteNothing(marks: PageMarks | null): void {
    if (marks) this.#contentRun = 0;
    this.#dry++;
    if (!marks) return;
    const penalty = marks.thinSample ? 0.5 : 1;
    // A dated page is charged by `noteEmptyDate`, once its links are known.
    this.#penalty = marks.dated ? 0 : penalty;
  }

  /** One of its URLs has answered: with something, or with an error or an empty page. */
  noteAnswer(isLetdown: boolean): void {
    if (this.#letdowns !== null) this.#letdowns = isLetdown ? Math.min(PROMISE_VISITS, this.#letdowns + 1) : 0;
  }

  /** From now on, it keeps count of how its URLs answer. */
  watch(): void {
    this.#letdowns ??= 0;
  }

  /** One of its dated pages has something of its own. Gives how many strikes that undoes. */
  noteOwn({ own, when }: DatedVerdict): number {
    if (own === null || this.#spent >= ALLOWANCE) return 0;
    this.#spent += when === "ahead" ? AHEAD_COST : own === "named" || when === "unknown" ? UNSURE_COST : 1;
    const worth = own === "varies" ? LABEL_WORTH : Infinity;
    const strikes = Math.max(0, this.#strikes - worth);
    this.#clear();
    this.#strikes = strikes;
    this.#dry = Math.ceil(strikes);
    if (strikes === 0) this.#reviveFeeders((feeder) => feeder !== this);
    return worth;
  }

  /**
   * One of its dated pages has nothing of its own. That counts although it may lead nowhere, as each month brings thirty
   * days. Gives true if it is let off until what it leads to has been visited.
   */
  noteEmptyDate({ leadsOn }: DatedVerdict, depth: number, thinSample: boolean): boolean {
    if (leadsOn && this.#waitingFrom === NO_CHAIN) this.#waitingFrom = depth;
    this.#emptyDepth = Math.max(this.#emptyDepth, depth);
    const waits = leadsOn && depth <= this.#waitingFrom + WAITING_LEVELS;
    const penalty = (thinSample ? 0.5 : 1) * (leadsOn ? PROMISING_SHARE : 1);
    this.#strikes += waits ? WAITING_PENALTY : penalty;
    this.#dry = Math.max(this.#dry, Math.ceil(this.#strikes));
    return waits;
  }

  /** One of its dry pages has led to new URLs, of these families. */
  noteLinks(targets: readonly FamilyRecord[]): void {
    const others = targets.filter((target) => target !== this);
    for (const target of others) {
      target.#lastFeeder = this;
      if (target.#feeders.size < MAX_FEEDERS) target.#feeders.add(this);
    }
    const promising = others.some((target) => target.isPromising(this.#depth));
    // Links are reported late, so the page may be from before the latest yield: hence the cap.
    this.#strikes = Math.min(this.#dry, this.#strikes + this.#penalty * (promising ? PROMISING_SHARE : 1));
    if (this.#labelled === 0) return;
    this.#longRun ||= promising;
    if (this.#chainFrom === NO_CHAIN && targets.some((target) => this.#comesFrom(target)))
      this.#chainFrom = this.#depth;
  }

  /** Makes room: its row is to be deleted, and it holds on to no other family. */
  forget(): void {
    this.#clear();
    this.#spent = 0;
    this.#letdowns = null;
    this.#feeders.clear();
    this.#lastFeeder = null;
  }

  /** Its row for the store, if that has changed since it was last taken. */
  takeChange(): Family | null {
    const state = this.#state();
    if (state === this.#saved) return null;
    this.#saved = state;
    const dry = Math.ceil(this.#strikes);
    const marks = this.#extension();
    // A row with neither count would be deleted.
    const numbered = this.#labelled || Number(dry === 0 && marks.length > 0);
    return { shape: this.shape, dry, numbered, fromDepth: this.#chainFrom, marks };
  }

  #state(): string {
    return `${Math.ceil(this.#strikes)} ${this.#labelled} ${this.#chainFrom} ${this.#extension().join()}`;
  }

  #extension(): number[] {
    if (this.#spent === 0 && this.#emptyDepth === 0 && this.#waitingFrom === NO_CHAIN && !this.#letdowns) return [];
    return [
      EXTENDED,
      this.#strikes,
      this.#labelled,
      this.#spent,
      this.#waitingFrom,
      this.#letdowns ?? -1,
      this.#emptyDepth,
    ];
  }

  #clear(): void {
    this.#dry = 0;
    this.#strikes = 0;
    this.#labelled = 0;
    this.#chainFrom = NO_CHAIN;
    this.#waitingFrom = NO_CHAIN;
    this.#emptyDepth = 0;
  }

  /** Whether it is that family, or was last reached from it in a few steps. */
  #comesFrom(family: FamilyRecord, steps = LONGEST_CYCLE): boolean {
    return (
      family === this || (steps > 0 && this.#lastFeeder !== null && this.#lastFeeder.#comesFrom(family, steps - 1))
    );
  }

  #reviveFeeders(deserves: (feeder: FamilyRecord) => boolean): void {
    if (this.#feeders.size === 0) return;
    const feeders = [...this.#feeders].filter(deserves);
    this.#feeders.clear();
    for (const feeder of feeders) {
      feeder.#revivals++;
      feeder.#clear();
      feeder.#reviveFeeders(deserves);
    }
  }
}
