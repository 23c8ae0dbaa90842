import { UsageError } from "../model/errors.js";
import { isJsonPath, pathProblem } from "../parse/fields/json-path.js";
import { selectorProblem } from "../parse/html/selectors.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { checkTime, type Time } from "./time.js";

export interface PageFilter {
  /** Only pages that changed at or after this time. Text is ISO 8601, or a duration that means so long ago. */
  since?: Time | undefined;
  /** Only URLs that match one of these patterns. */
  include?: string | readonly string[] | undefined;
  /** No URLs that match one of these patterns. */
  exclude?: string | readonly string[] | undefined;
  /** A record for each match of this CSS selector, `json:PATH` or `jsonld:PATH`, with the fields taken within it. */
  each?: string | undefined;
  /** `pages()` adds these to each record; an export writes these and no others. */
  columns?: readonly string[] | undefined;
  /** A record for each version that is kept, oldest first. */
  history?: boolean | undefined;
  /** A Markdown mirror or a `site` then has tools and copies too. Records are given for all pages in any case. */
  allPages?: boolean | undefined;
  /** Fields beside those of the crawl, as for `crawl`. */
  extract?: string | readonly string[] | Readonly<Record<string, string>> | undefined;
}

export function checkFilter(
  { since, include = [], exclude = [], each }: PageFilter,
  now: number,
): { changedSince: number | undefined; matches: (url: string) => boolean } {
  const patterns = [include].flat().map(compileUrlPattern);
  const unwanted = [exclude].flat().map(compileUrlPattern);
  if (each !== undefined) checkEach(each);
  return {
    changedSince: checkTime("--since", since, now),
    matches: (url) =>
      (patterns.length === 0 || patterns.some((pattern) => pattern(url))) && !unwanted.some((pattern) => pattern(url)),
  };
}

function checkEach(each: unknown): void {
  if (typeof each !== "string" || each.trim() === "")
    throw new UsageError("--each needs a selector, as in --each .item");
  const problem = isJsonPath(each.trim()) ? pathProblem(each.trim()) : selectorProblem(each);
  if (problem !== null) throw new UsageError(`--each "${each}" ${problem}`);
}
