import type { HTMLElement } from "node-html-parser";
import pLimit from "p-limit";
import type { CrawledPage } from "../../model/hooks.js";
import { decodeHtml } from "../../parse/html/charset.js";
import { parseDocument } from "../../parse/html/document.js";
import { PageView } from "../../report/page-view.js";
import type { Rules } from "../../rules.js";
import type { Store } from "../../store/store.js";
import type { CurrentRules } from "../active-rules.js";
import type { PageHook } from "../visit/conclude.js";

/** Calls the user's `onPage`, one page at a time, and no more once it has thrown. */
export function pageHook(
  onPage: (page: CrawledPage) => unknown,
  store: Pick<Store, "pages">,
  active: Pick<CurrentRules, "rules">,
  stopped: AbortSignal,
): PageHook {
  const inTurn = pLimit(1);
  let hasThrown = false;
  return (...page) =>
    inTurn(async () => {
      if (hasThrown || stopped.aborted) return false;
      try {
        await onPage(await pageFor(store, active.rules, ...page));
        return true;
      } catch (error) {
        hasThrown = true;
        throw error;
      }
    });
}

async function pageFor(
  store: Pick<Store, "pages">,
  rules: Rules,
  ...[{ id, url, depth }, { crawled, content }, outcome, extracted]: Parameters<PageHook>
): Promise<CrawledPage> {
  const [foundOn = null] = await store.pages.foundOn([id]);
  const stored = content ? null : await store.pages.page(url);
  const version = content
    ? { ...content, number: crawled.version, at: crawled.lastCrawledAt }
    : (stored?.content ?? null);
  const view = new PageView({ ...crawled, id, url, depth, foundOn, copyOf: stored?.copyOf ?? null, content: version });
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
