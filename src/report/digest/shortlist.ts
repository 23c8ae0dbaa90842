import type { AnyChangeKind } from "../../model/page.js";
import { type AnyChange, isOutage } from "../changes/change.js";
import type { Past } from "./past.js";
import type { SiteNames } from "./site-names.js";

/** Reading a page's versions is what costs, and nobody reads of more pages than this. */
const MOST_PAGES = 1000;
const MOST_OUTAGES = 300;
/** Of these kinds a site's first few are listed, and the rest only counted. */
const MOST_OF_A_KIND = 10;
const CHANGES_PER_PAGE = 20;

/** One page, one sitewide edit or one seed's outage, with all that has happened to it. */
export interface Subject {
  site: string;
  /** What its changes come to: a page that was added and then edited is added. */
  kind: AnyChangeKind;
  /** The latest of them, oldest first. */
  changes: AnyChange[];
  count: number;
  /** How often it has changed lately, before these changes. */
  pace: number;
  /** How long it had been as it was, if that is known. */
  stillMs: number | null;
}

export type Counts = Partial<Record<AnyChangeKind, number>>;

/** Takes any number of changes, and keeps those most worth telling: of every site its rarest, and a count of the rest. */
export class Shortlist {
  total = 0;
  /** By site, the changes that were not kept. */
  readonly dropped = new Map<string, Counts>();
  readonly #subjects = new Map<string, Subject>();

  constructor(
    private readonly names: SiteNames,
    private readonly past: Past,
  ) {}

  async add(change: AnyChange): Promise<void> {
    const { id, kind, url } = change;
    this.total++;
    const key = kind === "sitewide" ? String(id) : isOutage(change) ? `outage ${url}` : url;
    const known = this.#subjects.get(key);
    if (known) {
      known.count++;
      // With a limit, changes come newest first.
      known.changes = [...known.changes, change].sort((a, b) => a.id - b.id).slice(-CHANGES_PER_PAGE);
      known.kind = known.changes.findLast((each) => each.kind !== "changed")?.kind ?? known.kind;
      return;
    }
    const before = kind === "changed" ? await this.past.paceBefore(change) : { pace: 0, stillMs: null };
    this.#subjects.set(key, { site: await this.names.of(url), kind, changes: [change], count: 1, ...before });
    if (this.#subjects.size >= 4 * MOST_PAGES) this.#trim();
  }

  subjects(): Subject[] {
    this.#trim();
    return [...this.#subjects.values()];
  }

  /** The sites take turns, so that one with thousands of changes pushes out no other's only one. */
  #trim(): void {
    const taken = new Map<string, number>();
    const ranked = [...this.#subjects]
      .sort(([, a], [, b]) => a.pace - b.pace)
      .map(([key, subject]) => {
        const group = isOutage(subject) ? subject.kind : `${subject.kind} ${subject.site}`;
        const turn = taken.get(group) ?? 0;
        taken.set(group, turn + 1);
        return { key, subject, turn };
      })
      .sort((a, b) => a.turn - b.turn);
    let pages = 0;
    for (const { key, subject, turn } of ranked) {
      const { kind, site, count } = subject;
      const hasEdits = kind === "changed" || kind === "sitewide";
      const fits = isOutage(subject)
        ? turn < MOST_OUTAGES
        : (hasEdits || turn < MOST_OF_A_KIND) && pages++ < MOST_PAGES;
      if (fits) continue;
      this.#subjects.delete(key);
      const counts = this.dropped.get(site) ?? {};
      counts[kind] = (counts[kind] ?? 0) + count;
      this.dropped.set(site, counts);
    }
  }
}
