import type { Family } from "../../model.js";

/** docs/traps.md gives these limits in words. */
const STRIKES = 100;
const LIST_RUN = 200;
const ITEM_RUN = 1000;
const LABELLED_PAGES = 50_000;
/** After so many visits in a row with no yield, a link into the family is no longer worth anything. */
const PROMISE_VISITS = 8;
const NO_CHAIN = -1;

/** How a family of like URLs has done since it last yielded content. */
export class FamilyRecord {
  readonly shape: string;
  /** Families whose dry pages have led here, and which share in this one's next yield. */
  readonly feeders = new Set<FamilyRecord>();
  /** First visits in a row that yielded nothing. */
  #dry: number;
  /** Those of them that count against it. Dead ends do not, since they end when what links to them does. */
  #strikes: number;
  #labelled: number;
  /** The depth from which its labelled pages have been leading to more. */
  #chainFrom: number;
  #depth = 0;
  #longRun = true;
  #dated = false;
  #saved: string;

  constructor(shape: string, stored?: Family) {
    this.shape = shape;
    this.#dry = stored?.dry ?? 0;
    this.#strikes = this.#dry;
    this.#labelled = stored?.numbered ?? 0;
    this.#chainFrom = stored?.fromDepth ?? NO_CHAIN;
    this.#saved = this.#state();
  }

  get promising(): boolean {
    return this.#dry < PROMISE_VISITS && this.#labelled < LABELLED_PAGES;
  }

  cuts(depth: number): boolean {
    if (this.#strikes >= STRIKES || this.#labelled >= LABELLED_PAGES) return true;
    const run = this.#chainFrom === NO_CHAIN ? 0 : Math.min(depth - this.#chainFrom, this.#labelled);
    return run >= (this.#longRun ? ITEM_RUN : LIST_RUN);
  }

  /** It has yielded content, or has led to a page that did. */
  revive(): void {
    this.clear();
    this.#reviveFeeders();
  }

  clear(): void {
    this.#dry = 0;
    this.#strikes = 0;
    this.#labelled = 0;
    this.#chainFrom = NO_CHAIN;
  }

  noteLabel(depth: number, item: boolean): void {
    this.#dry = 0;
    this.#strikes = 0;
    this.#labelled++;
    this.#depth = depth;
    this.#longRun = item;
    // "Item 17" is worth being led to, unless it is just the next link of a chain.
    if (this.#chainFrom === NO_CHAIN) this.#reviveFeeders(this);
  }

  noteNothing(dated: boolean): void {
    this.#dry++;
    this.#dated = dated;
    // Empty days count although they lead nowhere, as each month brings thirty.
    if (dated) this.#strikes++;
  }

  /** One of its dry pages has led to new URLs: of its own family, of a promising one, both or neither. */
  noteLinks(own: boolean, promising: boolean): void {
    // Links are reported late, so the page may be from before the latest yield: hence the cap.
    if (!this.#dated) this.#strikes = Math.min(this.#dry, this.#strikes + (promising ? 0.25 : 1));
    if (this.#labelled === 0) return;
    this.#longRun ||= promising;
    if (!own && !promising) this.#chainFrom = NO_CHAIN;
    else if (this.#chainFrom === NO_CHAIN) this.#chainFrom = this.#depth;
  }

  /** Its row for the store, if that has changed since it was last taken. */
  takeChange(): Family | null {
    const state = this.#state();
    if (state === this.#saved) return null;
    this.#saved = state;
    const dry = Math.ceil(this.#strikes);
    return { shape: this.shape, dry, numbered: this.#labelled, fromDepth: this.#chainFrom, marks: [] };
  }

  #state(): string {
    return `${Math.ceil(this.#strikes)} ${this.#labelled} ${this.#chainFrom}`;
  }

  #reviveFeeders(except?: FamilyRecord): void {
    if (this.feeders.size === 0) return;
    const feeders = new Set(this.feeders);
    this.feeders.clear();
    for (const feeder of feeders) {
      if (feeder === except) continue;
      feeder.clear();
      for (const next of feeder.feeders) feeders.add(next);
      feeder.feeders.clear();
    }
  }
}
