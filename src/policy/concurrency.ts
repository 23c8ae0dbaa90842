import type { Settings } from "../model/settings.js";

/** Beyond this many, stalled requests count against the default limit again. Each holds a socket. */
const MOST_STALLED = 512;
/** The share of the limit that is kept for origins that answer promptly. */
const RESERVED_SHARE = 1 / 4;

/** The requests in flight. */
export interface Load {
  /** To origins whose latest request was answered promptly. */
  responsive: number;
  /** To origins that have not been tried, or whose latest request stalled. */
  unproven: number;
  /** Those of either kind that have been silent for much longer than answers take. */
  stalled: number;
}

/** Which origins may start a request. */
export type Room = "none" | "responsive" | "any";

/**
 * Keeps hosts that hang from starving the rest. A stalled request uses next to nothing, so the default limit leaves it
 * out. A limit that the user gave counts every request. Under both, some of the limit is kept for responsive origins.
 */
export function roomFor(
  { responsive, unproven, stalled }: Load,
  responsiveOrigins: number,
  { concurrency, concurrencyIsCap }: Pick<Settings, "concurrency" | "concurrencyIsCap">,
): Room {
  const counted = concurrencyIsCap ? stalled : Math.max(0, stalled - MOST_STALLED);
  if (responsive + unproven + counted >= concurrency) return "none";
  const reserved = Math.min(responsiveOrigins, Math.ceil(concurrency * RESERVED_SHARE), concurrency - 1);
  return unproven + counted >= concurrency - reserved ? "responsive" : "any";
}
