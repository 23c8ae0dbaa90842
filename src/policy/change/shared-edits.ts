import type { SharedEdit } from "../../model/origin.js";
import type { LineEdits } from "../../model/page.js";
import type { PageContent } from "../../parse/content/page-content.js";
import { plainOf } from "../../parse/content/plain.js";
import { hashText } from "../traps/words.js";
import type { Delta, Side } from "./delta.js";
import { endsSentence, type Hunk, type Line, linesIn, wordsOf } from "./lines.js";
import { masked, MOST_PROOF } from "./noise.js";

/** One thing that a page has gained or lost, and that other pages may have too. */
export interface Edit {
  key: number;
  /** How a `sitewide` change shows it; null if it is not to be told of. */
  lines: LineEdits | null;
  /** A link has got another target. The links to a page that has moved may be anywhere on its site. */
  isLink?: true;
}

/** An edit is the site's if so many pages in a row show it, but for one, or the larger number of pages and one in three. */
const PAGES_IN_A_ROW = 5;
const SCATTERED_PAGES = 12;
/** Links that move alike are the site's on fewer pages, with up to so many revisits between them. */
const LINKS = { pages: 8, gap: 30 };
const MOST_EDITS = 200;
const MOST_KNOWN = 1000;
const MOST_NOTICES = 10;
const NOTICE_WORDS = 4;
/** What stands between the links of a trail. */
const SEPARATOR = /[•·|»›>/].*[•·|»›>/]/;

export function editOf(text: string, lines: LineEdits | null = null): Edit {
  return { key: hashText(text), lines };
}

function lineEdit(line: string, isAdded: boolean, key = line): Edit {
  return editOf((isAdded ? "+" : "-") + key, { removed: isAdded ? [] : [line], added: isAdded ? [line] : [] });
}

/** The edits in a delta that may be its site's, and whether it has any that cannot be. */
export function editsOf({ hunks, own, hasFields, isReordered, words }: Delta): { edits: Edit[]; isOwn: boolean } {
  const shareable = hunks.filter((hunk) => !own.has(hunk) && hunk.kind !== "heading");
  const ofLine = (line: Line, isAdded: boolean): Edit[] =>
    (words.get(line) ?? [line.key]).map((key) => lineEdit(line.text, isAdded, key));
  const edits = shareable.flatMap((hunk) =>
    hunk.kind === "link"
      ? retargeting(hunk)
      : [...hunk.removed.flatMap((line) => ofLine(line, false)), ...hunk.added.flatMap((line) => ofLine(line, true))],
  );
  if (edits.length > MOST_EDITS) return { edits: [], isOwn: true };
  return { edits, isOwn: hasFields || isReordered || shareable.length < hunks.length };
}

/** By the last part of the address that differs, so that links of many pages that move alike are one edit. */
function retargeting(hunk: Hunk): Edit {
  const [was = [], is = []] = [hunk.removed, hunk.added].map((lines) => lines.flatMap(({ key }) => key.split(/[/?&]/)));
  const lastOwn = (parts: string[], others: Set<string>): string => parts.findLast((part) => !others.has(part)) ?? "";
  const texts = (lines: readonly Line[]): string[] => lines.map(({ text }) => text);
  const parts =
    linesIn(hunk).length > 2 ? [was.join(), is.join()] : [lastOwn(was, new Set(is)), lastOwn(is, new Set(was))];
  return { ...editOf(parts.join(">"), { removed: texts(hunk.removed), added: texts(hunk.added) }), isLink: true };
}

/** The sentences that a page has gained outside its main content, as in a banner. They are no change of the page. */
export function noticesOf(before: Side, after: Side, ignores: (line: string) => boolean): Edit[] {
  const { text, main, candidates }: PageContent = after.pageContent;
  const [old, inMain, mayBeContent] = [new Set(before.pageContent.text), new Set(main), new Set(candidates)];
  const isSentence = (line: string): boolean =>
    wordsOf(line).length >= NOTICE_WORDS && (endsSentence(line) || (mayBeContent.has(line) && !SEPARATOR.test(line)));
  const gained = text.filter((line) => !old.has(line) && !inMain.has(line) && isSentence(line) && !ignores(line));
  if (gained.length === 0 || gained.length > MOST_NOTICES) return [];
  const now = new Set(text);
  const keyOf = (line: string, at: number): string => masked(plainOf(line), MOST_PROOF, at);
  const lost = [...old].filter((line) => !now.has(line)).slice(0, MOST_EDITS);
  const ticked = new Set(lost.map((line) => keyOf(line, before.at)));
  return gained.flatMap((line) => (ticked.has(keyOf(line, after.at)) ? [] : lineEdit(line, true, plainOf(line))));
}

/** A revisit: the page, when it was last seen, and how it differs from then. */
export interface Revisit {
  pageId: number;
  comparedAt: number;
  edits: readonly Edit[];
}

/** Tells the edits that page after page of one origin shows from those of a single page. */
export class SharedEdits {
  revisits = 0;
  /** Edits that may yet prove to be shared, with the revisits that showed them and the one at which they are given up. */
  readonly #running = new Map<number, { run: number[]; until: number }>();
  readonly #news = new Map<number, SharedEdit>();

  /** `known` has the edits that proved to be shared, and when. It is kept up in place. */
  constructor(private readonly known: Record<string, number>) {}

  /** Takes note of a revisit, changed or not. Gives true if an edit has now proved to be shared. */
  note({ pageId, comparedAt, edits }: Revisit, now: number): boolean {
    let proved = false;
    for (const edit of new Map(edits.map((each) => [each.key, each])).values()) {
      const { key, lines, isLink } = edit;
      if (this.explains(edit, comparedAt)) {
        const news = this.#news.get(key) ?? { key, pages: 0 };
        this.#news.set(key, { ...news, pages: news.pages + 1 });
        continue;
      }
      const run = [...(this.#running.get(key)?.run ?? []), this.revisits];
      const until = isLink ? this.revisits + LINKS.gap : (run[0] ?? 0) + 3 * run.length + 1;
      this.#running.set(key, { run, until });
      const isInARow = this.revisits - (run.at(-PAGES_IN_A_ROW) ?? Number.NEGATIVE_INFINITY) <= PAGES_IN_A_ROW;
      if (!isInARow && run.length < (isLink ? LINKS.pages : SCATTERED_PAGES)) continue;
      this.#running.delete(key);
      this.known[key] = now;
      if (lines) this.#news.set(key, { key, pages: run.length, proof: { lines, pageId } });
      proved = true;
    }
    this.revisits++;
    for (const [key, { until }] of this.#running) if (this.revisits > until) this.#running.delete(key);
    if (proved) {
      const newestFirst = Object.entries(this.known).sort((a, b) => b[1] - a[1]);
      for (const [key] of newestFirst.slice(MOST_KNOWN)) delete this.known[key];
    }
    return proved;
  }

  /** An edit explains a page only if it was proved after the visit that the page is compared with. */
  explains({ key }: Edit, comparedAt: number): boolean {
    return (this.known[key] ?? 0) > comparedAt;
  }

  /** Whether any of these edits may yet prove to be shared, or all have, or one will not. */
  verdict(edits: readonly Edit[], comparedAt: number): "shared" | "own" | "open" {
    const unproved = edits.filter((edit) => !this.explains(edit, comparedAt));
    if (unproved.length === 0) return "shared";
    return unproved.some(({ key }) => this.#running.has(key)) ? "open" : "own";
  }

  get hasNews(): boolean {
    return this.#news.size > 0;
  }

  takeNews(): SharedEdit[] {
    const news = [...this.#news.values()];
    this.#news.clear();
    return news;
  }
}
