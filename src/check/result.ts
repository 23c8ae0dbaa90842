import type { StopReason } from "../model/run.js";

/** One address on one page that is broken, or of which nothing could be learned. */
export interface Finding {
  verdict: "broken" | "unchecked";
  /** The page, style sheet or sitemap to mend: its URL or, in a folder, its file. */
  page: string;
  /** Null in a sitemap, in a header, and in a page that was rendered. */
  line: number | null;
  /** As the page wrote it. */
  address: string;
  kind: "link" | "asset" | "anchor" | "malformed";
  /** Where it ends, after any redirects. In a folder with no base URL it is a path. Null if it is malformed. */
  url: string | null;
  status: number | null;
  reason: string;
}

export const FINDING_COLUMNS = [
  "verdict",
  "page",
  "line",
  "address",
  "kind",
  "url",
  "status",
  "reason",
] as const satisfies readonly (keyof Finding)[];

/** Each address counts as often as it is written. */
export interface LinkCounts {
  ok: number;
  broken: number;
  unchecked: number;
  /** Silenced by `exclude`, `include` or `ignoreAnchor`. */
  excluded: number;
  /** They leave the site, and `checkExternal` is off. */
  outside: number;
}

export interface CheckResult {
  /** `empty` if it saw no page; else `broken` if something is; else `incomplete` if it was cut short, or kept from all pages but one. */
  outcome: "clean" | "broken" | "incomplete" | "empty";
  /** Why it was cut short, or `done`. `offline` is for a site that stopped answering or turned us away. */
  stoppedBy: StopReason;
  /** The HTML pages that were read. */
  pages: number;
  links: LinkCounts;
  /** By page, and then by line. */
  findings: Finding[];
  seconds: number;
  /** What a person should know about this check, a sentence each. */
  notes: string[];
}
