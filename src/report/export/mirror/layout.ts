import type { PlacedPage } from "../../../store/indexes/mirror-rows.js";
import type { MirrorIndex } from "../../../store/indexes/mirror-index.js";
import { batchesOf } from "../../../store/paging.js";
import type { Store } from "../../../store/store.js";
import { endingFor } from "../folder/endings.js";
import { type Layout, ROWS_PER_READ } from "../folder/layout.js";
import { filePath, mirrorPath } from "../folder/paths.js";

/** Stored files lie apart from the pages, since one of them may be Markdown too. */
export const FILES_FOLDER = "_files";
/** The name under which a server keeps the page that it gives for a folder. */
const INDEX_NAME = /^([^?#]*\/)(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp|cfm)([?#].*)?$/i;

type AreSame = (folder: PlacedPage, index: PlacedPage) => Promise<boolean>;

/** It reads no body, unless `areSame` does. */
export async function layOutMirror(layout: Layout, store: Store, index: MirrorIndex, areSame: AreSame): Promise<void> {
  let hasIndexNames = false;
  for await (const all of batchesOf((afterId) => store.urls.outlines(afterId, ROWS_PER_READ))) {
    layout.addPages(all, ({ url, isHeld }) => (isHeld ? { path: mirrorPath(url), detail: null } : null));
    hasIndexNames ||= all.some(({ url }) => INDEX_NAME.test(url));
  }
  await layout.addRedirects();
  await layout.addFiles(({ url, contentType }) => {
    const ending = endingFor(url, contentType);
    return ending === "html" ? null : `${FILES_FOLDER}/${filePath(url, ending)}`;
  });
  if (!hasIndexNames || layout.hasAll) return;
  // Merges pairs such as `/` and `/index.html` in which the crawl has marked neither as a copy, as it never does a seed.
  for await (const pages of layout.pages()) {
    for (const page of pages) {
      const isNamed = page.isWanted && INDEX_NAME.test(page.url);
      const folder = isNamed ? index.page(page.url.replace(INDEX_NAME, "$1$2")) : undefined;
      if (folder?.isWanted && (await areSame(folder, page))) layout.merge(page, folder.url);
    }
  }
}
