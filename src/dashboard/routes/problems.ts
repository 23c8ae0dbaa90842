import { checkReport, type Crawler, type ReportName, type ReportRows } from "../../index.js";
import type { Jobs } from "../jobs.js";
import { first, NO_ROWS, type Query, type Rows } from "./query.js";

const MOST_PROBLEMS = 200;

export function problemReads(crawler: Crawler, jobs: Jobs) {
  return {
    problems(query: Query) {
      const name = checkReport(query.report ?? "");
      return jobs.get<Rows<ReportRows[ReportName]>>(
        ["problems", query],
        async (show, signal) => {
          const options = { signal, reason: query.reason, limit: name === "slow" ? MOST_PROBLEMS + 1 : undefined };
          if (name !== "broken") return first(MOST_PROBLEMS, crawler.report(name, options), show);
          show(await first(MOST_PROBLEMS, crawler.report(name, { ...options, quick: true })));
          return first(MOST_PROBLEMS, crawler.report(name, options));
        },
        NO_ROWS,
      );
    },
  };
}
