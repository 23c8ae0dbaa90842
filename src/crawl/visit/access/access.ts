import type { Failure } from "../../../model/failure.js";
import type { FetchResult } from "../../../model/fetcher.js";
import type { PageClaim } from "../../../model/work.js";
import { domainOf } from "../../../parse/domain.js";
import { splitUrl } from "../../../parse/url.js";
import { FREE_RESENDS, wantsResend } from "../../../policy/failure.js";
import { isMember } from "../../../policy/identity.js";
import type { PageStore } from "../../../store/pages.js";
import type { CurrentRules } from "../../active-rules.js";
import type { Aside, FetchItem, VisitEnd } from "../../fetch-item.js";
import type { Origin } from "../../origin.js";
import type { Downloader } from "../downloader.js";
import type { ComparedPage } from "../page-state.js";
import { loginBodyLimit, type SendLogin } from "./form-login.js";
import type { Session } from "./session.js";
import { askWitness, type Send, type Testimony } from "./witness.js";

export interface AccessParts {
  active: Pick<CurrentRules, "rules">;
  downloader: Pick<Downloader, "download">;
  pages: Pick<PageStore, "livePages">;
  session: Session;
  /** Aborted once the run takes no further results. */
  stopped: AbortSignal;
  aside: Aside;
}

/** What a page that looks as if we were signed out has turned out to mean. */
export type SignInVerdict =
  /** We are signed in, so what the page shows is its own. */
  | { kind: "own" }
  /** We are signed out, and cannot sign in. If that `isCertain`, the site is left for this run. */
  | { kind: "lost"; failure: Failure; isCertain: boolean }
  /** The visit ends, and the page is not recorded. */
  | { kind: "ended"; end: VisitEnd<never> };

/** How many stored pages to try as witnesses, if no page has been good yet in this run. */
const STORED_WITNESSES = 2;
const OWN = { kind: "own" } as const;
const AGAIN = { kind: "ended", end: { kind: "again" } } as const;
const isGood = (testimony: Testimony): boolean => /^(?:member|guest|served)$/.test(testimony);

/** Finds out whether a site still serves us: whether it has signed us out, blocks us, or has lost all its pages. */
export class Access {
  /** The visits that run into one wall together share one request for the witness. */
  readonly #asking = new Map<string, Promise<Testimony>>();
  /** The pages for which we have signed in again without knowing that we were signed out. */
  readonly #renewedFor = new Set<string>();
  #hasRenewedInVain = false;

  constructor(private readonly parts: AccessParts) {}

  /** The first sign-in of a run. The item is handed out again after it. */
  async signIn(item: FetchItem): Promise<VisitEnd<never>> {
    const { session } = this.parts;
    const verdict = await this.#renew(item, 0, true);
    if (verdict.kind !== "lost") return verdict.end;
    if (!session.isDue(item.origin)) return { kind: "again" };
    return { kind: "turned-away", failure: verdict.failure, isOutage: false };
  }

  /**
   * Decides whether a page that looks signed out means that we are. `generation` is the session's at the time of the
   * request.
   */
  async judgeSignIn(item: FetchItem, { claim, notes }: ComparedPage, generation: number): Promise<SignInVerdict> {
    const { session } = this.parts;
    if (generation !== session.generation) return AGAIN;
    const { previous } = claim;
    const hadAccess = previous?.presence === "live" && (previous.identity === null || isMember(previous.identity));
    const { answers } = item.origin.memory;
    if (!hadAccess && previous?.errorKind === "sign-in" && answers.witness !== null) return OWN;

    const witness = witnessFor(item);
    if (witness === null && hadAccess) return this.#renew(item, generation, true);
    // A new seed may be the one page that the account cannot see, so the others are still tried.
    if (witness === null && claim.seedId !== null)
      return session.isFresh && session.proof === "member" ? OWN : this.#renew(item, generation, false);
    if (witness !== null) {
      const testimony = await this.#ask(item, witness);
      if (generation !== session.generation) return AGAIN;
      if (testimony === "member") return OWN;
      const wasForMember = answers.isWitnessForMember || notes.isForMember === true;
      if (testimony === "sign-in" || (testimony === "guest" && wasForMember))
        return this.#renew(item, generation, true);
      // A page that a guest cannot have, and that we get, proves the sign-in.
      if (isGood(testimony) && (await this.#ask(item, witness, true)) === "sign-in") return OWN;
    }

    if (generation !== session.generation) return AGAIN;

    // The witness is public, so only signing in again can tell. If that does not help one page, it is not tried for
    // others.
    this.#hasRenewedInVain ||= this.#renewedFor.has(claim.url);
    if (!(hadAccess || session.canSignIn) || (this.#hasRenewedInVain && !session.isLost)) return OWN;
    if (session.isFresh && session.proof !== "none") return OWN;
    this.#renewedFor.add(claim.url);
    return this.#renew(item, generation, false);
  }

  /** Takes note of a bot wall. Gives true if the whole site is behind it, and is to be left for this run. */
  async isBlocked(item: FetchItem): Promise<boolean> {
    const { answers } = item.origin.memory;
    if (!answers.note("blocked")) return false;
    const witness = witnessFor(item);
    if (witness === null || (await this.#ask(item, witness)) === "blocked") return true;
    answers.settle("blocked", "own");
    return false;
  }

  /** Takes note of a 404 for a page that had content. */
  async noteMissing(item: FetchItem, { id }: PageClaim): Promise<void> {
    const { origin } = item;
    const { answers } = origin.memory;
    if (!answers.note("missing") && !answers.isUnproven) return;
    const witnesses =
      answers.witness === null ? await this.parts.pages.livePages(origin.id, id, STORED_WITNESSES) : [answers.witness];
    let whose: "own" | "site" | "open" = "open";
    for (const url of witnesses.filter((each) => !origin.robotsRules?.blockedBy(splitUrl(each).target))) {
      const testimony = await this.#ask(item, url);
      if (isGood(testimony)) return answers.settle("missing", "own");
      if (testimony === "missing") whose = "site";
    }
    answers.settle("missing", whose);
  }

  async #renew(item: FetchItem, generation: number, isCertain: boolean): Promise<Exclude<SignInVerdict, typeof OWN>> {
    const { session } = this.parts;
    const renewal = await this.#aside(item, (send) =>
      session.renew(generation, this.#forLogin(item.origin, send), this.parts.stopped),
    );
    switch (renewal.kind) {
      case "refused":
        session.noteLost(item.origin, renewal.failure);
        return { kind: "lost", failure: renewal.failure, isCertain };
      case "unreachable":
        return { kind: "ended", end: { kind: "turned-away", failure: renewal.failure, isOutage: true } };
      default:
        return { kind: "ended", end: { kind: renewal.kind === "stopped" ? "stopped" : "again" } };
    }
  }

  #ask(item: FetchItem, url: string, asGuest = false): Promise<Testimony> {
    const { origin } = item;
    const key = `${url} ${asGuest}`;
    const asking =
      this.#asking.get(key) ??
      this.#aside(item, (send) => askWitness(origin, url, send, this.parts.active.rules.settings, asGuest)).finally(
        () => this.#asking.delete(key),
      );
    this.#asking.set(key, asking);
    return asking;
  }

  #aside<Value>(item: FetchItem, work: (send: Send) => Promise<Value>): Promise<Value> {
    const { aside, downloader } = this.parts;
    return aside(item, (inTurn) =>
      work(async (request) => {
        let result: FetchResult | null = null;
        for (let sends = 0; sends === 0 || (sends <= FREE_RESENDS && result && wantsResend(result)); sends++) {
          result = (await inTurn((turn) => downloader.download({ ...request, turn })))?.result ?? null;
        }
        return result;
      }),
    );
  }

  /** The user has named the login page, so its address may be private as a seed's may. */
  #forLogin({ limits }: Origin, send: Send): SendLogin {
    const { active, session } = this.parts;
    return async ({ url, cookies, post }) => {
      const { origin, host } = splitUrl(url);
      const seeds = (await active.rules.hostSeedsFor([url]))(url);
      const named = seeds.named || host === splitUrl(session.loginUrl ?? url).host;
      return send({
        url,
        origin: { url: origin, domain: domainOf(host), cookies, limits },
        hostSeeds: { named, trusts: (to) => seeds.trusts(to) },
        bodyLimit: loginBodyLimit,
        ...(post && { method: "POST", ...post }),
      });
    };
  }
}

/** A page of the item's site that was good in this run, or else the page that it was found on. */
function witnessFor({ origin, claim }: FetchItem): string | null {
  const finder = claim.role === "page" ? claim.finder : null;
  const isPage = finder?.kind === "other" && finder.family === null && finder.url.startsWith(`${origin.url}/`);
  return (
    origin.memory.answers.witness ??
    (isPage && !origin.robotsRules?.blockedBy(splitUrl(finder.url).target) ? finder.url : null)
  );
}
