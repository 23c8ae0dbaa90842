import type { Clock } from "../../model/clock.js";
import type { Batch } from "../../store/batch.js";
import type { OpenOrigin } from "./open-origin.js";

/** The state of origins that goes into a commit. */
export type OriginChanges = Pick<
  Batch,
  "politenessByHost" | "cookies" | "families" | "reopened" | "notes" | "robots" | "sharedEdits"
>;

/** Takes from these origins all that differs from what is stored. */
export function changesOf(origins: Iterable<OpenOrigin>, clock: Clock): OriginChanges {
  const changes: OriginChanges = {
    politenessByHost: [],
    cookies: [],
    families: [],
    reopened: [],
    notes: [],
    robots: [],
    sharedEdits: [],
  };
  for (const { id: originId, lease, host, domain, cookies: jar, memory, robots } of origins) {
    const [{ notes, families, reopened, sharedEdits }, cookies, file] = [
      memory.takeChanges(),
      jar.takeChanges(),
      robots.takeUnsaved(),
    ];
    const politeness = host.politeness.stored(clock.now(), clock.monotonic());
    changes.politenessByHost.push({ hostId: lease.hostId, politeness });
    changes.families.push(...families.map((family) => ({ originId, family })));
    changes.reopened.push(...reopened.map((family) => ({ originId, family })));
    changes.sharedEdits.push(...sharedEdits.map((edit) => ({ originId, ...edit })));
    if (notes) changes.notes.push({ originId, ...notes });
    if (cookies !== null) changes.cookies.push({ domain, cookies });
    if (file) changes.robots.push({ originId, robots: file });
  }
  return changes;
}
