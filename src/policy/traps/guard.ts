import type { Family } from "../../model.js";
import type { PageMarks } from "./marks.js";
import { TextMemory } from "./memory.js";
import { FamilyRecord } from "./record.js";
import { shapeOf } from "./shape.js";

/** The stored row for the whole origin: `dry` is its strikes, `numbered` its wariness, `marks` its memory. */
const ORIGIN_SHAPE = "*";
/** The backstop for traps whose URLs keep changing shape. */
const ORIGIN_STRIKES = 400;
/** The memory is worth storing until so many pages with content have followed the last strike. */
const WARY_PAGES = 100;
const MAX_FAMILIES = 200;
const MAX_FEEDERS = 8;

/** Notices when the URLs of one origin go on and on while their pages have stopped saying anything new. */
export class TrapGuard {
  /** The one that was used longest ago comes first. */
  readonly #families = new Map<string, FamilyRecord>();
  readonly #changed = new Set<FamilyRecord>();
  readonly #memory: TextMemory;
  #dry: number;
  #strikes: number;
  #wariness: number;
  #originChanged = false;

  constructor(stored: readonly Family[]) {
    const origin = stored.find(({ shape }) => shape === ORIGIN_SHAPE);
    this.#memory = new TextMemory(origin?.marks ?? []);
    this.#dry = origin?.dry ?? 0;
    this.#strikes = this.#dry;
    this.#wariness = origin?.numbered ?? 0;
    for (const row of stored.toReversed()) {
      if (row !== origin) this.#families.set(row.shape, new FamilyRecord(row.shape, row));
    }
  }

  /**
   * Takes note of a first visit; `marks` is null if it gave no page to read.
   * Gives true if the page was dry: it said nothing new, so that its links are doubtful.
   */
  judge(url: string, depth: number, marks: PageMarks | null): boolean {
    const family = this.#family(shapeOf(url));
    if (!marks) {
      family.noteNothing(false);
      return false;
    }
    const result = this.#memory.hear(marks);
    this.#originChanged ||= this.#wariness > 0;
    if (result === "nothing") {
      family.noteNothing(marks.dated);
      this.#dry++;
      return true;
    }
    this.#dry = 0;
    this.#strikes = 0;
    this.#wariness = Math.max(0, this.#wariness - 1);
    if (result === "label") family.noteLabel(depth, marks.item);
    else family.revive();
    return result === "label";
  }

  /** Takes note of the URLs that a dry page was the first to link to. It may come many visits after `judge`. */
  credit(url: string, newUrls: readonly string[]): void {
    if (newUrls.length === 0) return;
    const shape = shapeOf(url);
    const shapes = new Set(newUrls.map(shapeOf));
    const own = shapes.delete(shape);
    const familiar = [...shapes].some((other) => this.#families.get(other)?.promising);
    const targets = [...shapes].slice(0, MAX_FAMILIES / 10).map((other) => this.#family(other));
    const family = this.#family(shape);
    for (const { feeders } of targets) if (feeders.size < MAX_FEEDERS) feeders.add(family);
    family.noteLinks(
      own,
      targets.some((target) => target.promising),
    );
    if (this.#dry === 0) return;
    // Breadth first, a whole level of index pages is read before any of the items that they all lead to.
    this.#strikes = Math.min(this.#dry, this.#strikes + (familiar ? 1 / 16 : 1));
    this.#wariness = WARY_PAGES;
    this.#originChanged = true;
  }

  /** Whether a URL that has been found only on dry pages is to be given up as a trap. */
  cuts(url: string, depth: number): boolean {
    return this.#strikes >= ORIGIN_STRIKES || this.#families.get(shapeOf(url))?.cuts(depth) === true;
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
      const marks = this.#wariness > 0 ? this.#memory.save() : [];
      const dry = Math.ceil(this.#strikes);
      rows.set(ORIGIN_SHAPE, { shape: ORIGIN_SHAPE, dry, numbered: this.#wariness, fromDepth: 0, marks });
    }
    this.#changed.clear();
    this.#originChanged = false;
    return [...rows.values()];
  }

  #family(shape: string): FamilyRecord {
    const family = this.#families.get(shape) ?? new FamilyRecord(shape);
    this.#families.delete(shape);
    this.#families.set(shape, family);
    this.#changed.add(family);
    for (const oldest of this.#families.values()) {
      if (this.#families.size < MAX_FAMILIES) break;
      this.#families.delete(oldest.shape);
      oldest.clear();
      oldest.feeders.clear();
      this.#changed.add(oldest);
    }
    return family;
  }
}
