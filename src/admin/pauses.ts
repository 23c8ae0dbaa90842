import { compileUrlPattern } from "../parse/pattern.js";
import type { HeldHost } from "../store/frontier.js";
import { batchesOf } from "../store/paging.js";
import type { Store } from "../store/store.js";
import { metaRecord } from "./meta-record.js";
import { BATCH } from "./rescope.js";

/** For a running crawl, which has the pauses in memory: the hosts of the latest lifts, and how many lifts there have been. */
const LIFTED = metaRecord("lifted", { lifts: 0, latest: [] as string[][] });
/** A running crawl reads the lifts each second, so it does not fall further behind than this. */
const LIFTS_KEPT = 100;

/** The hosts with a stored Retry-After or back-off that have a matching URL, be it crawled or only waiting. */
export async function hostsToLift(store: Store, pattern: string | undefined, failedOnly: boolean): Promise<HeldHost[]> {
  const matches = pattern === undefined ? () => true : compileUrlPattern(pattern);
  const hasMatch = async ({ originIds }: HeldHost): Promise<boolean> => {
    for (const id of originIds) {
      for await (const urls of batchesOf((afterId) => store.frontier.askable(id, afterId, BATCH, failedOnly)))
        if (urls.some(({ url }) => matches(url))) return true;
    }
    return false;
  };
  const hosts: HeldHost[] = [];
  for (const host of await store.frontier.heldHosts()) if (await hasMatch(host)) hosts.push(host);
  return hosts;
}

/** A running crawl follows once the edit has been counted. */
export async function liftPauses(store: Store, hosts: readonly HeldHost[]): Promise<void> {
  if (hosts.length === 0) return;
  const names = hosts.map(({ name }) => name);
  await store.frontier.liftPauses(names);
  if (!(await store.runs.isRunning())) return;
  await LIFTED.edit(store, ({ lifts, latest }) => ({
    lifts: lifts + 1,
    latest: [names, ...latest].slice(0, LIFTS_KEPT),
  }));
}

/** The hosts of all lifts after the first `seen`, and the count to give next time. */
export async function liftedSince(store: Store, seen: number): Promise<{ lifts: number; hosts: string[] }> {
  const { lifts, latest } = await LIFTED.read(store);
  return { lifts, hosts: latest.slice(0, lifts - seen).flat() };
}
