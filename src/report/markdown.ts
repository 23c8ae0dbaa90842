import { MarkdownDraft, paragraphsOf } from "../parse/content/markdown.js";
import type { PageView } from "./page-view.js";

/** `relink` gives what to put in place of any of the page's links. A page that was kept as text gives paragraphs. */
export async function markdownOf(
  view: PageView,
  relink?: (links: string[]) => Promise<ReadonlyMap<string, string>>,
): Promise<string | null> {
  const document = view.document();
  if (!document) {
    const pageContent = view.pageContent();
    return pageContent && paragraphsOf(pageContent.main);
  }
  const draft = new MarkdownDraft(document, view.page.url);
  return draft.write(await relink?.(draft.links));
}
