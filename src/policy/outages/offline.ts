// Whether a run is offline, which is exit 4.

/** If so many hosts fall silent together, the cause is our network and not dead links. */
export const SILENT_CROWD = 4;

/** An origin that has not answered, or has stopped. */
export interface Silence {
  originId: number;
  host: string;
  /** `refusing` has given 429 or 503 for longer than `--patience`. `paused` has asked for a longer wait, and given no page. */
  how: "never-answered" | "awaited" | "lost" | "refusing" | "paused";
  /** It has a seed, or has given pages. Any other is only the end of a link, or has files. */
  isSite: boolean;
  /** It failed just so in an earlier run, in which the network worked. */
  isKnownDead: boolean;
  /** Another host has answered since, or at all if this one never has. */
  isOutlived: boolean;
}

interface RunEnd {
  /** No budget cut it short. */
  ranDry: boolean;
  /**
   * The origins on which the seeds end. The list may stop at one more than the number of silences, which shows that not
   * all are silent.
   */
  seedOriginIds: readonly number[];
  /** A site that no seed names has given pages. */
  hasOtherPages: boolean;
}

export function isOffline(silences: readonly Silence[], { ranDry, seedOriginIds, hasOtherPages }: RunEnd): boolean {
  const left = silences.filter(({ how }) => how === "never-answered" || (ranDry && how !== "awaited"));
  // A crawl of many sites may outlive the seeds that it started from.
  const down = left.filter(({ how }) => !hasOtherPages || how === "lost" || how === "refusing");
  const downIds = new Set(down.map(({ originId }) => originId));
  if (seedOriginIds.length > 0 && seedOriginIds.every((id) => downIds.has(id))) return true;

  const unexplained = left.filter(
    ({ how, isKnownDead, isOutlived }) => how !== "refusing" && how !== "paused" && !isKnownDead && !isOutlived,
  );
  return unexplained.some(({ isSite }) => isSite) || new Set(unexplained.map(({ host }) => host)).size >= SILENT_CROWD;
}
