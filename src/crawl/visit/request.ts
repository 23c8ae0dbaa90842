import type { FetchRequest } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import type { Validators } from "../../model/page.js";
import { isSuccess, pageBodyLimit, PDF, refusalBodyLimit } from "../../policy/outcome.js";
import { awaitsReading } from "../../policy/unread.js";
import { isReusable } from "../../policy/visit.js";
import type { Rules } from "../../rules.js";
import type { FetchItem } from "../fetch-item.js";
import type { DownloadRequest } from "./downloader.js";

/** What to ask for, by the item's role: whether the site may answer 304, and how much of a body is wanted. */
export function requestFor(item: FetchItem, { settings, extractions }: Rules, identity: string): DownloadRequest {
  const { claim, origin, url, hostSeeds, turn } = item;
  const request = (bodyLimit: FetchRequest["bodyLimit"], validators?: Validators | null): DownloadRequest => ({
    origin,
    url,
    hostSeeds,
    turn,
    bodyLimit,
    validators,
  });
  switch (claim.role) {
    case "robots":
      return {
        ...request((status) => (isSuccess(status) ? LIMITS.robotsBytes + 1 : refusalBodyLimit(status))),
        truncate: true,
      };
    case "check":
      return request(refusalBodyLimit);
    case "sitemap":
      return request((status) => (isSuccess(status) ? LIMITS.sitemapBytes : 0), claim);
    case "page": {
      const { renders, capture, formerName } = extractions.for(url);
      // What scripts make of a page may change while its HTML does not.
      const { previous } = claim;
      // A PDF in a database of format 1 was read without CMaps, and a 304 would leave it so.
      const mayLackText = settings.pdf && previous?.contentType === PDF && previous.extraction === formerName;
      const isKnown =
        !mayLackText && isReusable(previous, capture) && !awaitsReading(url, previous, settings.maxBodyBytes);
      const validators = !renders && isKnown && (previous.identity ?? "") === identity ? previous : null;
      return request((status, headers) => pageBodyLimit(claim, status, headers, settings), validators);
    }
  }
}
