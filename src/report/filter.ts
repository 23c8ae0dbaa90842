import { compileUrlPattern } from "../parse/pattern.js";
import { checkTime, type Time } from "./source.js";

export interface PageFilter {
  /** Only pages that changed at or after this time. Text is ISO 8601, or a duration that means so long ago. */
  since?: Time | undefined;
  /** Only URLs that match one of these patterns. */
  include?: string | readonly string[] | undefined;
  /** `pages()` adds these to each record; an export writes these and no others. */
  columns?: readonly string[] | undefined;
  /** A record for each version that is kept, oldest first. */
  history?: boolean | undefined;
  /** The Markdown mirror then has tools and copies too. Records are given for all pages in any case. */
  allPages?: boolean | undefined;
  /** Fields beside those of the crawl, as for `crawl`. */
  extract?: string | readonly string[] | Readonly<Record<string, string>> | undefined;
}

export function checkFilter(
  { since, include = [] }: PageFilter,
  now: number,
): { changedSince: number | undefined; matches: (url: string) => boolean } {
  const patterns = [include].flat().map(compileUrlPattern);
  return {
    changedSince: checkTime("--since", since, now),
    matches: (url) => patterns.length === 0 || patterns.some((pattern) => pattern(url)),
  };
}
