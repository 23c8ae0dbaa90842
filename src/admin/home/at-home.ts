import { isDeepStrictEqual } from "node:util";
import { formatMemory, parseMemory } from "../../config/memory.js";
import * as z from "../../config/zod.js";
import { StoreError } from "../../model/errors.js";
import type { Location, MetaStore, Store } from "../../store/store.js";
import { APPLIED } from "../applied.js";
import { renameSeedFile } from "../seeding.js";
import { SETTINGS_KEY } from "../stored-settings.js";
import { realPath } from "./any-path.js";
import type { Home } from "./moves.js";
import { NOTICES } from "./notices.js";
import { type Relocated, relocate } from "./relocate.js";

/** Enough seeds to know their file again. */
const SEEDS_COMPARED = 1000;
const WITH_HOME = z.object({ home: z.array(z.string()) });
/**
 * Opens a store whose remembered paths follow the database's folder.
 *
 * They are stored in full, beside the `home` where the database was at the time. So the settings say both where each
 * file was and how it lay to the database, also in a backup. All who read them get the paths for where the database is
 * now, and those are stored with the next change of the settings, so reading writes nothing.
 */
export async function openAtHome(location: Location, create: boolean): Promise<Store> {
  const store = await location.open(create);
  // A server has no folder. What it stores leaves out the home of a file that it was copied from.
  if (location.path === null) return store;
  return { ...store, meta: new HomeMeta(store, homeAt(location.path)) };
}

/**
 * Gives a backup or copy of `source` the paths that `source` uses. They differ from the stored ones after a move that
 * nothing has been stored since, and the copy could not work them out from where it lies.
 */
export async function handOverPaths({ meta }: Store, copy: Location): Promise<void> {
  if (!(meta instanceof HomeMeta) || !(await meta.hasMoved())) return;
  const store = await copy.open(false);
  await new HomeMeta(store, meta.now).update(SETTINGS_KEY, (text) => text ?? "{}").finally(() => store.close());
}

/** The same for a store that was filled from the file at `path`, which need not open. */
export async function takeOverPaths(store: Store, path: string): Promise<void> {
  const meta = new HomeMeta(store, homeAt(path));
  if (await meta.hasMoved()) await meta.update(SETTINGS_KEY, (text) => text ?? "{}");
}

function homeAt(path: string): Home {
  return [...new Set([realPath(path), path])];
}

class HomeMeta implements MetaStore {
  /** Kept, so that the same stored text gives the same settings while the files around it change. */
  #latest: (Relocated & { stored: string; home: Home }) | null = null;
  #seeds = new Set<string>();

  constructor(
    private readonly store: Store,
    readonly now: Home,
  ) {}

  async get(key: string): Promise<string | null> {
    if (key !== SETTINGS_KEY) return this.store.meta.get(key);
    const found = await this.#read();
    return found && formatMemory(found.memory);
  }

  async update(key: string, change: (value: string | null) => string): Promise<void> {
    if (key !== SETTINGS_KEY) return this.store.meta.update(key, change);
    const found = await this.#read();
    // First, since once the new home is stored nothing shows that there was a move.
    if (found) await carryOver(this.store, found);
    await this.store.meta.update(key, (stored) => {
      const latest = stored === null ? null : this.#relocated(stored);
      const changed = JSON.parse(change(latest && formatMemory(latest.memory))) as object;
      return JSON.stringify({ ...changed, home: latest?.home ?? this.now });
    });
  }

  async hasMoved(): Promise<boolean> {
    // A crawl whose settings are damaged is still worth a backup.
    const found = await this.#read().catch((error: unknown) => {
      if (error instanceof StoreError) return null;
      throw error;
    });
    return found !== null && found.paths.size > 0;
  }

  async #read(): Promise<Relocated | null> {
    const stored = await this.store.meta.get(SETTINGS_KEY);
    if (stored === null) return null;
    if (stored !== this.#latest?.stored && parseMemory(stored).flags.seeds && !this.#isHome(homeIn(stored))) {
      const seeds = await this.store.seeds.list(0, SEEDS_COMPARED);
      this.#seeds = new Set(seeds.filter(({ source }) => source === "file").map(({ url }) => url));
    }
    return this.#relocated(stored);
  }

  #relocated(stored: string): Relocated & { home: Home } {
    if (this.#latest?.stored === stored) return this.#latest;
    const { now } = this;
    const [memory, before] = [parseMemory(stored), homeIn(stored)];
    const found = this.#isHome(before)
      ? { memory, paths: new Map(), news: null }
      : relocate(memory, { before, now }, this.#seeds);
    // Another name for the same file must not replace the one by which its folder is found.
    const isAlias = before !== null && before[0] === now[0] && found.paths.size === 0 && now.length < before.length;
    this.#latest = { ...found, stored, home: isAlias ? before : now };
    return this.#latest;
  }

  #isHome(home: Home | null): boolean {
    return isDeepStrictEqual(home, this.now);
  }
}

function homeIn(stored: string): Home | null {
  return WITH_HOME.safeParse(JSON.parse(stored)).data?.home ?? null;
}

/** Brings the other records that hold a path up to date, so that a move starts no sweep and no message names the old folder. */
async function carryOver(store: Store, { paths, news }: Relocated): Promise<void> {
  if (news !== null) await NOTICES.edit(store, (notices) => ({ ...notices, move: news }));
  for (const [old, path] of paths) {
    if (old === path) continue;
    await APPLIED.edit(store, ({ places, ...rest }) => ({
      ...rest,
      places: places?.replace(JSON.stringify(old), () => JSON.stringify(path)),
    }));
    await renameSeedFile(store, old, path);
  }
}
