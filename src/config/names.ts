import { toggle } from "./kinds.js";
import type { Setting } from "./table.js";

/** A setting as someone named it. `no-sitemaps` is `sitemaps`, negated. */
export interface Named {
  setting: Setting;
  negated: boolean;
}

/** A name in a form that is the same in kebab, camel and snake case. */
export function squash(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, "");
}

/** Takes kebab, camel and snake case alike. */
export function findSetting(name: string, among: readonly Setting[]): Named | null {
  const wanted = squash(name);
  for (const setting of among) {
    const own = squash(setting.key);
    if (own === wanted) return { setting, negated: false };
    if (setting.kind === toggle && `no${own}` === wanted) return { setting, negated: true };
  }
  return null;
}

/** Text as a message may show it: quoted, short, printable and without the password of a URL. */
export function shown(text: string): string {
  const safe = text.replace(/^(.*?:\/\/)?.*:.*@/s, "$1…@").replace(/\p{C}/gu, "?");
  return `"${safe.length > 80 ? `${safe.slice(0, 80)}…` : safe}"`;
}
