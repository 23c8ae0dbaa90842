import { toggle } from "./kinds.js";
import type { Setting } from "./table.js";

/** A setting as someone named it. `no-sitemaps` is `sitemaps`, negated. */
export interface Named {
  setting: Setting;
  negated: boolean;
}

function squash(name: string): string {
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

/** `; did you mean NAME?`, or "" if no name is close. */
export function suggestion(typed: string, names: readonly string[]): string {
  const wanted = squash(typed).slice(0, 40);
  const [nearest] = names
    .map((name) => ({ name, edits: editDistance(wanted, squash(name)) }))
    .filter(({ name, edits }) => edits <= Math.min(2, wanted.length / 2) || overlap(wanted, squash(name)))
    .sort((a, b) => a.edits - b.edits);
  return nearest ? `; did you mean ${nearest.name}?` : "";
}

function overlap(a: string, b: string): boolean {
  return Math.min(a.length, b.length) >= 4 && (a.includes(b) || b.includes(a));
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      row.push(Math.min((above[j] ?? 0) + Number(a[i] !== b[j]), (above[j + 1] ?? 0) + 1, (row[j] ?? 0) + 1));
    }
    above = row;
  }
  return above[b.length] ?? 0;
}

/** Text as a message may show it: quoted, short, printable and without the password of a URL. */
export function shown(text: string): string {
  const safe = text.replace(/^(.*?:\/\/)?.*:.*@/s, "$1…@").replace(/\p{C}/gu, "?");
  return `"${safe.length > 80 ? `${safe.slice(0, 80)}…` : safe}"`;
}
