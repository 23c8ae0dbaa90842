import type { Clock } from "../../model/clock.js";
import type { Failure } from "../../model/failure.js";
import { formatDuration, SECOND } from "../../parse/units.js";
import { hasLasted, PLACEHOLDER_MS, PLACEHOLDER_WAIT, Placeholders } from "../../policy/change/placeholders.js";
import type { PageNotes } from "../../policy/change/notes.js";
import { failureAt } from "../../policy/walls/answer.js";
import type { Origin } from "../origin.js";
import type { Stopwatch } from "../stopwatch.js";
import type { ComparedPage } from "./page-state.js";

/** What a page's difference from its stored version amounts to. */
export type Verdict =
  | { kind: "same" | "changed" }
  /** It has said for long enough that there is no such page. */
  | { kind: "gone" }
  /** It differs only as its whole site does. */
  | { kind: "template" }
  /** Another page was served in its place. `note` is to be remembered, since after long enough that counts. */
  | { kind: "placeholder"; note: NonNullable<PageNotes["standIn"]>; failure: Failure };

interface Held<Ticket> {
  ticket: Ticket;
  page: ComparedPage;
  /** How many revisits its origin had had, and the time awake. */
  revisits: number;
  since: number;
}

const MOST_BYTES = 32 * 1024 * 1024;
/** How long a site's last page waits for other sites to show that a portal answers for all of them. */
const OTHER_SITES_MS = 2 * SECOND;
const SAME: Verdict = { kind: "same" };
const CHANGED: Verdict = { kind: "changed" };
const IN_TIME = `it counts once it has lasted ${formatDuration(PLACEHOLDER_MS)}`;
const MESSAGES = {
  shared: `stand-in: many URLs give this same answer, as in maintenance; ${IN_TIME}`,
  "404": `stand-in: the whole site gives 404; ${IN_TIME}`,
  type: `stand-in: the answer is no longer the sort of page or file that it was; ${IN_TIME}`,
};

/**
 * Holds back a page that differs until the next few show whether it is alone in that. After a kill it is fetched again.
 * A ticket is whatever the caller wants back with the verdict.
 */
export class Quarantine<Ticket> {
  readonly #placeholders = new Placeholders();
  #held: Held<Ticket>[] = [];
  #bytes = 0;

  constructor(
    private readonly clock: Pick<Clock, "now">,
    private readonly stopwatch: Pick<Stopwatch, "read">,
  ) {}

  get knowsPlaceholders(): boolean {
    return this.#placeholders.anyKnown;
  }

  /** Takes note of a page. Gives null if its verdict has to wait for other pages, in which case it is to be held. */
  examine(page: ComparedPage): Verdict | null {
    const { origin, claim, outcome, difference, notes } = page;
    if (outcome.kind === "failed") return SAME;
    const now = this.clock.now();
    const isRevisit = (claim.previous?.version ?? 0) > 0;
    const likeness = likenessIn(page);
    const { standIn } = page;
    // A placeholder that was recognised by its wording is counted too, since it may not be recognised on a shorter
    // page.
    if (isRevisit && difference?.likeness) this.#placeholders.note(difference.likeness.is, difference.likeness.was);
    if (standIn ? standIn !== "404" : difference && notes.standIn?.likeness === likeness)
      return this.#placeholder(page);
    if (!isRevisit) return this.#placeholders.has(likeness) ? this.#placeholder(page) : SAME;

    const edits = [...(difference?.edits ?? []), ...page.notices];
    origin.memory.noteRevisit({ pageId: claim.id, comparedAt: claim.previous?.lastCrawledAt ?? 0, edits }, now);
    return this.#verdictOn(page, origin.memory.revisits, this.#bytes >= MOST_BYTES);
  }

  hold(ticket: Ticket, page: ComparedPage): void {
    this.#held.push({ ticket, page, revisits: page.origin.memory.revisits, since: this.stopwatch.read() });
    this.#bytes += bytesOf(page);
  }

  /**
   * Lets go of the pages that can be decided, and of those for which no more evidence will come. `isSpent` says whether
   * that origin, or else every origin, will start nothing more.
   */
  release(isSpent: (origin?: Origin) => boolean): { ticket: Ticket; page: ComparedPage; verdict: Verdict }[] {
    if (this.#held.length === 0) return [];
    const [allAreSpent, awakeMs] = [isSpent(), this.stopwatch.read()];
    const released: { ticket: Ticket; page: ComparedPage; verdict: Verdict }[] = [];
    this.#held = this.#held.filter(({ ticket, page, revisits, since }) => {
      const waitsForOthers = page.difference?.drastic && awakeMs - since < OTHER_SITES_MS;
      const verdict = this.#verdictOn(page, revisits, allAreSpent || (isSpent(page.origin) && !waitsForOthers));
      if (!verdict) return true;
      this.#bytes -= bytesOf(page);
      released.push({ ticket, page, verdict });
      return false;
    });
    return released;
  }

  #verdictOn(page: ComparedPage, revisitsBefore: number, isFinal: boolean): Verdict | null {
    const { origin, claim, outcome, difference } = page;
    if (page.standIn === "404") {
      const whose = origin.memory.answers.whoseMissing(isFinal);
      return whose && (whose === "own" ? SAME : this.#placeholder(page));
    }
    if (!difference) return SAME;
    const { likeness, drastic, edits, isOwn } = difference;
    const { revisits } = origin.memory;
    if (likeness && this.#placeholders.has(likeness.is, isFinal ? revisits : undefined)) return this.#placeholder(page);
    const whose = origin.memory.whoseEdits(edits, claim.previous?.lastCrawledAt ?? 0);
    // If many pages redirect to one address, that is a placeholder and not a move.
    if (whose === "shared" && !isOwn)
      return outcome.kind === "redirect" ? this.#placeholder(page) : { kind: "template" };
    const mayBePlaceholder = drastic && revisits - revisitsBefore < PLACEHOLDER_WAIT;
    return isFinal || (whose !== "open" && !mayBePlaceholder) ? CHANGED : null;
  }

  /**
   * A placeholder that has lasted long enough is accepted as the page. But stored content is never replaced by an error
   * page, or by what may be a sign-in page that we did not recognise.
   */
  #placeholder(page: ComparedPage): Verdict {
    const { standIn = "shared", notes, claim } = page;
    const [likeness, now] = [likenessIn(page), this.clock.now()];
    const note = notes.standIn?.likeness === likeness ? notes.standIn : { likeness, since: now };
    const isRevisit = (claim.previous?.version ?? 0) > 0;
    const maySignIn = page.isCovered && standIn !== "not-found";
    if (hasLasted(note.since, now) && !(isRevisit && (standIn === "error" || maySignIn))) {
      if (standIn === "not-found") return { kind: "gone" };
      return isRevisit && page.difference ? CHANGED : SAME;
    }
    const failure: Failure =
      standIn === "shared" || standIn === "404" || standIn === "type"
        ? { kind: "placeholder", message: MESSAGES[standIn] }
        : failureAt({ kind: standIn });
    return { kind: "placeholder", note, failure };
  }
}

function likenessIn({ standIn, difference }: ComparedPage): string {
  return standIn ?? difference?.likeness?.is ?? difference?.example ?? "";
}

/** With its text, a page in memory is about three times its size. */
function bytesOf({ outcome }: ComparedPage): number {
  return outcome.kind === "content" ? 3 * ((outcome.html ?? outcome.file)?.length ?? 0) : 0;
}
