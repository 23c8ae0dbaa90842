import { createRequire } from "node:module";
import { isIP } from "node:net";
import type * as toughCookie from "tough-cookie";
import { LIMITS } from "../model/limits.js";
import { isLocalhostName } from "./address.js";
import { trimBlanks } from "./http/transport.js";

/** Name and value are latin1, as on the wire. */
export interface Cookie {
  domain: string;
  subdomains: boolean;
  path: string;
  secure: boolean;
  /** Null for a session cookie. */
  expiresAt: number | null;
  name: string;
  value: string;
}

const MAX_PATH_BYTES = 1024;
const MAX_LIFETIME_MS = LIMITS.cookieLifetimeDays * 24 * 3_600_000;

let tough: typeof toughCookie | undefined;

function library(): typeof toughCookie {
  tough ??= createRequire(import.meta.url)("tough-cookie") as typeof toughCookie;
  return tough;
}

/** The cookie that a Set-Cookie header from `url` sets, or null where a browser would refuse it (RFC 6265bis). */
export function readSetCookie(header: string, url: URL, now: number): Cookie | null {
  // The pair is split here because the library trims 0xA0, which may be the last byte of a UTF-8 value.
  const [pair = ""] = header.split(";", 1);
  const equals = pair.indexOf("=");
  const attributes = library().Cookie.parse(`name=value${header.slice(pair.length)}`);
  const scope = attributes && scopeOf(attributes.domain, url.hostname);
  if (!attributes || !scope) return null;

  const { path, secure } = attributes;
  const cookie: Cookie = {
    ...scope,
    path: path && path.length <= MAX_PATH_BYTES ? path : library().defaultPath(url.pathname),
    secure,
    expiresAt: expiryOf(attributes, now),
    name: trimBlanks(pair.slice(0, Math.max(equals, 0))),
    value: trimBlanks(pair.slice(equals + 1)),
  };
  if (secure && !isSecureContext(url)) return null;
  if (/^__(secure|host)-/i.test(cookie.name) && !secure) return null;
  if (/^__host-/i.test(cookie.name) && (attributes.domain || path !== "/")) return null;
  return isSendable(cookie) ? cookie : null;
}

function scopeOf(stated: string | null, hostname: string): Pick<Cookie, "domain" | "subdomains"> | null {
  const hostOnly = { domain: hostname, subdomains: false };
  if (!stated) return hostOnly;
  const isAddress = isIP(hostname) !== 0 || hostname.startsWith("[");
  const registrable = library().getPublicSuffix(stated, { allowSpecialUseDomain: true, ignoreError: true });
  // An address or a public suffix has no subdomains to share with.
  if (isAddress || !registrable) return stated === hostname ? hostOnly : null;
  return `.${hostname}`.endsWith(`.${stated}`) ? { domain: stated, subdomains: true } : null;
}

function expiryOf({ maxAge, expires }: toughCookie.Cookie, now: number): number | null {
  const latest = now + MAX_LIFETIME_MS;
  if (maxAge !== null) return Math.min(now + Math.max(Number(maxAge), 0) * 1000, latest);
  return expires instanceof Date ? Math.min(expires.getTime(), latest) : null;
}

/** Whether a cookie can go into a header and be read back as the same one. */
export function isSendable({ name, value }: Cookie): boolean {
  const text = name + value;
  return (
    text.length > 0 && text.length <= LIMITS.cookieBytes && !name.includes("=") && !/[^\t -~\x80-\xff]|;/.test(text)
  );
}

/** Browsers trust this machine as they do https. */
export function isSecureContext({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || isLocalhostName(hostname) || /^(127(\.\d+){3}|\[::1\])$/.test(hostname);
}
