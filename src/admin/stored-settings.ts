import type { Given } from "../config/options.js";
import { resolveSettings } from "../config/resolve.js";
import type { Settings } from "../model/settings.js";
import type { Store } from "../store/store.js";

/** The key under which a store keeps the remembered settings. */
export const SETTINGS_KEY = "settings";
const NO_FLAGS: Given = { texts: {}, seedLines: [] };

/** What a new database remembers: the folder's config file, if there is one. */
export function firstSettings(cwd: string): string {
  return resolveSettings({ given: NO_FLAGS, remembered: null, purpose: "read", cwd }).remembered;
}

/** The settings as they are remembered, under any that are `given`. */
export async function storedSettings(store: Store, cwd: string, given = NO_FLAGS): Promise<Settings> {
  return resolveSettings({ given, remembered: await store.meta.get(SETTINGS_KEY), purpose: "read", cwd }).settings;
}

/** Remembers `next` unless something other than `expected` is remembered. Gives what was remembered before. */
export async function swapSettings(store: Store, expected: string | null, next: string): Promise<string | null> {
  let before: string | null = null;
  await store.meta.update(SETTINGS_KEY, (stored) => {
    before = stored;
    return stored === null || stored === expected ? next : stored;
  });
  return before;
}
