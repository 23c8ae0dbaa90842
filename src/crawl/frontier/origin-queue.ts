import type { FetchResult } from "../../model/fetcher.js";
import type { Claim } from "../../model/work.js";
import { forgiven, OUTAGE_ROUNDS, type Tries, UNTRIED } from "../../policy/failure.js";
import { costsBudget, type FetchItem } from "../fetch-item.js";
import type { Result } from "../result.js";

/** A claim, and how far this run has got with it. */
export interface QueuedItem extends Pick<FetchItem, "url" | "hops" | "sawMissing"> {
  readonly claim: Claim;
  readonly tries: Tries;
  /** In time awake; 0 unless it has been put back. */
  readonly notBefore: number;
}

/** A failure that is charged to its page only if the origin then answers for robots.txt. */
export interface Suspect {
  item: QueuedItem;
  result: FetchResult;
}

/** What the store has for this origin beyond the claims in hand. */
type Supply =
  | "unknown"
  | "exhausted"
  /** Nothing but queued pages can come next, which is cheaper to ask for. */
  | "only-queued"
  /** Work that goes before what is in hand. */
  | "better";

/**
 * The claims in hand for one origin, and where each is: fresh, waiting for a retry, a suspect, being visited, or a
 * result on its way to the store. A claim is in hand from the store's answer to its commit.
 */
export class OriginQueue {
  readonly #inHand = new Set<number>();
  /** The pages in hand that the budget has been charged for. */
  readonly #paid = new Set<number>();
  /** In reverse order, so that the next is at the end. */
  #fresh: QueuedItem[] = [];
  /** Soonest first. */
  #retries: QueuedItem[] = [];
  #suspects: Suspect[] = [];
  #supply: Supply = "unknown";
  #visiting = 0;
  #uncommitted = 0;
  /** How many of the visits and uncommitted results are of sources, which are seeds and sitemaps. */
  #sourcesVisiting = 0;
  #sourcesUncommitted = 0;

  get inHand(): ReadonlySet<number> {
    return this.#inHand;
  }

  get paid(): number {
    return this.#paid.size;
  }

  get nextFresh(): QueuedItem | undefined {
    return this.#fresh.at(-1);
  }

  get nextRetry(): QueuedItem | undefined {
    return this.#retries[0];
  }

  get suspects(): number {
    return this.#suspects.length;
  }

  get supply(): Supply {
    return this.#supply;
  }

  get visiting(): number {
    return this.#visiting;
  }

  get uncommitted(): number {
    return this.#uncommitted;
  }

  /** `uncommitted` if the result of a source waits for a commit, or else `visiting` if one is being visited. */
  get sources(): "visiting" | "uncommitted" | null {
    if (this.#sourcesUncommitted > 0) return "uncommitted";
    return this.#sourcesVisiting > 0 ? "visiting" : null;
  }

  get sourcesVisiting(): number {
    return this.#sourcesVisiting;
  }

  get needsClaims(): boolean {
    return this.#supply === "better" || (this.#fresh.length === 0 && this.#supply !== "exhausted");
  }

  /** Something was started and has not come to its end. */
  get isBusy(): boolean {
    return this.#visiting + this.#uncommitted + this.#retries.length + this.#suspects.length > 0;
  }

  owesBudget(claim: Claim): boolean {
    return costsBudget(claim) && !this.#paid.has(claim.id);
  }

  /** Takes the claims that the store has just given. `refused` are only to be recorded as skipped. */
  fill(claims: readonly Claim[], refused: readonly Claim[], supply: Supply): void {
    for (const { id } of [...claims, ...refused]) this.#inHand.add(id);
    this.#fresh = claims
      .map((claim) => ({ claim, url: claim.url, hops: 0, sawMissing: false, tries: UNTRIED, notBefore: 0 }))
      .reverse();
    this.#supply = supply;
  }

  /** The store has gained work for this origin. New pages go before stale ones, even if they do not `lead`. */
  wake(leads: boolean): void {
    const last = this.#fresh[0]?.claim;
    if (leads || (last?.role === "page" && last.previous !== null)) this.#supply = "better";
    else this.lookAgain();
  }

  /** The store may have more than it last said. */
  lookAgain(): void {
    if (this.#supply === "exhausted") this.#supply = "unknown";
  }

  /** `item` is `nextRetry` or `nextFresh`. */
  take(item: QueuedItem): void {
    if (item === this.#retries[0]) this.#retries.shift();
    else this.#fresh.pop();
  }

  pay({ id }: Claim): void {
    this.#paid.add(id);
  }

  /** Says whether it had been paid for. */
  refund({ id }: Claim): boolean {
    return this.#paid.delete(id);
  }

  beginVisit(claim: Claim): void {
    this.#visiting++;
    if (isSource(claim)) this.#sourcesVisiting++;
  }

  endVisit(claim: Claim): void {
    this.#visiting--;
    if (isSource(claim)) this.#sourcesVisiting--;
  }

  retry(item: QueuedItem, notBefore: number): void {
    const place = this.#retries.findLastIndex((other) => other.notBefore <= notBefore) + 1;
    this.#retries.splice(place, 0, { ...item, notBefore });
  }

  suspect(item: QueuedItem, result: FetchResult): void {
    this.#suspects.push({ item, result });
  }

  /** Gives the oldest suspects, now that the origin is known to have outlived their failures. */
  takeSuspects(count: number): Suspect[] {
    return this.#suspects.splice(0, count);
  }

  /** The origin is down, so the pages that failed were not at fault. They wait for it with their retries restored. */
  forgiveAll(): void {
    for (const { item, result } of this.#suspects.splice(0)) {
      const blamed = { ...item, tries: { ...item.tries, outages: item.tries.outages + 1 } };
      // A page that brings its server down each time is judged when the origin is back, or the run would never end.
      if (blamed.tries.outages >= OUTAGE_ROUNDS) this.suspect(blamed, result);
      else this.retry(blamed, 0);
    }
    this.#retries = this.#retries.map((item) => ({ ...item, tries: forgiven(item.tries) }));
  }

  awaitCommit(result: Result): void {
    this.#uncommitted++;
    if (isOfSource(result)) this.#sourcesUncommitted++;
  }

  committed(result: Result): void {
    // It is part of a result whose last part is still to come.
    if (result.kind === "entries") return;
    this.#uncommitted--;
    if (isOfSource(result)) this.#sourcesUncommitted--;
    // The skip may have been declined, and then the page is still queued.
    if (result.kind === "cut" || result.kind === "tool") this.lookAgain();
    if (!result.claim) return;
    // A link may have made it a page meanwhile, which could not be claimed while its id was in hand.
    if (result.claim.role === "check") this.lookAgain();
    this.#inHand.delete(result.claim.id);
    this.#paid.delete(result.claim.id);
  }

  /** Lets go of the claims that were never started; the store still has them. */
  dropFresh(): void {
    for (const { claim } of this.#fresh) this.#inHand.delete(claim.id);
    this.#fresh = [];
    this.#supply = "unknown";
  }

  /** Lets go of all that is not under way, and gives the number of pages that were paid for in vain. */
  dropWaiting(): number {
    this.dropFresh();
    const items = [...this.#retries.splice(0), ...this.#suspects.splice(0).map(({ item }) => item)];
    for (const { claim } of items) this.#inHand.delete(claim.id);
    return items.filter(({ claim }) => this.refund(claim)).length;
  }
}

function isSource(claim: Claim): boolean {
  return claim.role === "page" ? claim.seedId !== null : claim.role === "sitemap";
}

function isOfSource(result: Result): boolean {
  return result.kind === "sitemap" || result.kind === "links" || (result.kind === "page" && isSource(result.claim));
}
