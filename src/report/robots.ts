import { parseRobots, productToken, type Robots } from "../parse/robots.js";
import { splitUrl } from "../parse/url.js";
import type { Source } from "./source.js";

/** The rules that the crawl obeys on a URL's origin. Null if no robots.txt is stored, or the settings ignore it. */
export async function obeyedRobots({ store, settings }: Source, url: string): Promise<Robots | null> {
  if (settings.ignoreRobots) return null;
  const { origin, host } = splitUrl(url);
  const { robots } = await store.frontier.storedHost(origin, host);
  return robots && parseRobots(robots, productToken(settings.userAgent));
}

/** The line of those rules that forbids the URL; null if none does. */
export async function forbiddingLine(source: Source, url: string): Promise<string | null> {
  return (await obeyedRobots(source, url))?.blockedBy(splitUrl(url).target) ?? null;
}
