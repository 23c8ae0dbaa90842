/**
 * After so many walls or 404s in a row, the witness is asked whether the whole site has them. The number doubles each
 * time that this is not shown.
 */
const IN_A_ROW = 3;
/**
 * If so many pages give 404 while only one is good, and that one is unchanged, the site is broken and its pages are not
 * gone.
 */
const MISSING_BESIDE_ONE = 10;
/** No more 404s than this wait for a good page. */
const MOST_WAITING = 200;

type Trouble = "blocked" | "missing";

/** How the pages of one origin have answered since it was opened, which tells a page's trouble from its whole site's. */
export class Answers {
  /** A page that was served well, to be asked again when the site is in doubt. */
  #witness: { url: string; isMember: boolean } | null = null;
  /** A page that has changed counts twice, since it shows that the site is being edited. */
  #good = 0;
  #missing = 0;
  #isAllMissing = false;
  readonly #inARow: Record<Trouble, number> = { blocked: 0, missing: 0 };
  readonly #doubtAt: Record<Trouble, number> = { blocked: IN_A_ROW, missing: IN_A_ROW };

  get witness(): string | null {
    return this.#witness?.url ?? null;
  }

  get isWitnessForMember(): boolean {
    return this.#witness?.isMember === true;
  }

  /** A page that offers to sign out is the better witness. */
  noteGood(url: string, { isMember, differs }: { isMember: boolean; differs: boolean }): void {
    if (isMember || !this.#witness?.isMember) this.#witness = { url, isMember };
    this.#good += differs ? 2 : 1;
    this.#inARow.blocked = this.#inARow.missing = 0;
    this.#isAllMissing = false;
  }

  /** `missing` is for a page that had content. Gives true if it is time to ask the witness. */
  note(trouble: Trouble): boolean {
    if (trouble === "missing") this.#missing++;
    return ++this.#inARow[trouble] >= this.#doubtAt[trouble] && !(trouble === "missing" && this.#isAllMissing);
  }

  /** Nothing has shown yet whether the site has any page. */
  get isUnproven(): boolean {
    return this.#good === 0 && !this.#isAllMissing && this.#doubtAt.missing === IN_A_ROW;
  }

  /** The witness has shown whose the trouble is, or has left that open. */
  settle(trouble: Trouble, whose: "own" | "site" | "open"): void {
    if (trouble === "missing") this.#isAllMissing = whose === "site";
    if (whose !== "site") this.#doubtAt[trouble] *= 2;
    if (whose !== "own") return;
    this.#inARow[trouble] = 0;
    this.#good ||= 1;
  }

  /** Whose fault the 404s so far are; null while further answers could still tell. */
  whoseMissing(isFinal: boolean): "own" | "site" | null {
    if (this.#isAllMissing) return "site";
    if (this.#good >= 2 && this.#inARow.missing === 0) return "own";
    if (!isFinal && this.#missing < MOST_WAITING) return null;
    const least = [IN_A_ROW, MISSING_BESIDE_ONE][this.#good] ?? Number.POSITIVE_INFINITY;
    return this.#missing >= least ? "site" : "own";
  }
}
