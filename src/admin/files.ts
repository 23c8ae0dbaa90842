// Keeps the stored files in line with the pages that use them. Sites rename their scripts and styles with each release,
// and without this every name that they ever had would be asked for each night.
import type { Settings } from "../model/settings.js";
import { shortHash } from "../parse/hash.js";
import { DAY } from "../parse/units.js";
import { dropParameters } from "../parse/url.js";
import { storesFiles } from "../policy/files.js";
import { ScopeRules } from "../policy/scope.js";
import type { WantedFile } from "../store/files.js";
import { batchesOf } from "../store/paging.js";
import type { Store } from "../store/store.js";
import { basisOf } from "./applied.js";
import { metaRecord } from "./meta-record.js";

const PER_STEP = 2000;

type Uses = Map<number, "file" | "download">;

/** What the files were last reviewed under: the settings, and how far the crawl had got. */
const REVIEWED = metaRecord<{ basis?: string; maxFileBytes?: number; reached?: string }>("files", {});

function allFiles(store: Store): AsyncIterable<WantedFile[]> {
  return batchesOf((afterId) => store.files.wanted(afterId, PER_STEP));
}

/** Stops asking for the files that no live page uses, and takes up again those that one does. */
export async function reviewFiles(store: Store, settings: Settings, now: number, when: "start" | "end"): Promise<void> {
  if (!storesFiles(settings) && !settings.checkAssets) return;
  if (when === "end") await store.files.dropStrayBytes();
  const { maxFileBytes } = settings;
  const basis = shortHash(basisOf("places", settings) + String(maxFileBytes));
  const { aside, history } = store;
  // A page may change what it loads and keep its version, which only the day then shows.
  const reached = [
    Math.floor(now / DAY),
    await aside.lastUrlId(),
    await history.lastVersionId(),
    await history.lastChangeId(),
  ].join();
  const before = await REVIEWED.read(store);
  if (before.basis === basis && (when === "start" || before.reached === reached)) return;

  const uses = await usesOf(store, settings);
  const hasMoreRoom = maxFileBytes > (before.maxFileBytes ?? 0);
  for await (const files of allFiles(store)) {
    const unused = files.filter(({ id, unusedAt }) => unusedAt === null && !uses.has(id));
    const used = files.flatMap(({ id, unusedAt, isPage, kind: check }) => {
      // One that has left the crawl as a page has nothing to ask for it.
      const kind = unusedAt !== null || (!isPage && check === null) ? uses.get(id) : undefined;
      return kind ? { id, kind } : [];
    });
    const tooLarge = files.filter(({ errorKind }) => hasMoreRoom && errorKind === "too-large");
    if (unused.length > 0) await store.files.setUnused(unused, now);
    if (used.length > 0) await store.files.setUsed(used, now);
    if (tooLarge.length > 0) await store.files.askAgain(tooLarge);
  }
  await REVIEWED.edit(store, () => ({ basis, maxFileBytes, reached }));
}

/**
 * Deletes the files that only forgotten pages used, given the uses from `before` those were forgotten. Any other that is
 * not in use is the history of other pages, or is from a setting that is now off.
 */
export async function forgetFiles(store: Store, settings: Settings, before: Uses, now: number): Promise<void> {
  const uses = await usesOf(store, settings);
  const dropped = new Set<number | null>();
  for await (const files of allFiles(store)) {
    for (const { id, foundOn, isFoundOnForgotten } of files)
      if (!uses.has(id) && (before.has(id) || isFoundOnForgotten || dropped.has(foundOn))) dropped.add(id);
    const left = files.filter(({ id }) => dropped.has(id));
    await store.files.drop(left);
    await store.files.setUnused(left, now);
  }
  await store.files.dropStrayBytes();
}

/** Drops old versions, and the files that fell out of use before the history that is kept. Gives the number of versions. */
export async function pruneFiles(store: Store, which: { keep: number; before: number }): Promise<number> {
  let dropped = 0;
  for await (const files of allFiles(store)) {
    const unused = files.filter(({ unusedAt }) => unusedAt !== null && (which.keep === 1 || unusedAt < which.before));
    dropped += (await store.files.drop(unused)) + (await store.files.prune(files, which));
  }
  await store.files.dropStrayBytes();
  return dropped;
}

/** Makes files due now, and gives the number of those that are not pages as well. */
export async function requeueFiles(
  store: Store,
  matches: (url: string) => boolean,
  failedOnly: boolean,
): Promise<number> {
  let requeued = 0;
  for await (const files of allFiles(store)) {
    const chosen = files.filter(
      ({ url, kind, errorKind }) =>
        (kind === "file" || kind === "download") && (!failedOnly || errorKind !== null) && matches(url),
    );
    if (chosen.length > 0) await store.files.askAgain(chosen);
    requeued += chosen.length;
  }
  return requeued;
}

/** The files that live pages load or link to, also by way of style sheets and redirects. */
export async function usesOf(store: Store, settings: Settings): Promise<Uses> {
  const scope = new ScopeRules(settings);
  const known = new Map<number, { loads: number[]; matches: boolean; isDownload: boolean }>();
  const downloadIds = new Map<string, number>();
  const uses: Uses = new Map();
  for await (const files of allFiles(store)) {
    for (const { id, url, loads, kind, isPage } of files.filter((file) => !scope.isExcluded(file.url))) {
      const matches = scope.downloads(url);
      known.set(id, { loads, matches, isDownload: kind === "download" });
      if (matches && isPage) uses.set(id, "download");
      else if (matches) downloadIds.set(url, id);
    }
  }
  if (known.size === 0) return uses;
  for await (const pages of batchesOf((afterId) => store.files.users(afterId, PER_STEP))) {
    for (const { isTool, links, loads, redirectTo } of pages) {
      const target = redirectTo === null ? undefined : downloadIds.get(dropParameters(redirectTo, settings.dropParams));
      for (const id of [...links, ...loads].concat(target ?? []))
        if (known.get(id)?.matches && !uses.has(id)) uses.set(id, "download");
      for (const id of isTool ? [] : loads) if (known.get(id)?.isDownload === false) uses.set(id, "file");
    }
  }
  // The loop goes on to the entries that it adds.
  for (const [id, use] of uses) {
    for (const next of known.get(id)?.loads ?? []) if (known.has(next) && !uses.has(next)) uses.set(next, use);
  }
  return uses;
}
