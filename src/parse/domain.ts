import { createRequire } from "node:module";
import type * as Tldts from "tldts";

const IP_LITERAL = /^(?:\d+\.\d+\.\d+\.\d+$|\[)|:/;
const OPTIONS = { allowPrivateDomains: true, extractHostname: false, validateHostname: false, detectIp: false };

let tldts: typeof Tldts | undefined;

/** The registrable domain of a normalised host, or the host itself for an IP address, single label or public suffix. */
export function domainOf(host: string): string {
  const name = withoutRootDot(host);
  if (!name.includes(".") || IP_LITERAL.test(name)) return name;
  tldts ??= createRequire(import.meta.url)("tldts") as typeof Tldts;
  return tldts.getDomain(name, OPTIONS) ?? name;
}

/** How many labels a host has before its domain, not counting a leading `www`. */
export function subdomainLevel(host: string): number {
  const name = withoutRootDot(host);
  const prefix = name.slice(0, name.length - domainOf(name).length);
  const labels = prefix.split(".").length - 1;
  return prefix.startsWith("www.") ? labels - 1 : labels;
}

function withoutRootDot(host: string): string {
  return host.endsWith(".") ? host.slice(0, -1) : host;
}
