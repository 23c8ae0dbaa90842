import { resolve } from "node:path";
import { handOverPaths } from "../admin/home/at-home.js";
import { StoreError } from "../model/errors.js";
import { counted } from "../parse/units.js";
import { verify } from "../report/status/verify.js";
import { type Copied, copyCrawl, type CopyOptions } from "../store/copy.js";
import { dropDamage, findDamage } from "../store/damage.js";
import { locate } from "../store/open.js";
import type { Parts } from "./parts.js";
import type { Recovered, RecoverOptions, RescueOptions, Restored } from "./rescue.js";

export interface UpkeepApi {
  /** What is wrong with the database, a line each. */
  verify(): Promise<string[]>;
  /** Drops the stored responses and files that are damaged, so that the next crawl fetches them. Gives their URLs. */
  repair(): Promise<string[]>;
  /** Writes the crawl to a new SQLite file, wherever it is kept. If some pages are damaged, it then throws. */
  backup(path: string): Promise<void>;
  /** Copies the whole crawl to a file or a `postgres://` URL that holds none. All of it arrives, or nothing. */
  copy(to: string, options?: CopyOptions): Promise<Copied>;
}

/** Puts a backup in the place of a crawl, whose file is kept aside. Throws LockedError while the crawl is running. */
export async function restore(backup: string, options: RescueOptions = {}): Promise<Restored> {
  return (await import("./rescue.js")).restore(backup, options);
}

/** Copies all that can be read from a damaged crawl to a new file, in which the rest is due. The crawl is only read. */
export async function recover(to: string, options: RecoverOptions = {}): Promise<Recovered> {
  return (await import("./rescue.js")).recover(to, options);
}

export function upkeepApi(parts: Parts): UpkeepApi {
  return {
    verify: async () => verify(await parts.store()),

    async repair() {
      const store = await parts.store();
      // To write to a file whose structures are damaged could make it worse.
      const [problem] = await store.upkeep.check();
      if (problem !== undefined)
        throw new StoreError(`${store.name} cannot be repaired in place (${problem}). Run: crawlite recover --to FILE`);
      const { pages, files } = await dropDamage(store);
      return [...new Set([...pages, ...files.map(({ url }) => url)])];
    },

    async backup(path) {
      const store = await parts.store();
      const file = resolve(parts.cwd, path);
      await store.upkeep.backup(file);
      await handOverPaths(store, locate(file, parts.cwd));
      // Damage has to be reported, or the user might delete an older backup in which those pages are whole.
      const { pages, files } = await findDamage(store);
      const urls = [...pages, ...files.map(({ url }) => url)];
      if (urls.length === 0) return;
      throw new StoreError(
        `${store.name} has damaged copies of ${counted(urls.length, "URL")}, such as ${urls[0]}. ` +
          `The backup was written, and has the same damage. Run: crawlite verify --repair`,
      );
    },

    async copy(to, options = {}) {
      const target = locate(to ?? "", parts.cwd, "--to");
      const store = await parts.store();
      const copied = await copyCrawl(store, target, options);
      await handOverPaths(store, target);
      return copied;
    },
  };
}
