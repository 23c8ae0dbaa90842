import { withCommas } from "../../parse/units.js";
import type { Store } from "../../store/store.js";

/** For a run's summary, whose counts include tools and copies: how many of its changes `changes` leaves out. */
export async function unlistedNotes({ history }: Pick<Store, "history">, afterId: number): Promise<string[]> {
  const count = async (minor: boolean): Promise<number> => {
    const tallies = await history.tally({ afterId, beforeId: Number.MAX_SAFE_INTEGER, since: 0, minor });
    return tallies.reduce((sum, { changes }) => sum + changes, 0);
  };
  const all = await count(true);
  const unlisted = all === 0 ? 0 : all - (await count(false));
  if (unlisted <= 0) return [];
  return [
    `${withCommas(unlisted)} of this run's changes ${unlisted === 1 ? "is" : "are"} in duplicates or tool pages, such as edit forms; \`crawlite changes\` lists those only with --all-pages`,
  ];
}
