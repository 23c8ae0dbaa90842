import { LIMITS } from "../model/limits.js";
import type { FileCookie } from "../parse/http/cookie-file.js";
import { type Cookie, isSecureContext, isSendable, readSetCookie } from "./set-cookie.js";

/**
 * The cookies of one registrable domain. Those that sites set are kept from run to run, session cookies too. Those
 * from the user's file are secrets: no cookie with one of their names is ever in the stored text.
 */
export class CookieJar {
  /** By `keyOf`, oldest first. */
  readonly #cookies = new Map<string, Cookie>();
  readonly #fileKeys: ReadonlySet<string>;
  readonly #secretNames: ReadonlySet<string>;
  /** The keys of the cookies that only a site has set, least recently set first. */
  readonly #siteKeys = new Set<string>();
  readonly #now: () => number;
  #changed = false;

  constructor(stored: string | null, fileCookies: readonly FileCookie[], now: () => number) {
    this.#now = now;
    const secrets = fileCookies.map(fromFile).filter(isSendable);
    this.#fileKeys = new Set(secrets.map(keyOf));
    this.#secretNames = new Set(secrets.map(({ name }) => name));
    const known = readStored(stored);
    const kept = known.filter((cookie) => this.#mayStore(cookie));
    for (const cookie of [...kept, ...secrets]) this.#put(keyOf(cookie), cookie);
    this.#changed = kept.length < known.length;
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
    return JSON.stringify([...this.#cookies.values()].filter((cookie) => this.#mayStore(cookie)));
  }

  #mayStore({ name }: Cookie): boolean {
    return !this.#secretNames.has(name);
  }

  #put(key: string, cookie: Cookie): void {
    const old = this.#cookies.get(key);
    this.#cookies.set(key, cookie);
    if (this.#fileKeys.has(key)) return;
    const differs = !sendsTheSame(old, cookie) || old?.expiresAt !== cookie.expiresAt;
    if (differs && this.#mayStore(cookie)) this.#changed = true;
    this.#siteKeys.delete(key);
    this.#siteKeys.add(key);
    // Only what sites set counts, so that no site can push the user's login out of the jar.
    const [oldest] = this.#siteKeys;
    if (this.#siteKeys.size > LIMITS.cookiesPerDomain && oldest !== undefined) this.#remove(oldest);
  }

  #remove(key: string): void {
    this.#cookies.delete(key);
    if (this.#siteKeys.delete(key)) this.#changed = true;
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
