import type { Family, SharedEdit } from "../model/origin.js";
import { IdlePlaces } from "./change/idle-places.js";
import type { Edit } from "./change/sitewide/edits.js";
import { type Revisit, SharedEdits } from "./change/sitewide/shared-edits.js";
import { readSiteNotes, type SiteNotes } from "./change/notes.js";
import { withTrial } from "./hints.js";
import type { ChangeHistory } from "./rates/change-history.js";
import { learnClass } from "./rates/estimate.js";
import { ToolFamilies } from "./roles/families.js";
import { TrapGuard } from "./traps/guard.js";
import { Answers } from "./walls/answers.js";

/** Bounds the count of pages for and against indexing, so that about this many pages can turn the verdict. */
const MOST_INDEXING = 10;

/** What visits have taught us of one origin: its traps, tools and template, how it answers and how often it changes. */
export class SiteMemory {
  readonly traps: TrapGuard;
  readonly tools: ToolFamilies;
  readonly answers = new Answers();
  readonly idlePlaces = new IdlePlaces();
  readonly #notes: SiteNotes;
  readonly #edits: SharedEdits;
  #notesChanged = false;

  constructor(storedNotes: string | null, families: readonly Family[]) {
    this.traps = new TrapGuard(families);
    this.#notes = readSiteNotes(storedNotes);
    this.#edits = new SharedEdits(this.#notes.template);
    this.tools = new ToolFamilies((this.#notes.tools ??= {}), () => (this.#notesChanged = true));
  }

  /** Its content is mostly without `noindex`, so that word sets a page apart. */
  get isIndexed(): boolean {
    return (this.#notes.indexing ?? 0) > 0;
  }

  /** Takes note of a page of content. */
  noteIndexing(isIndexed: boolean): void {
    const before = this.#notes.indexing ?? 0;
    this.#notes.indexing = Math.max(-MOST_INDEXING, Math.min(MOST_INDEXING, before + (isIndexed ? 1 : -1)));
    this.#notesChanged ||= this.#notes.indexing !== before;
  }

  /** How many of its pages have been compared with their stored versions since it was opened. */
  get revisits(): number {
    return this.#edits.revisits;
  }

  noteRevisit(revisit: Revisit, now: number): void {
    if (this.#edits.note(revisit, now)) this.#notesChanged = true;
  }

  whoseEdits(edits: readonly Edit[], comparedAt: number): "shared" | "own" | "open" {
    return this.#edits.verdict(edits, comparedAt);
  }

  /** A page was visited because a sitemap or feed said that it had changed. */
  noteHint(wasTrue: boolean, at: number): void {
    this.#notes.dates = withTrial(this.#notes.dates, wasTrue, at);
    this.#notesChanged = true;
  }

  /** Gives a page's class of rates after a visit, and lets its section learn from it. */
  learnRate(url: string, before: ChangeHistory, after: ChangeHistory): number | null {
    this.#notesChanged = true;
    return learnClass(this.#notes.sections, url, before, after);
  }

  get hasChanges(): boolean {
    return this.#notesChanged || this.traps.hasChanges || this.#edits.hasNews;
  }

  takeChanges(): {
    notes: { notes: string; doubtedUntil: number } | null;
    families: Family[];
    reopened: string[];
    sharedEdits: SharedEdit[];
  } {
    const doubtedUntil = this.#notes.dates?.doubtedUntil ?? 0;
    const notes = this.#notesChanged ? { notes: JSON.stringify(this.#notes), doubtedUntil } : null;
    this.#notesChanged = false;
    return {
      notes,
      families: this.traps.takeChanges(),
      reopened: this.tools.takeReopened(),
      sharedEdits: this.#edits.takeNews(),
    };
  }
}
