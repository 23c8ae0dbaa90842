import type { ExtractionRules, PageContent } from "../../parse/content/page-content.js";
import { stayingLines } from "../../policy/change/delta.js";
import type { StoredChange } from "../../store/history.js";
import type { StoredPage } from "../../store/pages.js";
import { PageView } from "../page-view.js";
import { isoOf } from "../source.js";
import type { Change } from "./change.js";
import { unifiedDiff } from "./diff.js";

export type Differences = Pick<Change, "diff" | "fieldsBefore" | "fieldsAfter" | "noise">;

/** How the text and the fields of a page differ across a change. */
export function differences(
  change: StoredChange,
  before: StoredPage,
  after: StoredPage,
  extraction: ExtractionRules,
): Differences {
  const [old, fresh] = [new PageView(before), new PageView(after)];
  const isAway = change.kind === "gone" || change.kind === "moved";
  const fields = { fieldsBefore: old.fields(extraction), fieldsAfter: isAway ? null : fresh.fields(extraction) };
  if (change.version === change.formerVersion) return { diff: null, ...fields };
  const rules = { ...extraction, fields: [] };
  const [former, latter] = [change.formerVersion === 0 ? null : old.pageContent(rules), fresh.pageContent(rules)];
  // An edit may tip a line that it did not touch into the main content, or out of it.
  const stays = former && latter ? stayingLines(former, latter) : () => false;
  const linesOf = (pageContent: PageContent | null, other: PageContent | null): readonly string[] | null => {
    if (!pageContent) return null;
    const others = new Set(other?.main);
    const main = pageContent.main.filter((line) => others.has(line) || extraction.changeSelector || !stays(line));
    return pageContent.title === null || pageContent.title === main[0] ? main : [pageContent.title, ...main];
  };
  const [was, is] = [change.formerVersion === 0 ? [] : linesOf(former, latter), linesOf(latter, former)];
  const from = before.content ? `${change.url}\t${isoOf(before.content.at)}` : "/dev/null";
  return { diff: was && is && unifiedDiff(was, is, [from, `${change.url}\t${isoOf(change.at)}`]), ...fields };
}

/** The diff of a change that carries its own lines. */
export function ownDiff({ url, at, detail: { lines } }: StoredChange): string | null {
  return lines ? unifiedDiff(lines.removed, lines.added, [url, `${url}\t${isoOf(at)}`]) : null;
}
