import {
  checkReport,
  type Crawler,
  type ReportName,
  type ReportRows,
  type SearchHit,
  UsageError,
  wordDiff,
} from "../index.js";
import type { Jobs } from "./jobs.js";

/** So many rows make one page of a list. */
const PAGE_ROWS = 50;
const MOST_PROBLEMS = 200;
const MOST_LINKS = 200;
const MOST_TEXT = 200_000;

export type Query = Readonly<Record<string, string | undefined>>;

export interface Rows<Row> {
  rows: Row[];
  /** There are others after these. */
  more: boolean;
}

const NO_ROWS: Rows<never> = { rows: [], more: false };

async function first<Row>(
  limit: number,
  all: AsyncIterable<Row> | Row[],
  show?: (rows: Rows<Row>) => void,
): Promise<Rows<Row>> {
  const rows: Row[] = [];
  for await (const row of all) {
    if (rows.length === limit) return { rows, more: true };
    rows.push(row);
    show?.({ rows, more: false });
  }
  return { rows, more: false };
}

function count(text: string | undefined): number | undefined {
  if (!text) return undefined;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new UsageError(`"${text}" is not a whole number.`);
}

function hostOf(origin = ""): URL {
  if (!URL.canParse(origin)) throw new UsageError(`"${origin}" is not the origin of a site.`);
  return new URL(origin);
}

/** What the page can ask for with GET. */
export function readsOf(crawler: Crawler, jobs: Jobs) {
  const limit = PAGE_ROWS + 1;
  return {
    activity: async () => ({ name: crawler.name, ...(await crawler.activity()) }),

    survey: () => jobs.get("survey", () => crawler.survey(), null),

    sections: ({ prefix = "" }: Query) => jobs.get(`sections ${prefix}`, () => crawler.sections(prefix), null),

    hosts({ part, troubled, offset }: Query) {
      const options = { part, troubled: Boolean(troubled), offset: count(offset), limit };
      const list = async () => first(PAGE_ROWS, await crawler.hosts(options));
      return jobs.get(`hosts ${JSON.stringify(options)}`, list, null);
    },

    changes: ({ kind, part, since, baseline, before }: Query) =>
      first(
        PAGE_ROWS,
        crawler.changes({
          kind: kind || undefined,
          since: since || undefined,
          urlPart: part,
          baseline: Boolean(baseline),
          before: count(before),
          limit,
          columns: ["title", "redirectTo"],
        }),
      ),

    async diff({ id }: Query) {
      const [change] = (await first(1, crawler.changes({ before: (count(id) ?? 0) + 1, limit: 1, diff: true }))).rows;
      if (!change) throw new UsageError(`there is no change ${id}.`);
      const { diff, fieldsBefore = null, fieldsAfter = null } = change;
      return { hunks: typeof diff === "string" ? wordDiff(diff) : null, fieldsBefore, fieldsAfter };
    },

    urls: async ({ stage, part, after }: Query) =>
      first(PAGE_ROWS, await crawler.urls({ stage: stage || undefined, part, after: count(after), limit })),

    search: ({ words = "" }: Query) =>
      jobs.get<{ hits: SearchHit[]; indexed: number }>(
        `search ${words}`,
        async (show, signal) => {
          const onProgress = (indexed: number): void => {
            signal.throwIfAborted();
            show({ hits: [], indexed });
          };
          return { hits: await crawler.search(words, { limit: PAGE_ROWS, onProgress }), indexed: 1 };
        },
        { hits: [], indexed: 0 },
      ),

    async page({ url = "", at }: Query) {
      const why = await crawler.why(url);
      const page = await crawler.show(url, { at: at || undefined, columns: ["links"] }).catch((error: unknown) => {
        if (at || !(error instanceof UsageError)) throw error;
        return null;
      });
      const isCut = (page?.text?.length ?? 0) > MOST_TEXT;
      return {
        why,
        page: page && {
          ...page,
          text: page.text?.slice(0, MOST_TEXT) ?? null,
          isCut,
          links: await first(MOST_LINKS, page.links ?? []),
        },
      };
    },

    linksTo: ({ url = "" }: Query) =>
      jobs.get<Rows<string>>(
        `links ${url}`,
        (show, signal) => first(MOST_LINKS, crawler.linksTo(url, { signal }), show),
        NO_ROWS,
      ),

    problems({ report = "" }: Query) {
      const name = checkReport(report);
      return jobs.get<Rows<ReportRows[ReportName]>>(
        `report ${name}`,
        async (show) => {
          if (name === "slow") return first(MOST_PROBLEMS, crawler.report(name, { limit: MOST_PROBLEMS + 1 }), show);
          if (name !== "broken") return first(MOST_PROBLEMS, crawler.report(name), show);
          show(await first(MOST_PROBLEMS, crawler.report(name, { quick: true })));
          return first(MOST_PROBLEMS, crawler.report(name));
        },
        NO_ROWS,
      );
    },
  };
}

/** And what it can do with POST. */
export function actionsOf(crawler: Crawler) {
  return {
    async priority({ origin, priority = "" }: Query) {
      await crawler.config.set("priority", `${hostOf(origin).hostname}=${priority}`);
      return {};
    },

    requeue: async ({ origin }: Query) => ({
      requeued: await crawler.requeue({ pattern: origin ? `${hostOf(origin).origin}/` : undefined, failed: true }),
    }),
  };
}

export type Reads = ReturnType<typeof readsOf>;
export type Actions = ReturnType<typeof actionsOf>;
