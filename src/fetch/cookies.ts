import { createRequire } from "node:module";
import type * as Tough from "tough-cookie";
import { LIMITS } from "../model/limits.js";
import type { FileCookie } from "../parse/http/cookie-file.js";
import { trimBlanks } from "./http/transport.js";

/** A cookie as the database holds it. Name and value are latin1, as on the wire. */
type StoredCookie = FileCookie;
type Done<T> = (error: null, result?: T) => void;

const MAX_PATH_BYTES = 1024;
const MAX_LIFETIME_MS = LIMITS.cookieLifetimeDays * 24 * 3_600_000;

let library: typeof Tough | undefined;
/** Loaded with the first cookie, which many crawls never see. */
const tough = () => (library ??= createRequire(import.meta.url)("tough-cookie") as typeof Tough);

/**
 * The cookies of one registrable domain. tough-cookie decides which are accepted and where they are sent. Those that
 * sites set are kept from run to run, session cookies too. Those from the user's file or a sign-in are secrets: no cookie with one
 * of their names is ever in the stored text.
 */
export class CookieJar {
  /** By `keyOf`, least recently set first. */
  readonly #cookies = new Map<string, Tough.Cookie>();
  readonly #fileKeys = new Set<string>();
  readonly #secretNames = new Set<string>();
  readonly #now: () => number;
  #jar: Tough.CookieJar | undefined;
  #stored: string;

  constructor(stored: string | null, fileCookies: readonly FileCookie[], now: () => number) {
    this.#now = now;
    this.#stored = stored ?? "[]";
    for (const cookie of readStored(this.#stored)) this.#put(cookie);
    this.adopt(fileCookies);
  }

  /** Takes in the cookies of a sign-in, as secrets, in place of all with their names. */
  adopt(cookies: readonly FileCookie[]): void {
    const secrets = cookies.map(onTheWire).map(fromStored).filter(isSendable);
    for (const cookie of secrets) {
      this.#fileKeys.add(keyOf(cookie));
      this.#secretNames.add(cookie.key);
    }
    for (const [key, cookie] of this.#cookies) if (this.#secretNames.has(cookie.key)) this.#cookies.delete(key);
    for (const cookie of secrets) this.#put(cookie);
  }

  /** Its cookies as a file would have them. */
  list(): FileCookie[] {
    return this.#live().map(asText);
  }

  /** Those that the scripts of a page may read, under any path. */
  forScripts(url: string): FileCookie[] {
    if (this.#cookies.size === 0) return [];
    return this.#open()
      .getCookiesSync(forJar(url), { expire: false, sort: true, http: false, allPaths: true })
      .map(asText);
  }

  /** The Cookie header for a request, if it needs one. */
  header(url: string): string | undefined {
    if (this.#cookies.size === 0) return undefined;
    // The library would judge expiry by the system's clock.
    const cookies = this.#open().getCookiesSync(forJar(url), { expire: false, sort: true });
    return cookies.map((cookie) => cookie.cookieString()).join("; ") || undefined;
  }

  /** Takes the Set-Cookie headers of a response. */
  accept(url: string, setCookies: readonly string[]): void {
    for (const header of setCookies) this.#set(url, header, true);
  }

  /** Takes what a script has assigned to `document.cookie`. It cannot replace or delete a cookie that is HttpOnly. */
  acceptFromScript(url: string, text: string): void {
    const cookie = this.#set(url, bytesOf(text), false);
    // A script may have made it from a secret, in any spelling.
    if (cookie && this.#secretNames.size > 0) this.#secretNames.add(cookie.key);
  }

  /** The text to store for the next run, or null if it is what it was at the last call. */
  takeChanges(): string | null {
    const cookies = this.#live().filter(({ key }) => !this.#secretNames.has(key));
    const text = JSON.stringify(cookies.sort((a, b) => a.creationIndex - b.creationIndex).map(toStored));
    return text === this.#stored ? null : (this.#stored = text);
  }

  #set(url: string, header: string, http: boolean): Tough.Cookie | undefined {
    const source = forJar(url);
    const cookie = parseSetCookie(header, source, this.#now());
    if (!cookie || this.#shadowsSecure(cookie, source)) return undefined;
    return this.#open().setCookieSync(cookie, source, { ignoreError: true, http });
  }

  /** The library's own store has no bound, and keeps an entry for every path that it has ever seen. */
  #open(): Tough.CookieJar {
    return (this.#jar ??= new (tough().CookieJar)(
      Object.assign(new (tough().Store)(), {
        synchronous: true,
        findCookies: (_domain: string, _path: string, _special: boolean, done: Done<Tough.Cookie[]>) =>
          done(null, this.#live()),
        findCookie: (domain: string, path: string, key: string, done: Done<Tough.Cookie>) =>
          done(null, this.#cookies.get(keyOf({ domain, path, key }))),
        putCookie: (cookie: Tough.Cookie, done: Done<void>) => done(null, this.#put(cookie)),
        updateCookie: (_old: Tough.Cookie, cookie: Tough.Cookie, done: Done<void>) => done(null, this.#put(cookie)),
      }),
    ));
  }

  #put(cookie: Tough.Cookie): void {
    this.#cookies.delete(keyOf(cookie));
    this.#cookies.set(keyOf(cookie), cookie);
    if (this.#cookies.size <= LIMITS.cookiesPerDomain) return;
    // Only what sites set counts, so that no site can push the user's login out of the jar.
    const siteKeys = this.#live()
      .map(keyOf)
      .filter((key) => !this.#fileKeys.has(key));
    for (const key of siteKeys.slice(0, -LIMITS.cookiesPerDomain)) this.#cookies.delete(key);
  }

  #live(): Tough.Cookie[] {
    const now = this.#now();
    for (const [key, cookie] of this.#cookies) if ((expiryOf(cookie) ?? Infinity) <= now) this.#cookies.delete(key);
    return [...this.#cookies.values()];
  }

  /** A page over plain http gets no Secure login, and must not replace it with a guest's session (RFC 6265bis). */
  #shadowsSecure({ key, secure }: Tough.Cookie, { protocol, hostname }: URL): boolean {
    if (secure || protocol === "https:") return false;
    return this.#live().some((old) => old.secure && old.key === key && tough().domainMatch(hostname, old.domain));
  }
}

/** The library decodes a URL's path and not a cookie's, while browsers compare the two as they are written. */
function forJar(url: string): URL {
  return new URL(url.replaceAll("%", "%25"));
}

function keyOf({ key, domain, path }: Pick<Tough.Cookie, "key" | "domain" | "path">): string {
  return `${key};${domain};${path}`;
}

function expiryOf({ expires }: Tough.Cookie): number | null {
  return expires instanceof Date ? expires.getTime() : null;
}

function parseSetCookie(header: string, { hostname }: URL, now: number): Tough.Cookie | null {
  // The pair is split here because the library trims 0xA0, which may be the last byte of a UTF-8 value.
  const [pair = ""] = header.split(";", 1);
  const cookie = tough().Cookie.parse(`name=value${header.slice(pair.length)}`);
  if (!cookie) return null;
  cookie.key = trimBlanks(pair.slice(0, Math.max(pair.indexOf("="), 0)));
  cookie.value = trimBlanks(pair.slice(pair.indexOf("=") + 1));
  if (cookie.path && cookie.path.length > MAX_PATH_BYTES) cookie.path = null;
  // The library refuses a Domain such as "intranet" even from that very host. RFC 6265 section 5.3 keeps it for the host.
  if (
    cookie.domain === hostname &&
    !tough().getPublicSuffix(hostname, { ignoreError: true, allowSpecialUseDomain: true })
  )
    cookie.domain = null;
  const expiresAt = cookie.maxAge === null ? expiryOf(cookie) : now + Math.max(Number(cookie.maxAge), 0) * 1000;
  cookie.expires = expiresAt === null ? null : new Date(Math.min(expiresAt, now + MAX_LIFETIME_MS));
  return isSendable(cookie) ? cookie : null;
}

/** Whether a cookie can go into a header and be read back as the same one. */
function isSendable({ key, value }: Tough.Cookie): boolean {
  const text = key + value;
  return text.length <= LIMITS.cookieBytes && !key.includes("=") && /^[\t -:<-~\x80-\xff]+$/.test(text);
}

/** A browser sends the UTF-8 bytes of the text that it exported. */
function onTheWire(cookie: FileCookie): StoredCookie {
  return { httpOnly: false, ...cookie, name: bytesOf(cookie.name), value: bytesOf(cookie.value) };
}

function bytesOf(text: string): string {
  return Buffer.from(text).toString("latin1");
}

function asText(cookie: Tough.Cookie): FileCookie {
  const textOf = (bytes: string) => Buffer.from(bytes, "latin1").toString();
  return { ...toStored(cookie), name: textOf(cookie.key), value: textOf(cookie.value) };
}

/** Damaged text costs its cookies, which sites set again, and not the crawl. */
function readStored(stored: string): Tough.Cookie[] {
  try {
    return (JSON.parse(stored) as StoredCookie[])
      .map(fromStored)
      .filter((cookie) => cookie.domain && isSendable(cookie));
  } catch {
    return [];
  }
}

function fromStored(stored: StoredCookie): Tough.Cookie {
  // An earlier release did not note which are HttpOnly, and showed none to scripts.
  const { domain, subdomains, path, secure, httpOnly = true, expiresAt, name, value } = stored;
  const scope = { domain: tough().canonicalDomain(domain) ?? null, hostOnly: !subdomains, path, secure, httpOnly };
  return new (tough().Cookie)({ ...scope, expires: expiresAt === null ? null : new Date(expiresAt), key: name, value });
}

function toStored(cookie: Tough.Cookie): StoredCookie {
  const { domain, hostOnly, path, secure, httpOnly, key: name, value } = cookie;
  return {
    domain: domain ?? "",
    subdomains: !hostOnly,
    path: path ?? "/",
    secure,
    httpOnly,
    expiresAt: expiryOf(cookie),
    name,
    value,
  };
}
