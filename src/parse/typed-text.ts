import { domainToASCII } from "node:url";
import { unwrap, withoutInvisibles } from "./seeds/seed-url.js";
import { dropNoiseParameters, dropParameters, normalizeUrl, routeIn, withoutRoute } from "./url.js";

/** Text less what came along when it was copied: space, quotes or angle brackets around it, and unseen characters. */
export function unpasted(typed: string): string {
  return unwrap(withoutInvisibles(typed).trim());
}

/** What was typed into a filter, on one line. It is empty if that filters nothing. */
export function filterText(typed: string): string {
  return unpasted(typed)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** Text that a stored URL may hold, with its letters unescaped. */
export interface Reading {
  text: string;
  /** Something was dropped after it, so the URL that is meant ends here. */
  isEnd: boolean;
}

interface Readings {
  readings: Reading[];
  /** For text with a hash route: what is meant if no URL has that route. */
  withoutRoute: Reading[];
}

/** The ways in which a URL, or any piece of one, may have been stored. `text` has been through `filterText`. */
export function readingsOf(text: string, dropParams: readonly string[]): Readings {
  const plainOf = (url: string): string => dropParameters(dropNoiseParameters(url), dropParams);
  const page = hasFragment(text) ? withoutRoute(text) : text;
  const spellings = [page, withStoredHost(page), ...(SCHEME.test(page) ? [normalizeUrl(page) ?? page] : [])];
  const isCut = page !== text || plainOf(page) !== page;
  const pages = [...spellings, ...spellings.map(plainOf)].map((each) => ({
    text: each,
    isEnd: isCut && !BARE_HOST.test(each),
  }));
  const typed = { text, isEnd: false };
  const route = page === text ? "" : plainOf(routeIn(text));
  if (route === "") return { readings: distinct([typed, ...pages, ...asName(text)]), withoutRoute: [] };
  const routes = pages.map((each) => ({ text: each.text + route, isEnd: false }));
  return { readings: distinct([typed, ...routes]), withoutRoute: distinct(pages) };
}

/** The part of a URL that bears on its origin, with the slash after that if there is one. */
export function upToPath(text: string): string {
  return text.replace(/^((?:https?:\/\/)?[^/?#]+)(?<!^https?:)[/?#].*/i, "$1/");
}

const SCHEME = /^https?:\/\//i;
const BARE_HOST = /^(?:https?:\/\/[^/?]*|[^/?]*\.[^/?]*)$/i;

/** Whether a `#` in the text starts a URL's fragment. That in "C#" or "room #12" does not. */
function hasFragment(text: string): boolean {
  return /^[^#/]*\/[^#]*#|^[^# ]+#[^ ]+$/.test(text);
}

/** Text with no slash may be the name of a page, in which a site escapes these signs. A wiki's path keeps the colon. */
function asName(text: string): Reading[] {
  if (text.includes("/")) return [];
  const inPath = text.replace(/[&?=]|%(?= )/g, encodeURIComponent);
  return [inPath, inPath.replaceAll(":", "%3A")].map((name) => ({ text: name, isEnd: false }));
}

/** With what may be its host in punycode, and with no default port. */
function withStoredHost(text: string): string {
  const [, scheme = "", host = "", port = "", rest = ""] =
    /^(https?:\/\/)?([^/?#: ]+)(:\d+)?([/?#].*)?$/i.exec(text) ?? [];
  if (host === "") return text;
  const ascii = /\P{ASCII}/u.test(host) ? domainToASCII(host) || host : host;
  const isDefault = /^(?:http:\/\/)?:80$|^(?:https:\/\/)?:443$/i.test(scheme + port);
  return scheme + ascii + (isDefault ? rest || "/" : port + rest);
}

/** Leaves out each that would find nothing more than another does. */
function distinct(readings: readonly Reading[]): Reading[] {
  const all = readings.flatMap(({ text, isEnd }) => (text === "" ? [] : { text: unescapeLetters(text), isEnd }));
  const covers = (wide: Reading, narrow: Reading): boolean => {
    const [part, whole] = [wide.text.toLowerCase(), narrow.text.toLowerCase()];
    return wide.isEnd ? narrow.isEnd && whole.endsWith(part) : whole.includes(part);
  };
  return all.filter((one, n) => !all.some((other, k) => covers(other, one) && (k < n || !covers(one, other))));
}

/** Escapes of ASCII stay, since `%2F` is no slash, and so do bytes that are not UTF-8. */
function unescapeLetters(text: string): string {
  return text.replace(/%[c-f][\da-f](?:%[89ab][\da-f])+/gi, (escapes) => {
    const letter = Buffer.from(escapes.replaceAll("%", ""), "hex").toString();
    return letter.includes("\ufffd") ? escapes : letter;
  });
}
