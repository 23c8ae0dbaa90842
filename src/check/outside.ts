// Asks the links that leave the site. They are listed on pages of our own for a crawl to find, so that they get all
// that it has for other hosts: robots.txt, politeness, retries and the guard against private addresses.
import type { Fetcher, FetchResult } from "../model/fetcher.js";
import type { StopReason } from "../model/run.js";
import { splitUrl } from "../parse/url.js";
import { HostSeeds } from "../policy/host-seeds.js";
import { xmlText } from "../report/output/xml.js";
import { answerOf, NOT_REACHED } from "./answers.js";
import { type Crawls, ofOwnOrigin } from "./crawls.js";
import type { Exclusions } from "./exclusions.js";
import { type Answer, OWN_ORIGIN, unchecked } from "./site.js";

const LINKS_PER_PAGE = 1000;
const LIST_BYTES = 64 * 1024 * 1024;

interface Outside {
  answer(url: string): Promise<Answer>;
  stoppedBy: StopReason;
  notes: string[];
}

/**
 * `start` is the URL that is being checked, if one is. As in a crawl, its host may be private and is sent `--header`.
 */
export async function askOutside(
  urls: readonly string[],
  start: string | null,
  crawls: Crawls,
  exclusions: Exclusions,
): Promise<Outside> {
  const { settings } = crawls.parts;
  const roots = start === null ? [] : [{ url: start, via: null, priority: null, everyMs: null }];
  const fetcher = (network: Fetcher): Fetcher => ({
    async fetch(request, signal) {
      const { origin, host, target } = splitUrl(request.url);
      if (origin === OWN_ORIGIN) return listPage(urls, target);
      const seeds = new HostSeeds(host, roots);
      const headers = seeds.trusts(request.url) ? { ...request.headers, ...settings.headers } : request.headers;
      return network.fetch({ ...request, headers, allowPrivate: request.allowPrivate || seeds.named }, signal);
    },
  });
  const own = ofOwnOrigin(settings);
  const { store, summary, startedAt } = await crawls.run({
    store: null,
    seeds: Array.from({ length: Math.ceil(urls.length / LINKS_PER_PAGE) }, (_, page) => `${OWN_ORIGIN}/${page}`),
    settings: {
      ...own,
      treatAsContent: [...settings.treatAsContent, OWN_ORIGIN],
      checkExternal: true,
      maxDepth: Number.POSITIVE_INFINITY,
      maxBodyBytes: LIST_BYTES,
      dropParams: [],
      render: [],
      waitFor: null,
    },
    fetcher,
    follow: (url) => !exclusions.excludes(url),
  });
  // A host that has kept us waiting too long is a finding, and does not cut the check short.
  const stoppedBy = summary.stoppedBy === "offline" ? "done" : summary.stoppedBy;
  return {
    stoppedBy,
    notes: stoppedBy === "disk" ? summary.notes : [],
    async answer(url) {
      const record = await store.urls.url(url);
      const answer = record ? answerOf(record, startedAt) : unchecked(NOT_REACHED);
      if (answer.kind === "ok") return { kind: "ok", document: null };
      const isGivenUp = answer.kind === "unchecked" && answer.isLeft && stoppedBy === "done";
      return isGivenUp ? unchecked("its host turned us away, or stopped answering") : answer;
    },
  };
}

function listPage(urls: readonly string[], target: string): FetchResult {
  if (!/^\/\d+$/.test(target)) return { kind: "response", status: 404, headers: {}, body: null };
  const first = Number(target.slice(1)) * LINKS_PER_PAGE;
  const links = urls.slice(first, first + LINKS_PER_PAGE).map((url) => `<a href="${xmlText(url)}">link</a>`);
  const headers = { "content-type": "text/html; charset=utf-8" };
  return { kind: "response", status: 200, headers, body: Buffer.from(`<title>${target}</title>${links.join("\n")}`) };
}
