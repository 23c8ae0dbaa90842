import { type CheckResult, counted, type Finding, withCommas } from "../index.js";
import { groupBy } from "../model/group-by.js";
import type { Terminal } from "./terminal.js";
import { timeTaken } from "./wording.js";

/** Of the URLs that are unchecked for one reason, and of a page's links to one URL, so many are shown. */
const EXAMPLES = 5;
/** One long address does not push all the reasons of its page aside. */
const WIDEST_COLUMN = 48;

const CUTS: Record<Exclude<CheckResult["stoppedBy"], "done">, string> = {
  "max-pages": "at --max-pages",
  "max-time": "at --max-time",
  signal: "by a signal",
  offline: "since the site did not give all its pages",
  disk: "since the disk is nearly full",
  "signed-out": "since it is not signed in",
};

/** What is unchecked, by its reason; and then what is broken, by the page to mend, since that is where a log is read. */
export function* findingLines(findings: readonly Finding[], terminal: Terminal, all: boolean): Generator<string> {
  const unchecked = findings.filter(({ verdict }) => verdict === "unchecked");
  for (const [reason, those] of terminal.quiet ? [] : groupBy(unchecked, ({ reason }) => reason)) {
    const urls = [...groupBy(those, ({ url }) => url ?? "")];
    const shown = all ? urls : urls.slice(0, EXAMPLES);
    yield `${terminal.styled(`Unchecked: ${reason}`, "faint")}\n`;
    for (const [url, [first, ...others]] of shown) {
      const place = [first?.page, first?.line].filter(Boolean).join(", line ");
      const more = others.length > 0 ? ` and ${counted(others.length, "other place")}` : "";
      yield `${terminal.styled(`  ${url}  (${place}${more})`)}\n`;
    }
    if (shown.length < urls.length) yield `  and ${withCommas(urls.length - shown.length)} more; --verbose lists all\n`;
    yield "\n";
  }
  const broken = findings.filter(({ verdict }) => verdict === "broken");
  for (const [page, onPage] of groupBy(broken, ({ page }) => page)) {
    const byUrl = [...groupBy(onPage, (finding) => (all || finding.url === null ? finding : finding.url)).values()];
    const hidden = new Set(byUrl.flatMap((each) => each.slice(EXAMPLES)));
    const those = onPage.filter((finding) => !hidden.has(finding));
    const digits = String(those.at(-1)?.line ?? "").length;
    const width = those.reduce((most, { address }) => Math.max(most, Math.min(address.length, WIDEST_COLUMN)), 0);
    yield `${terminal.styled(page, "strong")}\n`;
    for (const finding of those) {
      const line = finding.line === null ? "" : `line ${String(finding.line).padEnd(digits)}  `;
      yield `${terminal.styled(`  ${line}${finding.address.padEnd(width)}  ${explained(finding)}`)}\n`;
    }
    if (hidden.size > 0) yield `  and ${withCommas(hidden.size)} more to the same URLs; --verbose lists all\n`;
    yield "\n";
  }
}

export function checkSummary({ outcome, stoppedBy, pages, links, seconds }: CheckResult): string {
  const { ok, broken, unchecked, excluded, outside } = links;
  const rest = [
    [unchecked, "unchecked"],
    [excluded, "excluded"],
    [outside, "external (add --check-external to check them)"],
  ] as const;
  const parts = [[broken, "broken"] as const, [ok, "good"] as const, ...rest.filter(([count]) => count > 0)];
  const total = counted(ok + broken + unchecked + excluded + outside, "link");
  const counts = `${total} on ${counted(pages, "page")} in ${timeTaken(seconds)}: ${parts.map(([count, word]) => `${withCommas(count)} ${word}`).join(", ")}.`;
  if (stoppedBy !== "done") return `the check is incomplete. It was cut short ${CUTS[stoppedBy]}, after ${counts}`;
  return outcome === "incomplete" ? `the check is incomplete. ${counts}` : counts;
}

/** Says where it ends, unless that is what the page wrote. */
function explained({ address, url, reason }: Finding): string {
  return url === null || url.endsWith(address.replace(/^\.\//, "")) ? reason : `${reason} (${url})`;
}
