import { LIMITS } from "../limits.js";
import type { FileCookie } from "../parse/cookie-file.js";
import { type Cookie, isSecureContext, isSendable, readSetCookie } from "./set-cookie.js";

/**
 * The cookies of one registrable domain. Those that sites set are kept from run to run, session cookies too. Those
 * from the user's file are secrets: neither they nor what a site replaces them with is ever in the stored text.
 */
export class CookieJar {
  /** By `keyOf`, oldest first. */
  readonly #cookies = new Map<string, Cookie>();
  readonly #secretKeys = new Set<string>();
  /** The keys of the cookies that may be stored, least recently set first. */
  readonly #storedKeys = new Set<string>();
  readonly #now: () => number;
  #changed = false;

  constructor(stored: string | null, fileCookies: readonly FileCookie[], now: () => number) {
    this.#now = now;
    for (const cookie of readStored(stored)) this.#put(keyOf(cookie), cookie);
    this.#changed = false;
    for (const cookie of fileCookies.map(fromFile).filter(isSendable)) {
      const key = keyOf(cookie);
      this.#remove(key);
      this.#secretKeys.add(key);
      this.#put(key, cookie);
    }
  }

  /** The Cookie header for a request, if it needs one. */
  header(url: string): string | undefined {
    if (this.#cookies.size === 0) return undefined;
    const target = new URL(url);
    const now = this.#now();
    const pairs = [...this.#cookies.values()]
      .filter((cookie) => isLive(cookie, now) && appliesTo(cookie, target))
      .sort((a, b) => b.path.length - a.path.length)
      .map(({ name, value }) => (name === "" ? value : `${name}=${value}`));
    return pairs.length > 0 ? pairs.join("; ") : undefined;
  }

  /** Takes the Set-Cookie headers of a response. True if what would be sent has changed. */
  accept(url: string, setCookies: readonly string[]): boolean {
    if (setCookies.length === 0) return false;
    const source = new URL(url);
    const now = this.#now();
    for (const [key, cookie] of this.#cookies) if (!isLive(cookie, now)) this.#remove(key);

    // A response may delete a cookie and set it again, so only the state at the end is compared.
    const before = new Map<string, Cookie | undefined>();
    for (const header of setCookies) {
      const cookie = readSetCookie(header, source, now);
      if (!cookie) continue;
      const key = keyOf(cookie);
      const old = this.#cookies.get(key);
      if (old?.secure && !isSecureContext(source)) continue;
      if (!before.has(key)) before.set(key, old);
      if (isLive(cookie, now)) this.#put(key, cookie);
      else this.#remove(key);
    }
    return [...before].some(([key, old]) => !sendsTheSame(old, this.#cookies.get(key)));
  }

  /** The text to store for the next run, or null if it is what it was at the last call. */
  takeChanges(): string | null {
    if (!this.#changed) return null;
    this.#changed = false;
    return JSON.stringify([...this.#cookies].filter(([key]) => this.#storedKeys.has(key)).map(([, cookie]) => cookie));
  }

  #put(key: string, cookie: Cookie): void {
    const old = this.#cookies.get(key);
    this.#cookies.set(key, cookie);
    if (this.#secretKeys.has(key)) return;
    if (!sendsTheSame(old, cookie) || old?.expiresAt !== cookie.expiresAt) this.#changed = true;
    this.#storedKeys.delete(key);
    this.#storedKeys.add(key);
    // Only what sites set counts, so that no site can push the user's login out of the jar.
    const [oldest] = this.#storedKeys;
    if (this.#storedKeys.size > LIMITS.cookiesPerDomain && oldest !== undefined) this.#remove(oldest);
  }

  #remove(key: string): void {
    this.#cookies.delete(key);
    if (this.#storedKeys.delete(key)) this.#changed = true;
  }
}

function keyOf({ name, domain, path }: Cookie): string {
  return `${name};${domain};${path}`;
}

function isLive({ expiresAt }: Cookie, now: number): boolean {
  return expiresAt === null || expiresAt > now;
}

function sendsTheSame(a: Cookie | undefined, b: Cookie | undefined): boolean {
  return a?.value === b?.value && a?.subdomains === b?.subdomains && a?.secure === b?.secure;
}

/** RFC 6265 section 5.4. */
function appliesTo({ domain, subdomains, path, secure }: Cookie, url: URL): boolean {
  const { hostname, pathname } = url;
  const onDomain = hostname === domain || (subdomains && hostname.endsWith(`.${domain}`));
  const onPath = pathname === path || pathname.startsWith(path.endsWith("/") ? path : `${path}/`);
  return onDomain && onPath && (!secure || isSecureContext(url));
}

/** A browser sends the UTF-8 bytes of the text that it exported. */
function fromFile(cookie: FileCookie): Cookie {
  const onTheWire = (text: string) => Buffer.from(text).toString("latin1");
  const domain = cookie.domain.replace(/^\./, "").toLowerCase();
  return { ...cookie, domain, name: onTheWire(cookie.name), value: onTheWire(cookie.value) };
}

/** Damaged text costs its cookies, which sites set again, and not the crawl. */
function readStored(stored: string | null): Cookie[] {
  try {
    const parsed: unknown = JSON.parse(stored ?? "[]");
    return Array.isArray(parsed) ? parsed.filter(isCookie).filter(isSendable) : [];
  } catch {
    return [];
  }
}

function isCookie(item: unknown): item is Cookie {
  const { domain, path, name, value, expiresAt } = (item ?? {}) as Record<string, unknown>;
  const hasTexts = [domain, path, name, value].every((text) => typeof text === "string");
  return hasTexts && (expiresAt === null || typeof expiresAt === "number");
}
