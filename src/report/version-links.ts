import { parseMarkdownPage } from "../parse/files/links.js";
import { parsePage } from "../parse/html/page.js";
import { isHtml } from "../parse/http/media-type.js";
import { Routes } from "../parse/routes.js";
import { dropParameters } from "../parse/url.js";
import type { StoredPage } from "../store/pages.js";
import { asThen, isEarlier, PageView } from "./page-view.js";
import type { Source } from "./source.js";

/**
 * The links of the version that a page is given with. The crawl stores only those of the current one, so an earlier one is
 * read again. Null if that needs a body which was not kept.
 */
export async function linksOfVersion({ store, settings }: Source, page: StoredPage): Promise<string[] | null> {
  if (!page.content || !isEarlier(page)) return store.pages.links(page.id);
  const key = { pageId: page.id, number: page.content.number };
  const [whole] = page.content.body ? [page] : await store.history.pagesAt([key], true);
  if (!whole?.content?.body) return null;
  const { response, file } = new PageView(whole);
  // Text is all that is kept of a PDF, whose links are never read.
  if (!response && !file) return isHtml(asThen(whole).contentType) ? null : [];
  const context = { agent: "", text: false, routes: new Routes(settings.render) };
  const parsed = response
    ? parsePage({ ...response, ...context })
    : file?.format === "markdown" && parseMarkdownPage(file, context);
  return parsed ? parsed.links.map((link) => dropParameters(link, settings.dropParams)) : [];
}
