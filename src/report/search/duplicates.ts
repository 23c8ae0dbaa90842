import { mainLinesOf } from "../../parse/content/content.js";
import { bandsOf, signatureOf, similarity } from "../../parse/content/minhash.js";
import { forSearch, termsIn } from "../../parse/content/search-terms.js";
import { shortHash } from "../../parse/hash.js";
import { DuplicateGroups } from "../../store/indexes/duplicate-groups.js";
import { PageView } from "../page-view.js";
import { SiteRules } from "../site-rules.js";
import type { Source } from "../source.js";
import { storedPages } from "../stored-pages.js";

export interface DuplicateRow {
  urls: string[];
  /** `exact` if all of them have the same main content. */
  kind: "exact" | "near";
}

const LEAST_SIMILARITY = 0.8;

/** Each page is compared with the few groups that it shares a band of its signature with, never with all. */
export async function* duplicateRows(source: Source, signal?: AbortSignal): AsyncGenerator<DuplicateRow> {
  const rules = new SiteRules(source);
  const table = new DuplicateGroups();
  try {
    for await (const stored of storedPages(source, {}, true)) {
      signal?.throwIfAborted();
      const content = stored.state === "ok" ? new PageView(stored).mainContent(await rules.for(stored.url)) : null;
      const text = content && mainLinesOf(content).join("\n");
      if (!text) continue;
      const page = { id: stored.id, url: stored.url, digest: shortHash(text) };
      const same = table.groupWithText(page.digest);
      if (same !== undefined) {
        table.join(page, same);
        continue;
      }
      const signature = signatureOf(Array.from(termsIn(forSearch(text)), ({ term }) => term));
      const bands = bandsOf(signature);
      const like = table.candidates(bands).find((other) => similarity(signature, other.signature) >= LEAST_SIMILARITY);
      if (like) table.join(page, like.id);
      else table.startGroup(page, signature, bands);
    }
    for (const { urls, texts } of table.groups())
      yield { urls: JSON.parse(urls) as string[], kind: texts === 1 ? "exact" : "near" };
  } finally {
    table.close();
  }
}
