import { StoreError, UsageError } from "../../model/errors.js";

export function noCrawlAt(name: string): UsageError {
  return new UsageError(`there is no crawl at ${name}. Start one with: crawlite crawl URL`);
}

export function refuseNewer(name: string, version: number, newest: number): void {
  if (version <= newest) return;
  throw new StoreError(
    `${name} was written by a newer crawlite (format ${version}; this one reads up to ${newest}). Upgrade crawlite.`,
  );
}
