import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Besides ordinary addresses, the blocks set aside for a purpose that IANA lists as globally reachable. */
const PUBLIC_RANGES = new Set(["unicast", "as112", "as112v6", "amt"]);

/** Whether an IP address lies outside the public internet. Text that is no address counts as private. */
export function isPrivateAddress(address: string): boolean {
  const bare = withoutBrackets(address).replace(/%.*/, "");
  if (!ipaddr.isValid(bare)) return true;
  const parsed = ipaddr.parse(bare);
  if (parsed.kind() === "ipv4") return !PUBLIC_RANGES.has(parsed.range());
  const inner = embeddedIpv4(parsed);
  if (inner) return !PUBLIC_RANGES.has(inner.range());
  return !PUBLIC_RANGES.has(parsed.range()) || !parsed.match(GLOBAL_IPV6);
}

/** The IPv4 address that packets to an IPv6 address end up at, if it stands for one. */
function embeddedIpv4(address: ipaddr.IPv4 | ipaddr.IPv6): ipaddr.IPv4 | null {
  const bytes = address.toByteArray();
  const range = address.range();
  if (range === "6to4") return new ipaddr.IPv4(bytes.slice(2, 6));
  // Of the NAT64 prefixes only 64:ff9b::/96 has a fixed layout; 64:ff9b:1::/48 is for local use.
  const nat64 = range === "rfc6052" && bytes[5] === 0;
  return nat64 || range === "ipv4Mapped" ? new ipaddr.IPv4(bytes.slice(12)) : null;
}

/** Whether `address` lies in `block`, which is an address or a CIDR range. */
export function isInBlock(address: string, block: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  const cidr = block.includes("/") ? block : `${block}/${parsed.kind() === "ipv4" ? 32 : 128}`;
  if (!ipaddr.isValidCIDR(cidr)) return false;
  const range = ipaddr.parseCIDR(cidr);
  return range[0].kind() === parsed.kind() && parsed.match(range);
}

/** The names that RFC 6761 keeps for this machine. */
export function isLocalhostName(hostname: string): boolean {
  return /(^|\.)localhost\.?$/i.test(hostname);
}

/** A URL's host name as sockets want it: an IPv6 address loses its brackets. */
export function withoutBrackets(hostname: string): string {
  return hostname.startsWith("[") && hostname.endsWith("]") ? hostname.slice(1, -1) : hostname;
}
