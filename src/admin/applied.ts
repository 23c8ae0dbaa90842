import { SETTINGS, SWEEPS, type Sweep } from "../config/table.js";
import type { Settings } from "../model/settings.js";
import { metaRecord } from "./meta-record.js";

/** For each sweep, the `basisOf` the settings that the stored URLs follow, or will once the sweep is over. */
export interface Applied extends Partial<Record<Sweep, string>> {
  /** The sweeps whose origins have yet to be marked. They are stored first, so that a kill loses none. */
  unmarked?: Sweep[];
  /** Whether URLs that are out of scope have yet to be queued for --check-external. */
  owesChecks?: boolean;
}

export const APPLIED = metaRecord<Applied>("applied", {});

/** The values that a sweep's decisions rest on, as text that differs only if the sweep is needed. */
export function basisOf(sweep: Sweep, settings: Settings): string {
  const values = SETTINGS.flatMap(({ key, field = key, sweeps }) => {
    const part = sweeps?.[sweep];
    return part ? [[key, part === true ? settings[field as keyof Settings] : part(settings)] as const] : [];
  });
  return JSON.stringify(values.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * The record to store for `settings`. It lists the sweeps and checks that are owed because they differ from `before`.
 */
export function appliedFor(settings: Settings, before: Applied): Applied {
  const bases = Object.fromEntries(SWEEPS.map((sweep) => [sweep, basisOf(sweep, settings)]));
  const unmarked = SWEEPS.filter((sweep) => before[sweep] !== bases[sweep] || before.unmarked?.includes(sweep));
  const owesChecks = settings.checkExternal && (unmarked.length > 0 || before.owesChecks === true);
  return { ...bases, unmarked, owesChecks };
}
