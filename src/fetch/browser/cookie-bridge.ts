import pLimit from "p-limit";
import type { BrowserContext, Cookie } from "playwright-core";
import type { FileCookie } from "../../parse/http/cookie-file.js";
import { SECOND } from "../../parse/units.js";
import type { RenderJob } from "./render-job.js";

/** In seconds since 1970. Setting a cookie that has expired is how one is deleted. */
const LONG_AGO = 1;

const keyOf = ({ name, domain, path }: Pick<Cookie, "name" | "domain" | "path">): string => `${name};${domain};${path}`;

/**
 * Keeps a page's `document.cookie` in step with the crawl's jar. Requests take their cookies from the jar alone, so the
 * browser is never given one that is HttpOnly, or another host's.
 */
export class CookieBridge {
  #hasSet = false;
  /** What the browser held when it was last in step. Whatever differs from this is a script's doing. */
  readonly #agreed = new Map<string, Cookie>();
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly context: BrowserContext,
    private readonly job: Pick<RenderJob, "url" | "cookies">,
  ) {}

  /** Whether a script has set or deleted any. */
  get hasSet(): boolean {
    return this.#hasSet;
  }

  /** Gives the jar what scripts have changed, and then the browser what has changed in the jar. */
  sync(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#toJar();
      await this.#toBrowser();
    });
  }

  /** The same after an answer, at no cost if the jar is as it was. */
  async syncIfStale(): Promise<void> {
    if (this.#changesInJar().length > 0) await this.sync();
  }

  async #inBrowser(): Promise<Map<string, Cookie>> {
    return new Map((await this.context.cookies()).map((cookie) => [keyOf(cookie), cookie]));
  }

  async #toJar(): Promise<void> {
    const held = await this.#inBrowser();
    const set = (cookie: Cookie): void => {
      this.job.cookies.acceptFromScript(this.job.url, asWritten(cookie));
      this.#hasSet = true;
    };
    for (const [key, cookie] of this.#agreed) {
      if (held.has(key)) continue;
      set({ ...cookie, expires: LONG_AGO });
      this.#agreed.delete(key);
    }
    for (const [key, cookie] of held) {
      const agreed = this.#agreed.get(key);
      if (agreed?.value !== cookie.value || agreed.expires !== cookie.expires) set(cookie);
      this.#agreed.set(key, cookie);
    }
  }

  #changesInJar() {
    const inJar = this.job.cookies.forScripts(this.job.url).map(forBrowser);
    const keys = new Set(inJar.map(keyOf));
    return [
      ...inJar.filter((cookie) => this.#agreed.get(keyOf(cookie))?.value !== cookie.value),
      ...[...this.#agreed].flatMap(([key, cookie]) => (keys.has(key) ? [] : { ...cookie, expires: LONG_AGO })),
    ];
  }

  async #toBrowser(): Promise<void> {
    const changes = this.#changesInJar();
    if (changes.length === 0) return;
    // One that the browser refuses must neither cost the others nor look as if a script had deleted it.
    await Promise.allSettled(changes.map((cookie) => this.context.addCookies([cookie])));
    const held = await this.#inBrowser();
    for (const change of changes) {
      const cookie = held.get(keyOf(change));
      if (cookie) this.#agreed.set(keyOf(change), { ...cookie, value: change.value });
      else this.#agreed.delete(keyOf(change));
    }
  }
}

/** With no expiry, which the jar sees to by the crawl's own clock. */
function forBrowser({ name, value, domain, subdomains, path, secure }: FileCookie) {
  return { name, value, domain: subdomains ? `.${domain}` : domain, path, secure };
}

/** What a script would assign to `document.cookie` to set it. */
function asWritten({ name, value, domain, path, secure, expires }: Cookie): string {
  const attributes = [
    `Path=${path}`,
    domain.startsWith(".") && `Domain=${domain}`,
    secure && "Secure",
    expires > 0 && `Max-Age=${Math.ceil(expires - Date.now() / SECOND)}`,
  ];
  return [`${name}=${value}`, ...attributes.filter(Boolean)].join("; ");
}
