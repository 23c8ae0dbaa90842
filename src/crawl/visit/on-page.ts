import type { HTMLElement } from "node-html-parser";
import type { CrawledPage } from "../../model/hooks.js";
import type { PageClaim } from "../../model/work.js";
import { decodeHtml } from "../../parse/html/charset.js";
import { parseDocument } from "../../parse/html/document.js";
import type { Outcome } from "../../policy/outcome.js";
import type { VisitPlan } from "../../policy/visit.js";
import { PageView } from "../../report/page-view.js";
import type { Extracted } from "../extract/extract.js";
import type { Context } from "../run/context.js";

/** Calls `onPage`, one page at a time. Gives false if the run ended first, in which case the page stays due. */
export function handOver(
  context: Context,
  claim: PageClaim,
  plan: VisitPlan,
  outcome: Outcome,
  extracted: Extracted | null,
): Promise<boolean> {
  const call = context.handover.then(async () => {
    if (context.abandoned) return false;
    await context.hooks.onPage?.(await pageFor(context, claim, plan, outcome, extracted));
    return true;
  });
  // After one call has thrown, no other is made.
  context.handover = call.catch(() => (context.abandoned = true));
  return call;
}

async function pageFor(
  { store, rules }: Context,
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
