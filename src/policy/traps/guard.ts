import type { Family } from "../../model/origin.js";
import { ArchiveJudge, type Targets } from "./archive.js";
import type { DatedSample } from "./dated-sample.js";
import type { PageMarks } from "./marks.js";
import { TextMemory } from "./memory.js";
import { EXTENDED, FamilyRecord, LABEL_WORTH } from "./record.js";
import { shapeOf } from "./shape.js";

/** The stored row for the whole origin: `dry` is its strikes, `numbered` its `alertPages`, `marks` its memory and series. */
const ORIGIN_SHAPE = "*";
/** The backstop for traps whose URLs keep changing shape. */
const ORIGIN_STRIKES = 300;
/** The memory is worth storing until so many pages with content have followed the last sign of a trap. */
const ALERT_PAGES = 100;
/** It is large, so while there are no strikes it is stored only once in so many pages. */
const PAGES_PER_SAVE = 8;
const MAX_FAMILIES = 200;
/** More pages than a batch holds. A result that is never committed must not be kept for ever. */
const MAX_UNSETTLED = 5000;

/** A dry, dated page whose verdict waits for `credit`, since only the store knows which of its links are new. */
interface Unsettled extends Pick<PageMarks, "dated" | "thinSample"> {
  sample: DatedSample;
  hasLabel: boolean;
  depth: number;
  /** Those of its family when it was judged. */
  revivals: number;
}

/** Notices when the URLs of one origin go on and on while their pages have stopped saying anything new. */
export class TrapGuard {
  /** The one that was used longest ago comes first. */
  readonly #families = new Map<string, FamilyRecord>();
  readonly #changed = new Set<FamilyRecord>();
  readonly #memory: TextMemory;
  readonly #archive: ArchiveJudge;
  readonly #unsettled = new Map<string, Unsettled>();
  /** The time of the latest answer. Until there is one, no date lies ahead. */
  #now = Infinity;
  /** Dated pages have led to other families, so it matters how those answer. */
  #isWatching: boolean;
  #dry: number;
  #strikes: number;
  /** For so many more pages with content, every page is judged and the memory is stored. */
  #alertPages: number;
  #originChanged = false;
  #unsavedPages = 0;
  #judgedPages = 0;

  constructor(stored: readonly Family[]) {
    const origin = stored.find(({ shape }) => shape === ORIGIN_SHAPE);
    const marks = origin?.marks ?? [];
    const end = marks.includes(EXTENDED) ? marks.indexOf(EXTENDED) : marks.length;
    this.#memory = new TextMemory(marks.slice(0, end));
    this.#archive = new ArchiveJudge(this.#memory, marks.slice(end + 1));
    this.#isWatching = stored.some((row) => row.marks[0] === EXTENDED);
    this.#dry = origin?.dry ?? 0;
    this.#strikes = this.#dry;
    this.#alertPages = origin?.numbered ?? 0;
    for (const row of stored.toReversed()) {
      if (row !== origin) this.#families.set(row.shape, new FamilyRecord(row.shape, row));
    }
  }

  /** Whether a first visit is to be judged. Reading a page's text costs as much as all else that is done with it. */
  wantsLook(url: string): boolean {
    return this.#alertPages > 0 || this.#families.get(shapeOf(url))?.skipsJudging() !== true;
  }

  /**
   * Takes note of a first visit; `marks` is null if it gave no page to read.
   * Gives true if the page was dry: it said nothing new, so that its links are doubtful.
   */
  judge(url: string, depth: number, marks: PageMarks | null): boolean {
    const family = this.#family(shapeOf(url));
    if (!marks) {
      family.noteNothing(null);
      return false;
    }
    const repetitive = this.#memory.knowsMostOf(marks);
    const { datedSample: sample, dated, thinSample } = marks;
    let result = this.#memory.add(marks);
    if (result === "figures" && dated && sample && !this.#archive.hasTable(sample, this.#now)) result = "nothing";
    if (sample && (result === "nothing" || result === "label")) {
      if (this.#unsettled.size >= MAX_UNSETTLED) this.#unsettled.clear();
      this.#unsettled.set(url, {
        sample,
        hasLabel: result === "label",
        depth,
        dated,
        thinSample,
        revivals: family.revivals,
      });
    } else family.noteAnswer(result === "nothing");
    this.#judgedPages++;
    if (result !== "label" && this.#alertPages > 0 && ++this.#unsavedPages >= PAGES_PER_SAVE)
      this.#originChanged = true;
    if (result === "nothing") {
      family.noteNothing(marks);
      this.#dry++;
      return true;
    }
    this.#undoStrikes(result === "label" ? LABEL_WORTH : Infinity);
    if (result === "label") {
      family.noteLabel(depth, marks.item);
      return true;
    }
    family.noteContent();
    this.#setAlertPages(repetitive ? ALERT_PAGES : Math.max(0, this.#alertPages - 1));
    return false;
  }

  /** Takes note of how and when any page answered. `judge` cannot tell a file from a page that is missing. */
  noteAnswer(url: string, status: number | null, isDry: boolean, at: number): void {
    this.#now = at;
    if (!this.#isWatching || isDry || status === null || (status >= 300 && status < 400)) return;
    const family = this.#families.get(shapeOf(url));
    family?.noteAnswer(status >= 400);
    if (family) this.#changed.add(family);
  }

  /**
   * Takes note of the URLs that a dry page was the first to link to: those that were queued, and those that were
   * skipped. It is owed for every dry page, and may come many visits after `judge`.
   */
  credit(url: string, newUrls: readonly string[], skippedUrls: readonly string[] = []): void {
    const isLetOff = this.#settle(url, newUrls, skippedUrls);
    if (newUrls.length === 0) return;
    const shape = shapeOf(url);
    const shapes = [...new Set(newUrls.map(shapeOf))].slice(0, MAX_FAMILIES / 4);
    const familiar = shapes.some((other) => other !== shape && this.#families.get(other)?.isYielding);
    this.#family(shape).noteLinks(shapes.map((other) => this.#family(other)));
    this.#setAlertPages(ALERT_PAGES);
    if (this.#dry === 0 || isLetOff) return;
    // Breadth first, a whole level of index pages is read before any of the items that they all lead to.
    this.#strikes = Math.min(this.#dry, this.#strikes + (familiar ? 1 / 16 : 1));
    this.#originChanged = true;
  }

  /** Whether a URL that has been found only on dry pages is to be given up as a trap. */
  cuts(url: string, depth: number): boolean {
    const family = this.#families.get(shapeOf(url));
    return family?.cuts(depth) === true || (this.#strikes >= ORIGIN_STRIKES && !family?.labelling);
  }

  /** The origin is left with work to do. So few pages cannot have repeated each other, so the next run must know them. */
  interrupt(): void {
    if (this.#judgedPages === 0 || this.#judgedPages >= PAGES_PER_SAVE) return;
    this.#alertPages ||= 1;
    this.#originChanged = true;
  }

  get hasChanges(): boolean {
    return this.#changed.size > 0 || this.#originChanged;
  }

  /** The rows to store, in order. One with neither `dry` nor `numbered` is to be deleted. */
  takeChanges(): Family[] {
    // A yield also revives the families that led to it, so any of them may have changed.
    const records = this.#changed.size === 0 ? [] : new Set([...this.#changed, ...this.#families.values()]);
    const rows = new Map<string, Family>();
    for (const record of records) {
      const row = record.takeChange();
      if (row) rows.set(row.shape, row);
    }
    if (this.#originChanged) {
      const marks = this.#alertPages > 0 ? [...this.#memory.save(), EXTENDED, ...this.#archive.save()] : [];
      const dry = Math.ceil(this.#strikes);
      rows.set(ORIGIN_SHAPE, { shape: ORIGIN_SHAPE, dry, numbered: this.#alertPages, fromDepth: 0, marks });
      this.#unsavedPages = 0;
    }
    this.#changed.clear();
    this.#originChanged = false;
    return [...rows.values()];
  }

  /** Gives its verdict on a dated page, and true if that is not to count against the origin. */
  #settle(url: string, newUrls: readonly string[], skippedUrls: readonly string[]): boolean {
    const page = this.#unsettled.get(url);
    if (!page) return false;
    this.#unsettled.delete(url);
    const targets: Targets = {
      disappoints: (shape) => this.#families.get(shape)?.disappoints === true,
      isPromising: (shape) => this.#families.get(shape)?.isPromising(page.depth) !== false,
    };
    const verdict = this.#archive.judge(url, page.sample, [...newUrls, ...skippedUrls], targets, this.#now);
    const family = this.#family(shapeOf(url));
    for (const shape of [...new Set(newUrls.map(shapeOf))].slice(0, MAX_FAMILIES / 4)) {
      if (shape === family.shape) continue;
      this.#family(shape).watch();
      this.#isWatching = true;
    }
    if (verdict.own !== null) {
      // Its figures and pictures have to be known to the next run, or each run would find them new.
      this.#setAlertPages(ALERT_PAGES);
      this.#originChanged = true;
    }

    const worth = family.noteOwn(verdict);
    family.noteAnswer(worth === 0 && !page.hasLabel);
    this.#undoStrikes(worth);
    if (worth > 0) return true;
    return (
      page.dated && page.revivals === family.revivals && family.noteEmptyDate(verdict, page.depth, page.thinSample)
    );
  }

  #undoStrikes(worth: number): void {
    this.#originChanged ||= worth > 0 && this.#strikes > 0;
    this.#dry = Math.max(0, this.#dry - worth);
    this.#strikes = Math.max(0, this.#strikes - worth);
  }

  #setAlertPages(alertPages: number): void {
    this.#originChanged ||= (alertPages === 0) !== (this.#alertPages === 0);
    this.#alertPages = alertPages;
  }

  #family(shape: string): FamilyRecord {
    const family = this.#families.get(shape) ?? new FamilyRecord(shape);
    this.#families.delete(shape);
    this.#families.set(shape, family);
    this.#changed.add(family);
    for (const oldest of this.#families.values()) {
      if (this.#families.size < MAX_FAMILIES) break;
      this.#families.delete(oldest.shape);
      oldest.forget();
      this.#changed.add(oldest);
    }
    return family;
  }
}
