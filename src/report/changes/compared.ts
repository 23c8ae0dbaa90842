import { isDeepStrictEqual } from "node:util";
import type { Fields, LineEdits } from "../../model/page.js";
import { ignoresLine } from "../../policy/change/ignored-text.js";
import type { PageExtraction } from "../../policy/extraction-rules.js";
import type { StoredChange } from "../../store/history.js";
import type { StoredPage } from "../../store/pages.js";
import { type Differences, differences } from "./differences.js";

/** A change of a page, with the page as it was on either side of it. */
export interface Versions {
  change: StoredChange;
  before: StoredPage;
  after: StoredPage;
}

/** Two versions under one set of rules. They are compared once, and only if something is asked that needs it. */
export class Compared {
  #differences: Differences | undefined;
  #edits: LineEdits | null = null;

  constructor(
    readonly versions: Versions,
    readonly extraction: PageExtraction,
  ) {}

  get differences(): Differences {
    const { change, before, after } = this.versions;
    return (this.#differences ??= differences(change, before, after, this.extraction));
  }

  /** The lines that went and came, less those that do not count. Null if there is no diff. */
  get edits(): LineEdits | null {
    return (this.#edits ??= this.#countedLines());
  }

  #countedLines(): LineEdits | null {
    const { diff, noise } = this.differences;
    if (typeof diff !== "string") return null;
    const [setAside, ignores] = [new Set(noise), ignoresLine(this.extraction.ignoreText)];
    // The first two lines name the versions.
    const lines = diff.split("\n").slice(2);
    const marked = (sign: string): string[] =>
      lines
        .filter((line) => line.startsWith(sign) && !setAside.has(line))
        .map((line) => line.slice(1))
        .filter((line) => !ignores(line));
    return { removed: marked("-"), added: marked("+") };
  }

  /** The names of the fields that differ. */
  get changedFields(): string[] {
    const [was, is]: [Fields, Fields] = [this.differences.fieldsBefore ?? {}, this.differences.fieldsAfter ?? {}];
    return Object.keys({ ...was, ...is }).filter((name) => !isDeepStrictEqual(was[name] ?? null, is[name] ?? null));
  }

  /** Whether these rules leave a change. They do where a version was not kept, since nothing shows otherwise. */
  get isLeft(): boolean {
    const { edits } = this;
    return !edits || edits.added.length + edits.removed.length > 0 || this.changedFields.length > 0;
  }
}
