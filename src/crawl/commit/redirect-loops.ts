import { LIMITS } from "../../model/limits.js";
import type { Store } from "../../store/store.js";

/**
 * Finds the redirects that lead back to where they began, and gives the URLs of each loop, with the starting URL last.
 * `fresh` says where each page of the batch now leads, and overrides what is stored.
 */
export async function findLoops(
  store: Pick<Store, "frontier">,
  fresh: ReadonlyMap<string, string | null>,
): Promise<Map<string, string[]>> {
  const loops = new Map<string, string[]>();
  let walks = [...fresh].flatMap(([from, to]) => (to === null ? [] : { from, at: to, path: [to] }));
  for (let hop = 0; hop < LIMITS.redirectHops; hop++) {
    for (const { from, at, path } of walks) if (at === from) loops.set(from, path);
    walks = walks.filter(({ from }) => !loops.has(from));
    if (walks.length === 0) break;
    const stored = await store.frontier.redirects(walks.map(({ at }) => at));
    walks = walks.flatMap(({ from, at, path }, index) => {
      const next = fresh.has(at) ? fresh.get(at) : stored[index];
      return next && !path.includes(next) ? { from, at: next, path: [...path, next] } : [];
    });
  }
  return loops;
}
