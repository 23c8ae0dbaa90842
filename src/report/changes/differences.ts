import type { ExtractionRules, PageContent } from "../../parse/content/page-content.js";
import { comparable, stayingLines } from "../../policy/change/delta.js";
import { ignoresLine } from "../../policy/change/ignored-text.js";
import { furtherEdits, noiseKeyOf } from "../../policy/change/set-aside.js";
import type { StoredChange } from "../../store/history.js";
import type { StoredPage } from "../../store/pages.js";
import { PageView } from "../page-view.js";
import { isoOf } from "../time.js";
import { type Change, isAway } from "./change.js";
import { unifiedDiff } from "./diff.js";

export type Differences = Pick<Change, "diff" | "fieldsBefore" | "fieldsAfter" | "noise">;

/** How the text and the fields of a page differ across a change. `before` has the latest response of its version. */
export function differences(
  change: StoredChange,
  before: StoredPage,
  after: StoredPage,
  extraction: ExtractionRules,
): Differences {
  const [old, fresh] = [new PageView(before), new PageView(after)];
  const fields = {
    fieldsBefore: old.fields(extraction),
    fieldsAfter: isAway(change) ? null : fresh.fields(extraction),
  };
  if (change.detail.lines) return { diff: ownDiff(change), ...fields };
  if (change.version === change.formerVersion) return { diff: null, ...fields };
  const rules = { ...extraction, fields: [] };
  const [former, latter] = [change.formerVersion === 0 ? null : old.pageContent(rules), fresh.pageContent(rules)];
  if (!latter || (!former && change.formerVersion !== 0)) return { diff: null, ...fields };
  const from = before.content ? `${change.url}\t${isoOf(before.content.at)}` : "/dev/null";
  const [was, is] = former ? sidesOf(...comparable(former, latter)) : [[], titled(latter, latter.main)];
  const diff = unifiedDiff(was, is, [from, `${change.url}\t${isoOf(change.at)}`]);
  const noise = former ? noiseOf(diff, change, extraction) : [];
  return { diff, ...fields, ...(noise.length > 0 && { noise }) };
}

/** The diff of a change that carries its own lines. */
export function ownDiff({ url, at, detail: { lines } }: StoredChange): string | null {
  return lines ? unifiedDiff(lines.removed, lines.added, [url, `${url}\t${isoOf(at)}`]) : null;
}

/** All that a reader sees to differ between two responses of one version, in the main content or around it. */
export function setAsideDiff(first: StoredPage, latest: StoredPage): string | null {
  const [before, after] = [new PageView(first).pageContent(), new PageView(latest).pageContent()];
  if (!before || !after || !first.content || !latest.content) return null;
  const { removed, added } = furtherEdits({ ...before, text: [] }, { ...after, text: [] });
  const labels: [string, string] = [
    `${first.url}\t${isoOf(first.content.at)}`,
    `${first.url}\t${isoOf(latest.content.fetchedAt)}`,
  ];
  return (
    unifiedDiff(
      [...titled(before, before.text, after.text), ...removed],
      [...titled(after, after.text, before.text), ...added],
      labels,
    ) || null
  );
}

/**
 * Puts the title before the lines. If it is the first line already, it is repeated only if `others` have it further
 * down.
 */
function titled({ title }: PageContent, lines: readonly string[], others: readonly string[] = []): readonly string[] {
  return title === null || (title === lines[0] && others.indexOf(title) <= 0) ? lines : [title, ...lines];
}

function sidesOf(former: PageContent, latter: PageContent): [string[], string[]] {
  // An edit may tip a line that it did not touch into the main content, or out of it.
  const stays = latter.source === "selector" ? () => false : stayingLines(former, latter);
  const linesOf = (own: PageContent, other: PageContent): readonly string[] => {
    const others = new Set(other.main);
    return titled(
      own,
      own.main.filter((line) => others.has(line) || !stays(line)),
      other.main.filter((line) => own.main[0] === line || !stays(line)),
    );
  };
  const { removed, added } = furtherEdits(former, latter);
  return [
    [...linesOf(former, latter), ...removed],
    [...linesOf(latter, former), ...added],
  ];
}

function noiseOf(diff: string, { detail }: StoredChange, { ignoreText = [] }: ExtractionRules): string[] {
  const [keys, ignores] = [new Set(detail.noise), ignoresLine(ignoreText)];
  const signed = diff
    .split("\n")
    .slice(2)
    .filter((line) => /^[-+]/.test(line));
  return [...new Set(signed.filter((line) => keys.has(noiseKeyOf(line)) || ignores(line.slice(1))))];
}
