import { forSearch, indexable } from "../../parse/content/search-terms.js";
import { textSectionsOf } from "../../parse/markdown/markdown.js";
import { splitUrl } from "../../parse/url.js";
import { type IndexEntry, packSections } from "../../store/indexes/search-index.js";
import { PageView } from "../page-view.js";
import type { PageJob, Task } from "../threads/task.js";
import { namesOf } from "./names.js";

/** Makes a page ready for the search index. */
export const INDEX_ENTRY: Task<PageJob, IndexEntry> = { name: "search", start: () => entryOf };

function entryOf({ page, rules }: PageJob): IndexEntry {
  const { id, url } = page;
  const entry = { id, url, origin: splitUrl(url).origin, template: rules.template.digest };
  const title = page.content?.title ?? null;
  const content = new PageView(page).mainContent(rules);
  const parts = content ? textSectionsOf(content, url) : [];
  if (parts.length === 0 && title === null) return { ...entry, words: null };
  const sections = parts.map(({ anchor, headings, title: own, text }) => {
    // A title that was cut short is whole in the text.
    const lines = [own.endsWith("…") ? "" : own, text].filter((line) => line !== "");
    return { anchor, headings, text: forSearch(lines.join("\n")) };
  });
  const body = sections.map(({ text }) => text).join("\n");
  const terms: [string, string] = [indexable(forSearch(title ?? "")), indexable(body)];
  return { ...entry, words: { title, sections: packSections(sections), terms, names: namesOf(parts) } };
}
