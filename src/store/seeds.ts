import type { Root, SeedReach, SeedSpec } from "../model/seed.js";

type SeedSource = "command" | "file";

/** `fileHash` says which version of the seed file they come from. */
export type Adding = { source: SeedSource; fileHash: string | null; reach: SeedReach; at: number };

export interface StoredSeed extends SeedSpec {
  id: number;
  source: SeedSource;
  addedAt: number;
}

export interface SeedStore {
  /** Adds or updates seeds and queues the new ones. Gives how many are new. */
  add(seeds: readonly SeedSpec[], how: Adding): Promise<number>;
  /** Gives the seeds that were removed. Their pages stay. */
  remove(urls: readonly string[], reach: SeedReach): Promise<StoredSeed[]>;
  /** Removes the seeds that came from any version of the file but this one, and gives their number. */
  retire(fileHash: string | null, reach: SeedReach): Promise<number>;
  list(afterId: number, limit: number): Promise<StoredSeed[]>;
  /** The roots on these hosts. Unless `all` is set, one seed stands for the plain seeds of each origin. */
  roots(hosts: readonly string[], all: boolean): Promise<Root[]>;
  /** Up to `limit` roots on a host, each with the name of its seed. Those that have one come first. */
  names(host: string, limit: number): Promise<{ url: string; name: string | null }[]>;
}
