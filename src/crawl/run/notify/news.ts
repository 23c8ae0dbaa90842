import { CHANGE_KINDS, SITE_CHANGE_KINDS } from "../../../model/page.js";
import { compileUrlPattern } from "../../../parse/pattern.js";
import { splitUrl } from "../../../parse/url.js";
import type { AnyChange, ChangeOptions } from "../../../report/changes/change.js";
import { changeRows } from "../../../report/changes/changes.js";
import type { Digest, Medium } from "../../../report/digest/layout.js";
import type { Source } from "../../../report/source.js";
import type { Store } from "../../../store/store.js";

/** No cursor of a user's can have these names. */
export const HOOK_CURSOR = "(on-change)";
export const WEBHOOK_CURSOR = "(webhook)";

/** What a program gets with each change. */
export const IN_FULL = { diff: true, columns: ["title", "redirectTo"] } satisfies ChangeOptions;

const OUTAGE_KINDS = SITE_CHANGE_KINDS.filter((kind) => kind !== "sitewide");

/** The first run that names a hook or a webhook is the first whose changes it gets. */
export async function startCursor({ history }: Store, cursor: string): Promise<void> {
  if ((await history.cursor(cursor)) === null) await history.advance(cursor, await history.lastChangeId());
}

/** The changes that a cursor has not had at one moment, as far as the `notify` settings let them through. */
export class News {
  private constructor(
    private readonly source: Source,
    private readonly cursor: string,
    private readonly lastId: number,
  ) {}

  /** Null if there has been no change at all. */
  static async for(source: Source, cursor: string): Promise<News | null> {
    const { history } = source.store;
    const lastId = await history.lastChangeId();
    return lastId > ((await history.cursor(cursor)) ?? 0) ? new News(source, cursor, lastId) : null;
  }

  /** The five kinds of a page, with the baseline. */
  ofPages(more: ChangeOptions): AsyncGenerator<AnyChange> {
    const { notifyInclude: include, notifyMatch: match } = this.source.settings;
    return this.#rows({ include, match, ...more });
  }

  /** All kinds, with no baseline. Someone who waits for a word must learn that the watch is blind, so outages need none. */
  async *forPerson(more: ChangeOptions = {}): AsyncGenerator<AnyChange> {
    const isWatched = watchedSites(this.source.settings.notifyInclude);
    const edits = this.ofPages({ ...more, kind: [...CHANGE_KINDS, "sitewide"], baseline: false });
    let edit = await edits.next();
    for await (const outage of this.#rows({ ...more, kind: OUTAGE_KINDS })) {
      for (; !edit.done && edit.value.id < outage.id; edit = await edits.next()) yield edit.value;
      if (isWatched(outage.url)) yield outage;
    }
    for (; !edit.done; edit = await edits.next()) yield edit.value;
  }

  async digest(medium?: Medium, changes: AsyncIterable<AnyChange> | AnyChange[] = this.forPerson()): Promise<Digest> {
    const { digestOf } = await import("../../../report/digest/digest.js");
    return digestOf(this.source, changes, { match: this.source.settings.notifyMatch }, medium);
  }

  /** Moves the cursor past this change, or else past all of them. */
  markTold(id = this.lastId): Promise<void> {
    return this.source.store.history.advance(this.cursor, id);
  }

  #rows(options: ChangeOptions): AsyncGenerator<AnyChange> {
    return changeRows(this.source, { ...options, cursor: this.cursor, peek: true, before: this.lastId + 1 });
  }
}

/** Whether the patterns bear on a seed's site. One for `/shop/` does, though the seed is `/`. */
function watchedSites(patterns: readonly string[]): (seed: string) => boolean {
  if (patterns.length === 0 || patterns.some((pattern) => /^\*?\//.test(pattern))) return () => true;
  const tests = patterns.flatMap((pattern) => [pattern, pattern.replace(/(?<![:/])\/.*/, "/")]).map(compileUrlPattern);
  return (seed) => tests.some((matches) => matches(seed) || matches(`${splitUrl(seed).origin}/`));
}
