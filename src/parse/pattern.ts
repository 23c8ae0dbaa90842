import { domainToASCII } from "node:url";
import { splitUrl, withoutRoute } from "./url.js";

const NEEDS_RESPELLING = /[^\w\-.~:/?#@!&()+,;=]/;
const RESPELLED = /%[\da-fA-F]{2}|[^\w\-.~:/?#@!&()+,;=%]+/g;
const UNRESERVED = /[\w\-.~]/;

/**
 * The one spelling in which both sides are compared (RFC 9309, 2.2.2): unreserved characters bare, delimiters as
 * written, all else escaped in capitals. `*` and `$` are escaped too, which is how a pattern names them (2.2.3).
 */
export function comparable(text: string): string {
  if (!NEEDS_RESPELLING.test(text)) return text;
  return text.replace(RESPELLED, (found) => {
    if (!found.startsWith("%")) return Buffer.from(found).toString("hex").toUpperCase().replace(/../g, "%$&");
    const character = String.fromCharCode(Number.parseInt(found.slice(1), 16));
    return UNRESERVED.test(character) ? character : found.toUpperCase();
  });
}

export interface Pattern {
  /** What every matching text starts with. */
  prefix: string;
  /** In octets. Of two robots.txt rules that match, the longer wins. */
  length: number;
  /** The text must have been through `comparable`. */
  matches(text: string): boolean;
}

export function parsePattern(pattern: string): Pattern {
  const anchored = pattern.endsWith("$");
  const spelled = (anchored ? pattern.slice(0, -1) : pattern).split("*").map(comparable).join("*");
  const prefix = spelled.split(/[*?]/, 1)[0] ?? "";
  const length = spelled.length + Number(anchored);
  if (!/^[^?]*\?.*?(?:[:/]|%3A|%2F)/.test(spelled)) return { prefix, length, matches: wildcards(spelled, anchored) };
  const matches = wildcards(unescapeUrlsInQuery(spelled), anchored);
  return { prefix, length, matches: (text) => matches(unescapeUrlsInQuery(text)) };
}

/** The examples in RFC 9309, 2.2.2 have `?u=https://a` match `?u=https%3A%2F%2Fa`. In a path the two differ. */
function unescapeUrlsInQuery(text: string): string {
  return text.replace(/\?.*/, (query) => query.replaceAll("%3A", ":").replaceAll("%2F", "/"));
}

/** Taking each piece at its first occurrence leaves the most room for the rest, so no choice is ever undone. */
function wildcards(pattern: string, anchored: boolean): (text: string) => boolean {
  const [first = "", ...pieces] = pattern.split(/\*+/);
  if (pieces.length === 0) return anchored ? (text) => text === first : (text) => text.startsWith(first);
  const last = (anchored && pieces.pop()) || "";
  return (text) => {
    if (!text.startsWith(first) || !text.endsWith(last)) return false;
    let at = first.length;
    for (const piece of pieces) {
      const found = text.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return at <= text.length - last.length;
  };
}

/** Matches as robots.txt does: from the start, with `*` for anything and a final `$` for the end. */
export function compilePattern(pattern: string): (text: string) => boolean {
  const parsed = parsePattern(pattern);
  return (text) => parsed.matches(comparable(text));
}

/**
 * A user's pattern, for normalised URLs: against path and query if it starts with `/`, else against the whole. One that
 * matches a page also matches its hash routes.
 */
export function compileUrlPattern(pattern: string): (url: string) => boolean {
  const matches = compileExactly(pattern);
  // Any other matches the routes as it is.
  return pattern.endsWith("$") ? (url) => matches(url) || (url.includes("#") && matches(withoutRoute(url))) : matches;
}

function compileExactly(pattern: string): (url: string) => boolean {
  if (pattern.startsWith("/")) {
    const matches = compilePattern(pattern);
    return (url) => matches(splitUrl(url).target);
  }
  const readings = [...new Set(readingsOf(pattern))].map(parsePattern);
  return (url) => {
    const text = comparable(url);
    return readings.some((reading) => reading.matches(text));
  };
}

/** The pattern with its host spelled as in a normalised URL, and as typed too where a `*` may have passed the host. */
function readingsOf(pattern: string): string[] {
  const [, scheme = "", authority = "", rest = ""] = /^([a-z*?]+:\/\/)?([^/?$]*)(.*)$/is.exec(pattern) ?? [];
  const host = authority.toLowerCase().replace(/[^.*:]+/g, (label) => {
    return /\P{ASCII}/u.test(label) ? domainToASCII(label) || label : label;
  });
  if (scheme) {
    const origin = (scheme.toLowerCase() + host).replace(/^(http:.*):80$|^(https:.*):443$/, "$1$2");
    if (host.includes("*")) return [pattern, origin + rest.replace(/^\$$/, host.endsWith("*") ? "$" : "/$")];
    const hadDefaultPort = origin.length < scheme.length + host.length;
    return [origin + (/^[?$]/.test(rest) || (hadDefaultPort && !rest) ? "/" : "") + rest];
  }
  if (!/[.:]/.test(host)) return [pattern];
  if (host.startsWith("*")) return rest.startsWith("/") || host.includes("xn--") ? [pattern, host + rest] : [pattern];
  // No URL starts with `example.com/blog`, so the scheme was left out.
  return [pattern, ...["http://", "https://"].flatMap((start) => readingsOf(start + authority + rest))];
}
