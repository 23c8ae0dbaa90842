import type { TestOptions } from "./crawl.js";
import { article, crawledSite } from "./history.js";

export const SAYINGS = [
  "Oil your blocks",
  "Whip every rope end",
  "Air the sails",
  "Check anodes in spring",
  "Mind fog",
];
export const PROSE =
  "<p>The yard has built and mended wooden boats on this quay for three generations, in oak and larch.</p>";

/** A first crawl and then so many nights of a site whose pages each have a part that differs by the night. */
export async function rotatingSite(
  parts: Record<string, (night: number) => string>,
  { nights = 4, ...options }: TestOptions & { nights?: number } = {},
) {
  const routesAt = (night: number) =>
    Object.fromEntries(
      Object.entries(parts).map(([path, part]) => [path, article(path, `</p>${PROSE}${part(night)}`)]),
    );
  const crawl = await crawledSite(Object.keys(parts), routesAt(0), options);
  let night = 0;
  const nextNight = () => {
    crawl.site.serve(routesAt(++night));
    return crawl.nextDay();
  };
  for (let left = nights; left > 0; left--) await nextNight();
  return { ...crawl, nextNight };
}
