import type { HostSettings, Ruled, Settings } from "../model/settings.js";

/** A host name without `www.`, which makes no second site. */
export function siteOf(host: string): string {
  return host.startsWith("www.") ? host.slice(4) : host;
}

/** The rules that cover a host, best first: an exact rule before a wildcard, and the longer before the shorter. */
export function rulesForHost<Value>(rules: readonly Ruled<Value>[], host: string): Ruled<Value>[] {
  return rules
    .filter(({ rule }) => covers(rule, host))
    .sort((a, b) => Number(isWildcard(a.rule)) - Number(isWildcard(b.rule)) || b.rule.length - a.rule.length);
}

export function hostSettings(settings: Settings, host: string): HostSettings {
  const { delayMs, perHost, timeoutMs, maxPagesPerHost, maxTimePerHostMs } = settings;
  const own: HostSettings = { delayMs, perHost, timeoutMs, maxPagesPerHost, maxTimePerHostMs };
  for (const { value } of rulesForHost(settings.hosts, host).reverse()) Object.assign(own, value);
  return own;
}

/** A rule that names the host beats a seed's `priority=`, which beats a wildcard. */
export function priorityOf(rules: readonly Ruled<number>[], host: string, ofSeeds: number | null): number {
  const [best] = rulesForHost(rules, host);
  return best && !isWildcard(best.rule) ? best.value : (ofSeeds ?? best?.value ?? 0);
}

function isWildcard(rule: string): boolean {
  return rule.startsWith("*");
}

function covers(rule: string, host: string): boolean {
  if (isWildcard(rule)) return `.${host}`.endsWith(rule.slice(1));
  return rule === host || rule === siteOf(host);
}
