import type { HTMLElement } from "node-html-parser";
import pLimit from "p-limit";
import type { CrawledPage } from "../../model/hooks.js";
import type { PageClaim } from "../../model/work.js";
import { decodeHtml } from "../../parse/html/charset.js";
import { parseDocument } from "../../parse/html/document.js";
import type { Outcome } from "../../policy/outcome.js";
import type { VisitPlan } from "../../policy/visit.js";
import { PageView } from "../../report/page-view.js";
import type { Rules } from "../../rules.js";
import type { Store } from "../../store/store.js";
import type { CurrentRules } from "../active-rules.js";
import type { Extracted } from "../extract/extract.js";

/** Calls the user's `onPage`, one page at a time. */
export class PageHook {
  readonly #inTurn = pLimit(1);
  #hasThrown = false;

  constructor(
    private readonly onPage: (page: CrawledPage) => unknown,
    private readonly store: Pick<Store, "pages">,
    private readonly active: Pick<CurrentRules, "rules">,
    private readonly stopped: AbortSignal,
  ) {}

  /** Gives false if the run ended first, or an earlier call has thrown. The page then stays due. */
  call(claim: PageClaim, plan: VisitPlan, outcome: Outcome, extracted: Extracted | null): Promise<boolean> {
    return this.#inTurn(async () => {
      if (this.#hasThrown || this.stopped.aborted) return false;
      try {
        await this.onPage(await pageFor(this.store, this.active.rules, claim, plan, outcome, extracted));
        return true;
      } catch (error) {
        this.#hasThrown = true;
        throw error;
      }
    });
  }
}

async function pageFor(
  store: Pick<Store, "pages">,
  rules: Rules,
  { id, url, depth }: PageClaim,
  { crawled, content }: VisitPlan,
  outcome: Outcome,
  extracted: Extracted | null,
): Promise<CrawledPage> {
  const [foundOn = null] = await store.pages.foundOn([id]);
  const version = content
    ? { ...content, number: crawled.version, at: crawled.lastCrawledAt }
    : ((await store.pages.page(url))?.content ?? null);
  const view = new PageView({ ...crawled, id, url, depth, foundOn, content: version });
  const text = extracted ? (extracted.pageContent?.text.join("\n") ?? null) : view.text;
  const record = { ...view.record, text, fields: view.fields(rules.extractions.for(url)) };
  const html = (): string | null =>
    outcome.kind === "content" && outcome.html ? decodeHtml(outcome.html, outcome.headers).text : view.html;
  let document: HTMLElement | undefined;
  // Not enumerable, so that printing or copying the page does not build the tree.
  return Object.defineProperty(record, "document", {
    get: () => (document ??= parseDocument(html() ?? "", { xhtml: crawled.contentType === "application/xhtml+xml" })),
  }) as CrawledPage;
}
