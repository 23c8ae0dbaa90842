import type { StoredFile } from "../../../model/file.js";
import type { Headers } from "../../../model/page.js";
import { declaredType, isHtml } from "../../../parse/http/media-type.js";
import type { PageAt } from "../../../store/history.js";
import type { PlacedPage } from "../../../store/indexes/mirror-rows.js";
import { batchesOf } from "../../../store/paging.js";
import { endingFor } from "../folder/endings.js";
import { ROWS_PER_READ } from "../folder/layout.js";
import { filePath, hashedPath, pagePath, rivalOf } from "../folder/paths.js";
import type { FolderUpdate } from "../folder/update.js";

/** These have addresses in them, and are rewritten in memory. */
export const REWRITTEN = /\.(?:html|css|svg)$/;
/** A larger one is copied as text, which a browser does not act on. */
export const MOST_REWRITTEN_BYTES = 32 * 1024 * 1024;

interface PageDetail extends Pick<PageAt, "number" | "isLatest" | "title" | "isRoot"> {
  /** What its file is made of: its response as HTML or as a text file, or the stored file of the same URL. */
  form: "html" | "text" | "file";
}

/** What would be in the copy, had the crawl kept more. */
export interface Absent {
  /** Pages that have no HTML, and pages whose version of that time is no longer kept. */
  unstored: number;
  pruned: number;
  assets: boolean;
}

export function detailOf({ detail }: PlacedPage): PageDetail {
  return JSON.parse(detail ?? "") as PageDetail;
}

/** Gives a place to the pages and files that the crawl had at that time. It reads no body. */
export async function layOutSite({ layout, index, source }: FolderUpdate, at: number | undefined): Promise<Absent> {
  const absent = { unstored: 0, pruned: 0, assets: !source.settings.assets };
  await layout.addFiles((file) => {
    absent.assets &&= !/^image\/|^text\/css$/.test(file.contentType ?? "");
    return pathOfFile(file);
  }, at);
  const placeOf = (page: PageAt): Pick<PlacedPage, "path" | "detail"> | null => {
    const { url, number, isLatest, title, isRoot, isLive, isPruned, isHeld } = page;
    const placed = (form: PageDetail["form"], path: string) => {
      return { path, detail: JSON.stringify({ form, number, isLatest, title, isRoot } satisfies PageDetail) };
    };
    if (isPruned) absent.pruned++;
    if (!isLive || isPruned) return null;
    const type = declaredType(JSON.parse(page.headers ?? "{}") as Headers) ?? page.contentType ?? "text/html";
    if (isHtml(type)) {
      if (!isHeld) absent.unstored++;
      return isHeld ? placed("html", pagePath(url)) : null;
    }
    const file = index.placedFile(url);
    // Any other download is in the copy for as long as a page links to it.
    if (file?.hash) return isRoot || isHeld ? placed("file", file.path) : null;
    const path = filePath(url, endingFor(url, type));
    return isHeld && !REWRITTEN.test(path) ? placed("text", path) : null;
  };
  const moves = [];
  for await (const pages of batchesOf((afterId) => source.store.history.outlinesAt(afterId, ROWS_PER_READ, at))) {
    layout.addPages(pages, placeOf);
    moves.push(...pages.flatMap(({ url, movedTo }) => (movedTo === null ? [] : { url, target: movedTo })));
  }
  await layout.addRedirects();
  layout.addAliases(moves);
  for await (const pages of layout.pages()) {
    for (const page of pages) {
      const rival = index.page(rivalOf(page.url));
      if (rival && pagePath(rival.url) === page.path) layout.rename(page, hashedPath(page.url, "html"));
    }
  }
  return absent;
}

function pathOfFile({ url, contentType, bytes }: StoredFile): string {
  const path = filePath(url, endingFor(url, contentType));
  return REWRITTEN.test(path) && (bytes?.size ?? 0) > MOST_REWRITTEN_BYTES ? filePath(url, "txt") : path;
}
