import type { HTMLElement } from "node-html-parser";
import type { CrawledPage } from "../../../model/hooks.js";
import { type Fields, withReturned } from "../../../model/page.js";
import { fileOf } from "../../../parse/files/file.js";
import { decodeHtml } from "../../../parse/html/charset.js";
import { parseDocument } from "../../../parse/html/document.js";
import { PageView } from "../../../report/page-view.js";
import type { Rules } from "../../../rules.js";
import type { Store } from "../../../store/store.js";
import type { Concluded } from "../../visit/conclude.js";
import { ownFields } from "../../visit/returned-fields.js";

export interface HandedPage {
  page: CrawledPage;
  /** Those of its fields that selectors took. */
  extractedFields: Fields | null;
}

/** The page as `onPage` gets it. */
export async function pageFor(
  store: Pick<Store, "pages">,
  rules: Rules,
  { claim, plan: { crawled, content }, outcome, extracted }: Concluded,
  enqueue: CrawledPage["enqueue"],
): Promise<HandedPage> {
  const { id, url, depth, previous } = claim;
  const [foundOn = null] = await store.pages.foundOn([id]);
  const stored = content ? null : await store.pages.page(url);
  const at = crawled.lastCrawledAt;
  const version = content ? { ...content, number: crawled.version, at, fetchedAt: at } : stored?.content;
  const view = new PageView({
    ...crawled,
    id,
    url,
    depth,
    foundOn,
    copyOf: stored?.copyOf ?? null,
    content: version ? { ...version, returnedFields: undefined } : null,
  });
  const file =
    outcome.kind === "content"
      ? outcome.file && fileOf({ url, headers: outcome.headers, bytes: outcome.file })
      : view.file;
  const text = file?.text ?? (extracted ? (extracted.pageContent?.text.join("\n") ?? null) : view.text);
  const extractedFields = view.fields(rules.extractions.for(url));
  const fields = withReturned(structuredClone(extractedFields), ownFields(previous, crawled.version));
  const html = once((): string | null =>
    outcome.kind === "content" && outcome.html ? decodeHtml(outcome.html, outcome.headers).text : view.html,
  );
  const body = once(() => (crawled.state === "ok" ? (file?.body ?? html()) : null));
  const xhtml = crawled.contentType === "application/xhtml+xml";
  const document = once((): HTMLElement => file?.document() ?? parseDocument(html() ?? "", { xhtml }));
  // Not enumerable, so that a page prints, copies and serialises as its record, and builds nothing for that.
  const page = Object.defineProperties(
    { ...view.record, text, fields },
    { document: { get: document }, body: { get: body }, enqueue: { value: enqueue } },
  ) as CrawledPage;
  return { page, extractedFields };
}

function once<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => (made ??= { value: make() }).value;
}
