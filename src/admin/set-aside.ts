import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { LIMITS } from "../model/limits.js";
import type { Settings } from "../model/settings.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { dropParameters } from "../parse/url.js";
import type { KnownRow, Variant } from "../store/aside.js";
import type { Store } from "../store/store.js";
import { metaRecord } from "./meta-record.js";

const URLS_PER_STEP = 2000;
const LINKERS_PER_STEP = 200;

/** How far the known URLs follow the settings that `basis` stands for. */
interface Pass {
  basis: string | null;
  /** The last URL that has been looked at; null once none is left that could be concerned. */
  afterId: number | null;
  /** The last page whose links have been pointed past the variants; null if no link leads to one. */
  relinkedId: number | null;
}

const basisOf = ({ exclude, dropParams }: Pick<Settings, "exclude" | "dropParams">): string =>
  JSON.stringify([exclude, dropParams]);

const PASS = metaRecord<Pass>("aside", {
  basis: basisOf({ exclude: [], dropParams: [] }),
  afterId: null,
  relinkedId: null,
});

/** Has the next `followAside` look at every URL, whatever the settings are by then. */
export async function doubtAside(store: Store): Promise<void> {
  await PASS.edit(store, (pass) => ({ ...pass, basis: null }));
}

/**
 * Has URLs with a dropped parameter give way, and takes back those that the settings no longer keep aside. A stop loses
 * no ground, and each URL is looked at once for the same settings. While a parameter is dropped, that includes the URLs
 * found since the last call, which a worker that had yet to read the setting may have stored.
 */
export async function followAside(
  store: Store,
  settings: Settings,
  now: number,
  mustStop: () => Promise<boolean>,
): Promise<void> {
  const basis = basisOf(settings);
  const plainOf = (url: string): string => dropParameters(url, settings.dropParams);
  const drops = settings.dropParams.length > 0;
  let pass = await PASS.read(store);
  /**
   * Stores the progress. Gives false if another process has moved the pass on meanwhile, and carries on from where that
   * is.
   */
  const note = async (gain: Partial<Pass>): Promise<boolean> => {
    const next = { ...pass, ...gain };
    pass = await PASS.edit(store, (stored) => (isDeepStrictEqual(stored, pass) ? next : stored));
    return pass === next;
  };
  const goesOn = async (): Promise<boolean> => {
    await setImmediate();
    return pass.basis === basis && !(await mustStop());
  };
  while (pass.basis !== basis && !(await mustStop())) await note({ basis, afterId: 0 });

  const endId = pass.afterId === null ? 0 : await store.aside.lastUrlId();
  const excludes = settings.exclude.map(compileUrlPattern);
  const isReleased = ({ url, role }: KnownRow): boolean =>
    role === "variant" ? plainOf(url) === url : role !== "page" && !excludes.some((matches) => matches(url));
  while (pass.afterId !== null && pass.afterId < endId && (await goesOn())) {
    const lastId = Math.min(endId, pass.afterId + URLS_PER_STEP);
    const urls = await store.aside.urls(pass.afterId, lastId, drops ? "queries" : "aside");
    const released = urls.filter(isReleased);
    if (released.length > 0) await store.aside.restore(released);
    const pages = urls.filter((row) => row.role === "page" || (row.role === "forgotten" && isReleased(row)));
    const variants = await variantsAmong(store, pages, plainOf);
    if (variants.length > 0) {
      if (!(await note({ relinkedId: 0 }))) continue;
      await store.aside.merge(variants, now);
    }
    await note({ afterId: lastId === endId && !drops ? null : lastId });
  }
  while (pass.relinkedId !== null && (await goesOn())) {
    await note({ relinkedId: await store.aside.relink(pass.relinkedId, LINKERS_PER_STEP, plainOf) });
  }
}

/** A site that redirects the plain URL to one with the parameter insists on it, and that one stays the page. */
async function variantsAmong(store: Store, pages: KnownRow[], plainOf: (url: string) => string): Promise<Variant[]> {
  const variants = pages
    .map(({ id, url }) => ({ id, url, plain: plainOf(url) }))
    .filter(({ url, plain }) => url !== plain);
  const insisted = new Set<string>();
  let steps = [...new Set(variants.map(({ plain }) => plain))];
  for (let hop = 0; hop < LIMITS.redirectHops && steps.length > 0; hop++) {
    const targets = await store.frontier.redirects(steps);
    steps = steps.flatMap((from, index) => {
      const to = targets[index];
      return to && plainOf(to) === plainOf(from) && !insisted.has(to) ? to : [];
    });
    for (const url of steps) insisted.add(url);
  }
  return variants.filter(({ url }) => !insisted.has(url));
}
