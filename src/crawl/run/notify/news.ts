import { ALL_KINDS } from "../../../model/page.js";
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

  /** By default the five kinds of a page, with the baseline. */
  changes(more: ChangeOptions): AsyncGenerator<AnyChange> {
    const { notifyInclude: include, notifyMatch: match } = this.source.settings;
    const unread = { cursor: this.cursor, peek: true, before: this.lastId + 1 };
    return changeRows(this.source, { include, match, ...more, ...unread });
  }

  /** All kinds, with no baseline. */
  forPerson(more: ChangeOptions = {}): AsyncGenerator<AnyChange> {
    return this.changes({ ...more, kind: ALL_KINDS, baseline: false });
  }

  async digest(medium?: Medium, changes: AsyncIterable<AnyChange> | AnyChange[] = this.forPerson()): Promise<Digest> {
    const { digestOf } = await import("../../../report/digest/digest.js");
    return digestOf(this.source, changes, { match: this.source.settings.notifyMatch }, medium);
  }

  /** Moves the cursor past this change, or else past all of them. */
  markTold(id = this.lastId): Promise<void> {
    return this.source.store.history.advance(this.cursor, id);
  }
}
