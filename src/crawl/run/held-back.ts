import type { Settings } from "../../model/settings.js";
import { domainOf } from "../../parse/domain.js";
import { counted } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import type { Store } from "../../store/store.js";
import type { UrlRecord } from "../../store/urls.js";

export const IGNORE_ROBOTS = "; on a site of your own, --ignore-robots lifts that";

/** A crawl of no more pages than this is tiny, and one of no more than that is small. */
const TINY = 5;
const SMALL = 200;
const MOST_SKIPS = 1000;

/**
 * Says what has kept a crawl small, and which flag lifts it. A large crawl hears only of the URLs past `lastUrlId`, which
 * this run has found. `hasToldOfRobots` is true if the run has skipped URLs for robots.txt, and so has a note on that.
 */
export async function heldBackNotes(
  store: Store,
  settings: Settings,
  { lastUrlId, hasToldOfRobots }: { lastUrlId: number; hasToldOfRobots: boolean },
): Promise<string[]> {
  const counts = await store.pages.counts();
  // With no page, the seed is a list and stands for one.
  const crawled = Math.max(counts.crawled, 1);
  const isSmall = crawled <= SMALL && counts.queued === 0;
  const nofollow = await store.urls.heldByNofollow(isSmall ? 0 : lastUrlId);
  const skipped =
    isSmall && (settings.maxDepth > 0 || counts.crawled === 0) ? await store.urls.list("skipped", 0, MOST_SKIPS) : [];
  const [forbidden = [], excluded = [], outside = [], hidden = [], refused = []] = [
    "robots",
    "excluded",
    "out-of-scope",
    "private-address",
    "refused",
  ].map((reason) => skipped.filter(({ skip }) => skip === reason));
  return [
    nofollow &&
      `${counted(nofollow.urls, "URL")} not visited, since only pages that say nofollow link to them, such as ${nofollow.foundOn}; --ignore-nofollow follows such links`,
    forbidden.length > 0 &&
      !hasToldOfRobots &&
      `robots.txt forbids ${counted(forbidden.length, "URL")}${IGNORE_ROBOTS}`,
    hidden.length >= crawled && `${hidden[0]?.url} has a private address; give it as a seed, or --allow-private`,
    scopeNote(outside, crawled, settings),
    crawled <= TINY &&
      refused.length >= crawled &&
      `${counted(refused.length, "URL")} refused by the program's follow function, such as ${refused[0]?.url}`,
    crawled <= TINY &&
      excluded.length >= crawled &&
      settings.include.length > 0 &&
      `${counted(excluded.length, "URL")} left out by --include or --exclude, such as ${excluded[0]?.url}`,
  ].filter((note) => typeof note === "string");
}

/** Nearly every site links to others, so scope is named only where it keeps out more than the crawl has. */
function scopeNote(outside: readonly UrlRecord[], crawled: number, { scope }: Settings): string | null {
  const near = outside.filter((record) => sharesWithFinder(record, domainOf));
  const [example] = near.length >= crawled ? near : crawled <= TINY && outside.length >= crawled ? outside : [];
  if (!example) return null;
  let wider = near.includes(example) && scope !== "domain" ? "domain" : "any";
  if (sharesWithFinder(example, (host) => host)) wider = scope === "prefix" ? "host" : "any";
  return `${counted(outside.length, "URL")} out of scope, such as ${example.url}; give that as a seed, or --scope ${wider}`;
}

function sharesWithFinder({ url, foundOnUrl }: UrlRecord, partOf: (host: string) => string): boolean {
  return foundOnUrl !== null && partOf(splitUrl(url).host) === partOf(splitUrl(foundOnUrl).host);
}
