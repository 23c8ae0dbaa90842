import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { deleteIndex } from "../../store/indexes/index-file.js";
import { InlinkIndex, InlinkIndexError, type InlinkIndexState } from "../../store/indexes/inlink-index.js";
import type { Store } from "../../store/store.js";
import type { LinkGraph, LinkPosition } from "../../store/urls.js";

const PAGES_PER_SEGMENT = 2000;
/** Once catching up has added this many more segments than the build made, old links outweigh the cost of a new one. */
const SPARE_SEGMENTS = 4;

/**
 * Lends the crawl's link index. One that is damaged is made anew. Where none can be written, as in a read-only folder or
 * on a full disk, a temporary one stands in.
 */
export async function withInlinkIndex<Result>(
  store: Store,
  work: (index: InlinkIndex) => Promise<Result>,
): Promise<Result> {
  const at = async (path: string): Promise<Result> => {
    const index = new InlinkIndex(path);
    return work(index).finally(() => index.close());
  };
  const path = store.upkeep.linkIndexPath;
  for (let tries = 0; tries < 2; tries++) {
    try {
      return await at(path);
    } catch (error) {
      if (!(error instanceof InlinkIndexError)) throw error;
      if (!error.isDamaged || !isDeleted(path)) break;
    }
  }
  return at("");
}

function isDeleted(path: string): boolean {
  try {
    deleteIndex(path);
    return true;
  } catch {
    return false;
  }
}

/** Brings the index up to the crawl as it is now, in steps that outlive a kill. Gives the name of its build. */
export async function catchUp(graph: LinkGraph, index: InlinkIndex, signal?: AbortSignal): Promise<string> {
  for (; ; await setImmediate()) {
    signal?.throwIfAborted();
    const state = index.state();
    // Read after the state. Otherwise another reader could move the index past this position in between.
    const position = await graph.position();
    const changed = state && (await changedSince(graph, state, position));
    if (!state || !changed || isWornOut(state, changed)) index.step(state, emptyAt(position), null);
    else if (state.afterId !== null) await build(graph, index, state, signal);
    else if (await addChanged(graph, index, state, { ...state, ...placeOf(position) }, changed)) return state.build;
  }
}

function placeOf({ token, sheets }: LinkPosition): Pick<InlinkIndexState, "token" | "sheets"> {
  return { token, sheets: Object.fromEntries(sheets.map(({ id, askedAt }) => [id, askedAt])) };
}

function emptyAt(position: LinkPosition): InlinkIndexState {
  return { build: randomUUID(), ...placeOf(position), afterId: 0, segments: 0, built: 0, tail: [] };
}

/** Null if there is no telling: the database is another, or a backup of itself, or the index has been left too long. */
async function changedSince(
  graph: LinkGraph,
  state: InlinkIndexState,
  position: LinkPosition,
): Promise<number[] | null> {
  const sheets = position.sheets.filter(({ id, askedAt }) => state.sheets[id] !== askedAt).map(({ id }) => id);
  if (state.token === position.token) return sheets;
  const pages = state.token === null ? null : await graph.changedAfter(state.token);
  return pages && pages.concat(sheets);
}

function isWornOut({ afterId, segments, built }: InlinkIndexState, changed: readonly number[]): boolean {
  return afterId === null && segments + changed.length / PAGES_PER_SEGMENT > 2 * built + SPARE_SEGMENTS;
}

/** Goes on from wherever the build is, so two readers share it. What a crawl changes meanwhile is in the log. */
async function build(
  graph: LinkGraph,
  index: InlinkIndex,
  from: InlinkIndexState,
  signal?: AbortSignal,
): Promise<void> {
  for (let state = index.state(); state?.build === from.build && state.afterId !== null; state = index.state()) {
    signal?.throwIfAborted();
    const pages = await graph.stored(state.afterId, PAGES_PER_SEGMENT);
    const afterId = pages.length < PAGES_PER_SEGMENT ? null : (pages.at(-1)?.id ?? null);
    index.step(state, { ...state, afterId, segments: state.segments + 1, built: state.segments + 1 }, pages);
    await setImmediate();
  }
}

/** Gives false if another reader has come in between. The index takes the place of `to` only with the last page. */
async function addChanged(
  graph: LinkGraph,
  index: InlinkIndex,
  from: InlinkIndexState,
  to: InlinkIndexState,
  changed: readonly number[],
): Promise<boolean> {
  if (changed.length === 0) return true;
  // The tail comes first, since the first step replaces its segment.
  const ids = [...new Set([...from.tail, ...changed.toSorted((a, b) => a - b)])];
  for (let state = from; ids.length > 0; await setImmediate()) {
    const some = ids.splice(0, PAGES_PER_SEGMENT);
    const isFull = some.length === PAGES_PER_SEGMENT;
    const next = {
      ...(ids.length > 0 ? from : to),
      segments: state.segments + Number(isFull),
      tail: isFull ? [] : some,
    };
    if (!index.step(state, next, await graph.storedOf(some))) return false;
    state = next;
  }
  return true;
}
