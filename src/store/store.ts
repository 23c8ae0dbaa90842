import type { AsideStore } from "./aside.js";
import type { CopyStore } from "./copies.js";
import type { DamageStore } from "./damage.js";
import type { FileStore } from "./files.js";
import type { FrontierStore } from "./frontier.js";
import type { HistoryStore } from "./history.js";
import type { OutageStore } from "./outages.js";
import type { PageStore } from "./pages.js";
import type { RunStore } from "./runs.js";
import type { SeedStore } from "./seeds.js";
import type { StatsStore } from "./stats.js";
import type { SweepStore } from "./sweep.js";
import type { Transfer } from "./transfer.js";
import type { UrlStore } from "./urls.js";

/**
 * A crawl's whole database behind one interface, since a commit spans seeds, queue and pages. Each call is one
 * transaction, unless its comment says otherwise. Scope, priorities, due times and instants are passed in. A store
 * decides only what depends on rows that must not change before it writes, such as the order of the queue and which
 * skips a new link lifts.
 */
export interface Store {
  /** Where the crawl is kept, fit to print. */
  readonly name: string;
  readonly meta: MetaStore;
  readonly seeds: SeedStore;
  readonly runs: RunStore;
  readonly frontier: FrontierStore;
  readonly sweep: SweepStore;
  readonly aside: AsideStore;
  readonly pages: PageStore;
  readonly history: HistoryStore;
  readonly urls: UrlStore;
  readonly files: FileStore;
  readonly copies: CopyStore;
  readonly outages: OutageStore;
  readonly stats: StatsStore;
  readonly damage: DamageStore;
  readonly upkeep: Upkeep;
  readonly transfer: Transfer;
  close(): Promise<void>;
}

/** Where a crawl is kept, or would be. */
export interface Location {
  /** Fit to print. */
  readonly name: string;
  /** Other machines may work on it, which have other files. */
  readonly isShared: boolean;
  /** The absolute path of its file, or null on a server. */
  readonly path: string | null;
  exists(): Promise<boolean>;
  open(create: boolean): Promise<Store>;
}

/** Small named texts, such as the remembered settings. */
export interface MetaStore {
  get(key: string): Promise<string | null>;
  /** Replaces a value by what `change` makes of it, with no other writer in between. */
  update(key: string, change: (value: string | null) => string): Promise<void>;
}

export interface Upkeep {
  /** Where this machine keeps the crawl's search index, which can be deleted at any time. */
  readonly indexPath: string;
  /** The same for what it knows of the files of Markdown mirrors. */
  readonly mirrorIndexPath: string;
  /** The same for the pages that link to each URL. */
  readonly linkIndexPath: string;
  /** The room that the crawl takes, without the indexes above. */
  bytes(): Promise<number>;
  /** Null where the store cannot tell. */
  freeBytes(): Promise<number | null>;
  /** What is wrong with the store's own structures, a line each. */
  check(): Promise<string[]>;
  /** Packs some stored bodies more tightly, and gives false if too few were loose. It takes a moment. */
  tidy(): Promise<boolean>;
  /** After a DiskFullError, frees what room it can without deleting any of the crawl. */
  makeRoom(): Promise<void>;
  /** Gives back the room of all that has been deleted, and needs little more for that. */
  shrink(): Promise<void>;
  /** Rewrites the store so that nothing deleted can be read from its files. It needs room for a second copy. */
  erase(): Promise<void>;
  /** Writes a whole copy to a new file, while the store stays in use. */
  backup(path: string): Promise<void>;
}
