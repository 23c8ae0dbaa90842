import { splitUrl } from "../parse/url.js";
import type { Finding, LinkCounts } from "./result.js";
import { type End, OWN_ORIGIN, type Site } from "./site.js";

/** It is a tuple since millions of them pass through JSON. */
export type Link = readonly [address: string, line: number | null, kind: "link" | "asset"];

/** What a check has found so far. */
export class Findings {
  readonly counts: LinkCounts = { ok: 0, broken: 0, unchecked: 0, excluded: 0, outside: 0 };
  /** Some link would have been asked had the check run to its end. */
  anyLeft = false;
  /** By the URL of their page. */
  readonly #found = new Map<string, Omit<Finding, "page">[]>();
  readonly #originals = new Map<string, string>();

  constructor(private readonly accepts: (status: number | null) => boolean) {}

  addEnd(page: string, [address, line, kind]: Link, { url, answer }: End): void {
    if (answer.kind === "outside" && leavesBase(page, address, url)) {
      const reason = "it leads out of the folder or the scope; --check-external asks it";
      this.#add(page, { verdict: "unchecked", line, address, kind, url, status: null, reason });
    } else if (answer.kind === "ok" && answer.isStandIn && kind === "asset") {
      const reason = "an HTML page answers in its place";
      this.#add(page, { verdict: "broken", line, address, kind, url, status: 200, reason });
    } else if (answer.kind !== "broken" && answer.kind !== "unchecked") this.counts[answer.kind]++;
    // A page that is not there may say so with a 200.
    else if (this.accepts(answer.status) && answer.status !== 200) this.counts.ok++;
    else {
      this.anyLeft ||= answer.kind === "unchecked" && answer.isLeft === true;
      this.#add(page, { verdict: answer.kind, line, address, kind, url, status: answer.status, reason: answer.reason });
    }
  }

  addBroken(page: string, [address, line]: Link, kind: Finding["kind"], url: string | null, reason: string): void {
    this.#add(page, { verdict: "broken", line, address, kind, url, status: null, reason });
  }

  noteCopy(page: string, original: string): void {
    this.#originals.set(page, original);
  }

  /** Puts them in order, and counts them. What a copy shares with its original is mended there, and is given once. */
  finish(site: Pick<Site, "nameOf">): Finding[] {
    // In another folder the same address leads elsewhere. A missing anchor is often on the page itself.
    const keyOf = ({ verdict, address, kind, url }: Omit<Finding, "page">): string =>
      `${verdict} ${address} ${kind === "anchor" && address.startsWith("#") ? "" : url}`;
    const pages = Array.from(this.#found, ([url, found]) => {
      const shared = new Set(this.#found.get(this.#originals.get(url) ?? "")?.map(keyOf));
      return { page: site.nameOf(url), found: found.filter((finding) => !shared.has(keyOf(finding))) };
    });
    return pages
      .sort((a, b) => (a.page < b.page ? -1 : 1))
      .flatMap(({ page, found }) =>
        found
          .sort((a, b) => (a.line ?? 0) - (b.line ?? 0))
          .map(({ verdict, line, address, kind, url, status, reason }) => {
            this.counts[verdict]++;
            const shown = url?.startsWith(`${OWN_ORIGIN}/`) ? url.slice(OWN_ORIGIN.length) : url;
            return { verdict, page, line, address, kind, url: shown, status, reason };
          }),
      );
  }

  #add(page: string, finding: Omit<Finding, "page">): void {
    if (!this.#found.get(page)?.push(finding)) this.#found.set(page, [finding]);
  }
}

/** On a site under a sub-path, `/style.css` is more often a slip than a link to another site. */
function leavesBase(page: string, address: string, url: string): boolean {
  return splitUrl(url).origin === splitUrl(page).origin && !/^\s*(?:https?:|\/\/)/i.test(address);
}
