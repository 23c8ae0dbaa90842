import type { Settings } from "../../model/settings.js";
import { domainOf } from "../../parse/domain.js";
import { counted } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import type { Store } from "../../store/store.js";
import type { UrlRecord } from "../../store/urls.js";

/** A crawl of no more pages than this is tiny, and one of no more than that is small. */
const TINY = 5;
const SMALL = 200;
const MOST_SKIPS = 1000;

/**
 * Says what has kept a crawl small, and which flag lifts it. Nearly every site links to others, so scope is named only
 * where it keeps out more than the crawl has. `lastUrlId` is that of the last URL that was known before the run.
 */
export async function heldBackNotes(store: Store, settings: Settings, lastUrlId: number): Promise<string[]> {
  const { crawled, queued } = await store.pages.counts();
  const isTiny = crawled <= TINY && queued === 0;
  const nofollow = await store.urls.heldByNofollow(isTiny ? 0 : lastUrlId);
  const notes = nofollow
    ? [
        `${counted(nofollow.urls, "URL")} not visited, since only pages that say nofollow link to them, such as ${nofollow.foundOn}; --ignore-nofollow follows such links`,
      ]
    : [];
  if (crawled > SMALL || queued > 0 || settings.maxDepth === 0) return notes;

  const skipped = await store.urls.list("skipped", lastUrlId, MOST_SKIPS);
  const outside = skipped.filter(({ skip }) => skip === "out-of-scope");
  const near = outside.filter((record) => sharesWithFinder(record, domainOf));
  const [example] = near.length >= crawled ? near : isTiny && outside.length >= crawled ? outside : [];
  if (example && !settings.checkExternal) {
    const isOnHost = settings.scope === "prefix" && sharesWithFinder(example, (host) => host);
    const wider = isOnHost
      ? "host"
      : near.includes(example) && settings.scope !== "domain" && isOtherHost(example)
        ? "domain"
        : "any";
    notes.push(
      `${counted(outside.length, "URL")} out of scope, such as ${example.url}; give that as a seed, or --scope ${wider}`,
    );
  }
  const excluded = skipped.filter(({ skip }) => skip === "excluded");
  if (isTiny && excluded.length >= crawled && settings.include.length > 0)
    notes.push(`${counted(excluded.length, "URL")} left out by --include or --exclude, such as ${excluded[0]?.url}`);
  const forbidden = isTiny
    ? (await store.urls.list("skipped", 0, MOST_SKIPS)).filter(({ skip }) => skip === "robots")
    : [];
  if (forbidden.length > 0 && forbidden.every(({ id }) => id <= lastUrlId))
    notes.push(
      `robots.txt forbids ${counted(forbidden.length, "URL")}; on a site of your own, --ignore-robots lifts that`,
    );
  return notes;
}

function sharesWithFinder({ url, foundOnUrl }: UrlRecord, partOf: (host: string) => string): boolean {
  return foundOnUrl !== null && partOf(splitUrl(url).host) === partOf(splitUrl(foundOnUrl).host);
}

function isOtherHost(record: UrlRecord): boolean {
  return !sharesWithFinder(record, (host) => host);
}
