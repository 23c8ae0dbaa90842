import { LRUCache } from "lru-cache";
import { LIMITS } from "../model/limits.js";
import { detach } from "../parse/detach.js";
import { fragmentOf } from "../parse/html/anchors.js";
import { isPageUse, type Scanned, scanPage, scanStyleSheet } from "../parse/references/placed.js";
import { splitUrl } from "../parse/url.js";
import { FragmentJudge } from "../report/links/fragments.js";
import { ScratchLinks } from "../store/indexes/scratch-links.js";
import type { Exclusions } from "./exclusions.js";
import type { Findings, Link } from "./findings.js";
import { flawIn } from "./malformed.js";
import type { Answer, Document, End, Site } from "./site.js";

const CACHED_ENDS = 20_000;

type Ask = (url: string) => Promise<Answer>;

/** The links of a site. Each page is read once, and each URL that is linked to is then judged once. */
export class SiteLinks {
  readonly #index = new ScratchLinks<Link>();
  /** Any of them may prove to be a style sheet. */
  readonly #assets = new Set<string>();
  readonly #ends = new LRUCache<string, End>({ max: CACHED_ENDS });

  constructor(
    private readonly site: Site,
    private readonly exclusions: Exclusions,
    private readonly findings: Findings,
  ) {}

  /** Gives the number of pages, and the first. */
  async read(signal: AbortSignal | undefined): Promise<{ pages: number; first: Document | null }> {
    const { site } = this;
    let pages = 0;
    let first: Document | null = null;
    for await (const page of site.pages()) {
      if (signal?.aborted) return { pages, first };
      await this.#add(page, scanPage(page, site));
      pages++;
      first ??= page;
    }
    const sheets = new Set<string>();
    // The set grows with what the sheets import.
    for (const url of this.#assets) {
      const { answer } = await this.#endOnSite(url);
      if (answer.kind !== "ok" || answer.document === null || sheets.has(answer.document)) continue;
      const sheet = await site.styleSheet(answer.document);
      if (sheet && sheets.add(sheet.url)) await this.#add(sheet, scanStyleSheet(sheet));
    }
    for (const [sitemap, urls] of site.sitemaps)
      this.#index.addPage(sitemap, null, new Map(urls.map((url) => [url, [[url, null, "link"]]])));
    return { pages, first };
  }

  /** Where the links of a page to other URLs of its origin end, each once. */
  async onwardFrom(page: Document): Promise<End[]> {
    const { origin } = splitUrl(page.url);
    const ends = new Map<string, End>();
    for (const { use, url } of scanPage(page, this.site).addresses) {
      const end = url !== null && isPageUse(use) ? await this.#endOnSite(url) : null;
      if (end && end.url !== page.url && splitUrl(end.url).origin === origin) ends.set(end.url, end);
    }
    return [...ends.values()];
  }

  /** The URLs at which links leave the site. */
  async outside(): Promise<string[]> {
    const urls = new Set<string>();
    for (const target of this.#index.targets()) {
      const { url, answer } = await this.#endOnSite(target);
      if (answer.kind === "outside") urls.add(url);
    }
    return [...urls];
  }

  /** `askOutside` is null if links that leave the site are not checked. */
  async judge(askOutside: ((url: string) => Promise<End>) | null): Promise<void> {
    for (const target of this.#index.targets()) {
      const onSite = await this.#endOnSite(target);
      const end = askOutside && onSite.answer.kind === "outside" ? await askOutside(onSite.url) : onSite;
      const { answer } = end;
      const document = answer.kind === "ok" && !end.setsFragment ? answer.document : null;
      let judge: FragmentJudge | null | undefined;
      for (const { page, links } of this.#index.linksTo(target)) {
        for (const link of links) {
          const [address, , kind] = link;
          // Where a route is a page, the fragment is its name.
          const fragment = kind === "link" && !target.includes("#") ? fragmentOf(address) : "";
          if (fragment !== "" && judge === undefined) judge = document === null ? null : await this.#judgeOf(document);
          const problem = judge && !judge.has(fragment) ? await judge.problemWith(fragment) : null;
          if (problem === null) this.findings.addEnd(page, link, end);
          else if (this.exclusions.ignoresAnchor(fragment)) this.findings.counts.excluded++;
          else this.findings.addBroken(page, link, "anchor", `${end.url}#${fragment}`, problem);
        }
      }
    }
  }

  async endOf(start: string, ask: Ask): Promise<End> {
    let [url, setsFragment] = [start, false];
    for (let hops = 0; hops <= LIMITS.redirectHops; hops++) {
      const answer: Answer = this.exclusions.excludes(url) ? { kind: "excluded" } : await ask(url);
      if (answer.kind !== "redirect") return { url, answer, setsFragment };
      url = answer.to;
      setsFragment ||= answer.setsFragment === true;
    }
    return { url: start, answer: { kind: "broken", status: null, reason: "its redirects never end" } };
  }

  close(): void {
    this.#index.close();
  }

  async #endOnSite(target: string): Promise<End> {
    const end = this.#ends.get(target) ?? (await this.endOf(target, (url) => this.site.answer(url)));
    this.#ends.set(target, end);
    return end;
  }

  async #add({ url: page, isRendered, copyOf }: Document, { addresses, anchors }: Scanned): Promise<void> {
    const { findings } = this;
    const own = new Set(anchors);
    const byTarget = new Map<string, Link[]>();
    for (const { use, address, url, line } of addresses) {
      // Many links with a fragment stay on their page.
      if (url === page && address.startsWith("#") && own.has(address.slice(1))) {
        findings.counts.ok++;
        continue;
      }
      const link: Link = [address, isRendered ? null : line, isPageUse(use) ? "link" : "asset"];
      const flaw = flawIn(address, url !== null);
      if (flaw === null && url !== null) {
        if (!byTarget.get(url)?.push(link)) byTarget.set(url, [link]);
        if (use === "asset") this.#assets.add(url);
      } else if (flaw !== null && this.exclusions.excludesWritten(address)) findings.counts.excluded++;
      else if (flaw !== null) findings.addBroken(page, [detach(address), link[1], link[2]], "malformed", null, flaw);
    }
    // Only what has to wait for other pages, or is to be told, goes into the index.
    for (const [target, links] of byTarget) {
      const { answer } = this.#ends.get(target) ?? (await this.#endOnSite(target));
      if (answer.kind !== "ok" || answer.isStandIn || links.some(([address]) => address.includes("#"))) continue;
      findings.counts.ok += links.length;
      byTarget.delete(target);
    }
    if (copyOf !== null) findings.noteCopy(page, copyOf);
    this.#index.addPage(page, anchors, byTarget);
  }

  /** Null if fragments mean nothing in it. A page that was not among those to check is read for its anchors. */
  async #judgeOf(document: string): Promise<FragmentJudge | null> {
    const read = () => this.site.page(document);
    let anchors = this.#index.anchorsOf(document);
    const page = anchors ? null : await read();
    const found = page && scanPage(page, { routes: this.site.routes, onlyFragments: true }).anchors;
    if (found) anchors = new Set(found);
    return anchors && new FragmentJudge(anchors, read);
  }
}
