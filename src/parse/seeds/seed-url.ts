import { LIMITS } from "../../model/limits.js";
import { normalizeUrl } from "../url.js";

type SeedUrl = { url: string } | { problem: string };

const WEB_SCHEME = /^https?:[/\\]/i;
const OTHER_SCHEME = /^(?:[a-z][a-z\d+-]{0,20}:\/\/|(?:mailto|tel|javascript|data|file|about|view-source):)/i;
const DOMAIN = /^(?:[\p{L}\p{M}\p{N}_-]+[.。．])+\p{L}[\p{L}\p{M}\p{N}-]+\.?$/u;
const ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:.]+\])$/i;
/** Endings of file names that are not top-level domains. */
const FILE_NAME = /\.(?:txt|csv|tsv|xlsx?|docx?|pdf|html?|php|xml|jsonl?|toml|js|png|jpe?g|gz|db)$/i;
/** What copying from a page or a document leaves behind unseen. Joiners are part of some scripts' words, so stay. */
const INVISIBLE =
  /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|[\u200c\u200d](?:(?<![\p{L}\p{M}].)|(?<=[ -~].)|(?!\p{L}))/gu;
const WRAPPED = /^["'“”„‘’‚«»<`](.*)["'“”‘’«»>`]$/s;

export function withoutInvisibles(text: string): string {
  return text.replace(INVISIBLE, "");
}

export function unwrap(text: string): string {
  return WRAPPED.exec(text)?.[1]?.trim() ?? text;
}

export function hasWebScheme(text: string): boolean {
  return WEB_SCHEME.test(text);
}

/** Reads one URL as a person types it. A problem names the cause and never holds a password. */
export function parseSeedUrl(typed: string): SeedUrl {
  const tooLong = { problem: `the URL is longer than the limit of ${LIMITS.urlLength} characters` };
  if (typed.length > 2 * LIMITS.urlLength) return tooLong;
  const text = unwrap((/[^ -~]/.test(typed) ? withoutInvisibles(typed) : typed).trim());
  if (!text) return { problem: "the URL is empty" };
  if (/\p{Cc}/u.test(text)) return { problem: `${quote(text)} holds a control character` };
  if (text.includes("\ufffd")) return { problem: `${quote(text)} holds a damaged character; save the file as UTF-8` };

  const problem = hasWebScheme(text) ? whyNotFull(text) : whyNotBare(text);
  if (problem) return { problem: `${quote(text)} ${problem}` };
  const url = normalizeUrl(hasWebScheme(text) ? text : `https://${text.replace(/^\/\//, "")}`);
  // The URL standard lets commas, quotes and stars into a host name; DNS does not.
  if (url === null || !/^https?:\/\/(?:[\w-]+(?:\.[\w-]+)*\.?|\[[^\]]+\])(?::\d+)?\//.test(url)) {
    return { problem: `${quote(text)} has no valid host name and port` };
  }
  return url.length > LIMITS.urlLength ? tooLong : { url };
}

/** Slips that the URL standard would turn into a valid URL, but not the one that was meant. */
function whyNotFull(text: string): string | null {
  if (/^https?:\/\/https?:?\/\//i.test(text)) return "has its scheme twice";
  if (/\s\S*:\/\//.test(text)) return "holds more than one URL";
  return /^https?:\/\/[^/?#]*\s/i.test(text) ? "has a space in its host name" : null;
}

/** Why text without `http://` or `https://` cannot be taken to mean https. */
function whyNotBare(text: string): string | null {
  if (OTHER_SCHEME.test(text)) return "is not an http or https URL";
  const authority = text.replace(/^\/\//, "").split(/[/?#]/, 1)[0] ?? "";
  const at = authority.lastIndexOf("@");
  if (at >= 0 && !authority.slice(0, at).includes(":")) return "is an e-mail address, not a URL";
  const hostAndPort = authority.slice(at + 1);
  const host = hostAndPort.replace(/:\d+$/, "");
  if (FILE_NAME.test(host)) return "looks like a file name, not a URL";
  if (!/\s/.test(authority) && (DOMAIN.test(host) || ADDRESS.test(host))) return null;
  if (/^[a-z][\w-]*$/i.test(host) && (host !== hostAndPort || /^localhost$/i.test(host))) {
    return "needs its scheme: write http:// or https:// before it";
  }
  return "is not a URL; write one like https://example.com/";
}

/** Text as a message may show it: short, printable, and without anything that could be a password. */
export function quote(text: string): string {
  const scheme = /^[a-z]+:\/\//i.exec(text)?.[0] ?? "";
  const rest = text.slice(scheme.length);
  const at = rest.lastIndexOf("@");
  // With no `@` in sight, a password may still follow a colon: the line may have been split inside it.
  const safe = at >= 0 ? `…${rest.slice(at)}` : rest.replace(/:(?!\/\/|\d{1,5}(?:\/|$)).+/s, ":…");
  const shown = (scheme + safe).replace(/\p{C}/gu, "?");
  return `"${shown.length > 80 ? `${shown.slice(0, 80)}…` : shown}"`;
}
