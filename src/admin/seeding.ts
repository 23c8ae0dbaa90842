import { existsSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { UsageError } from "../model/errors.js";
import type { SeedSpec } from "../model/seed.js";
import type { Settings } from "../model/settings.js";
import { shortHash } from "../parse/hash.js";
import { holdsPassword } from "../parse/passwords.js";
import { Routes } from "../parse/routes.js";
import { seedLinesOf } from "../parse/seeds/llms-seeds.js";
import type { SeedLine } from "../parse/seeds/seed-file.js";
import { parseSeedText } from "../parse/seeds/seed-row.js";
import { decodeTextFile } from "../parse/text-file.js";
import { counted } from "../parse/units.js";
import { dropParameters } from "../parse/url.js";
import { reachOf } from "../rules.js";
import { slices } from "../store/paging.js";
import type { Store } from "../store/store.js";
import { readUserFile } from "../system/user-file.js";
import { metaRecord } from "./meta-record.js";

/** Each transaction writes most of the index of URLs anew, so a long list goes in few. */
const BATCH = 20_000;
const PROBLEMS_SHOWN = 20;

/** The seed file and the config file's seeds, as read at one moment. */
export interface SeedList {
  path: string | null;
  text: string;
  configSeeds: string[];
  /** Differs whenever the list does. */
  fileHash: string;
  isEmpty: boolean;
}

interface ListState {
  /** The `fileHash` of the last list that was taken in whole, under the name that it is stored by. */
  edition: string | null;
  problems: string[];
  /** Seeds that were removed by hand and are still in the list. */
  removed: string[];
}

const STATE = metaRecord<ListState>("seed-file", { edition: null, problems: [], removed: [] });

export const WITHOUT_PASSWORD =
  process.platform === "win32"
    ? `take it out, and give --header "Authorization: Basic CODE" with the code from: node -p "Buffer.from('USER:PASSWORD').toString('base64')"`
    : `take it out, and give --header "Authorization: Basic $(printf %s 'USER:PASSWORD' | base64)"`;

/** Reads seeds as they are typed, each a URL with any `priority=` and `every=`. */
export function parseSeedLines(lines: readonly string[]): SeedSpec[] {
  return lines.map((line) => {
    const seed = parseSeedText(line);
    if ("problem" in seed) throw new UsageError(`bad seed: ${seed.problem}`);
    return seed;
  });
}

/** For seeds that are to be added. A password in one would have to be stored to work in the next run. */
export function parseNewSeeds(lines: readonly string[]): SeedSpec[] {
  const seeds = parseSeedLines(lines);
  const seed = seeds.find((_, index) => holdsPassword(lines[index] ?? ""));
  if (seed) throw new UsageError(`bad seed: ${seed.url} was given with a password; ${WITHOUT_PASSWORD}`);
  return seeds;
}

/** A crawl that several machines share may remember the seed file of another. */
export function isListElsewhere({ seedFile }: Settings, isShared: boolean): boolean {
  return isShared && seedFile !== null && !existsSync(seedFile);
}

/** Throws if the seed file cannot be read, or has only bad lines. */
export function readSeedList({ seedFile: path, configSeeds, render }: Settings): SeedList {
  const bytes = path === null ? Buffer.alloc(0) : readUserFile(path, "seeds");
  const text = decodeTextFile(bytes);
  // Which pages its routes stand for depends on what is rendered.
  const hasRoutes = render.length > 0 && [text, ...configSeeds].some((each) => /\S#!?\//.test(each));
  // An earlier release read this file without storing its names. If it may have any, another hash has it read again.
  const names = /name/i.test(text) ? ["names"] : [];
  // The same goes for options, for which an earlier release skipped the whole seed.
  const options = /priority|every/i.test(text) ? ["options"] : [];
  const list = {
    path,
    text,
    configSeeds,
    fileHash: shortHash(
      shortHash(bytes) + [...configSeeds, ...(hasRoutes ? render : []), ...names, ...options].join(" "),
    ),
  };
  let problem: string | undefined;
  for (const line of seedLinesOf(path, text)) {
    if ("url" in line) return { ...list, isEmpty: false };
    problem ??= `line ${line.line}: ${line.problem}`;
  }
  if (problem !== undefined) throw new UsageError(`${path} holds no usable seed; ${problem}`);
  return { ...list, isEmpty: configSeeds.length === 0 };
}

/** Makes the stored seeds follow the list, and gives what the user should hear of it. An unchanged list is not read. */
export async function followSeedList(
  store: Store,
  list: SeedList,
  settings: Settings,
  at: number,
  signal?: AbortSignal,
): Promise<string[]> {
  const state = await STATE.read(store);
  if (state.edition === list.fileHash) return state.problems;
  // Two workers with different versions of the list would each retire what the other had added.
  return (await store.runs.inTurn(() => takeIn(store, list, settings, at), signal)) ?? [];
}

async function takeIn(store: Store, list: SeedList, settings: Settings, at: number): Promise<string[]> {
  const state = await STATE.read(store);
  if (state.edition === list.fileHash) return state.problems;
  const how = { source: "file", fileHash: list.fileHash, reach: reachOf(settings), at } as const;
  const plainOf = (url: string): string => dropParameters(url, settings.dropParams);
  const removed = new Set(state.removed.map(plainOf));
  const unlisted = new Set(removed);
  const problems: string[] = [];
  // Counted apart, so that a column of unread values hides no line that was skipped.
  const counts = { skipped: 0, kept: 0 };
  const report = (line: number, fate: keyof typeof counts, why: string): void => {
    if (counts[fate]++ < PROBLEMS_SHOWN) problems.push(`${list.path}, line ${line} is ${fate}${why}`);
  };
  let batch: SeedSpec[] = [];
  // Should this be cut short, the old list is read again too if it comes back.
  await STATE.edit(store, (old) => ({ ...old, edition: null }));
  for (const listed of linesOf(list)) {
    if ("problem" in listed) {
      report(listed.line, "skipped", `: ${listed.problem}`);
      continue;
    }
    const line = plainSeed(listed, settings);
    if (listed.warning && !removed.has(line.url)) report(listed.line, "kept", `, with the default: ${listed.warning}`);
    if (removed.has(line.url)) {
      unlisted.delete(line.url);
    } else if (batch.push(line) === BATCH) {
      await store.seeds.add(batch, how);
      await setImmediate();
      batch = [];
    }
  }
  if (batch.length > 0) await store.seeds.add(batch, how);
  // A seed that was removed by hand meanwhile may just have been added again.
  const removedSince = (await STATE.read(store)).removed.filter((url) => !removed.has(plainOf(url)));
  if (removedSince.length > 0) await store.seeds.remove(removedSince, how.reach);
  const retired = await store.seeds.retire(list.fileHash, how.reach);
  const [skipped, kept] = [counts.skipped - PROBLEMS_SHOWN, counts.kept - PROBLEMS_SHOWN];
  if (skipped > 0) problems.push(`${list.path} has ${counted(skipped, "more bad line")}`);
  if (kept > 0) problems.push(`${list.path} has ${counted(kept, "more seed")} kept with a default`);
  await STATE.edit(store, (old) => ({ ...without(unlisted, old), edition: list.fileHash, problems }));
  const news = `${counted(retired, "seed")} retired, being no longer in ${list.path ?? "a seed file"}; the pages are kept`;
  return retired > 0 ? [...problems, news] : problems;
}

/** The problems of a list are stored as sentences that start with its path, and are told again in each run. */
export async function renameSeedFile(store: Store, old: string, path: string): Promise<void> {
  if ((await STATE.read(store)).problems.length === 0) return;
  const renamed = (problem: string): string =>
    problem.startsWith(`${old},`) || problem.startsWith(`${old} `) ? path + problem.slice(old.length) : problem;
  await STATE.edit(store, (state) => ({ ...state, problems: state.problems.map(renamed) }));
}

/** Naming a seed undoes its removal by hand. Gives how many are new. */
export async function addSeeds(
  store: Store,
  given: readonly SeedSpec[],
  settings: Settings,
  at: number,
): Promise<number> {
  const seeds = given.map((seed) => plainSeed(seed, settings));
  if (seeds.length > 0 && (await STATE.read(store)).removed.length > 0) {
    await STATE.edit(store, (old) => without(new Set(seeds.map(({ url }) => url)), old));
  }
  let added = 0;
  for (const some of slices(seeds, BATCH)) {
    const how = { source: "command", fileHash: null, reach: reachOf(settings), at } as const;
    added += await store.seeds.add(some, how);
  }
  return added;
}

/** A seed from the file stays removed for as long as its line stays in the file. */
export async function removeSeeds(store: Store, urls: readonly string[], settings: Settings): Promise<string[]> {
  const named = urls.flatMap((url) => [url, plainUrl(url, settings)]);
  const removed = (await store.seeds.remove(named, reachOf(settings))).map(({ url }) => url);
  const hasList = settings.seedFile !== null || settings.configSeeds.length > 0;
  if (!hasList) return removed;
  await STATE.edit(store, (old) => ({ ...old, removed: [...new Set([...old.removed, ...removed])] }));
  // A run that was following the list may have added them again before it could know.
  await store.seeds.remove(removed, reachOf(settings));
  return removed;
}

export function seedsIn(list: SeedList): SeedSpec[] {
  return [...linesOf(list)].filter((line) => "url" in line);
}

export function plainSeed(seed: SeedSpec, settings: Settings): SeedSpec {
  const url = plainUrl(seed.url, settings);
  return url === seed.url ? seed : { ...seed, url };
}

/** Less its dropped parameters, and its route if it is not rendered. */
function plainUrl(url: string, { dropParams, render }: Settings): string {
  return dropParameters(url.includes("#") ? new Routes(render).pageOf(url) : url, dropParams);
}

function* linesOf({ path, text, configSeeds }: SeedList): Generator<SeedLine> {
  for (const url of configSeeds) yield { url, priority: null, everyMs: null, line: 0 };
  yield* seedLinesOf(path, text);
}

function without(urls: ReadonlySet<string>, state: ListState): ListState {
  return { ...state, removed: state.removed.filter((url) => !urls.has(url)) };
}
