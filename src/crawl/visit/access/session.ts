import type { CookieJar } from "../../../fetch/cookies.js";
import type { Clock } from "../../../model/clock.js";
import type { Failure } from "../../../model/failure.js";
import type { Settings } from "../../../model/settings.js";
import { domainOf } from "../../../parse/domain.js";
import type { FileCookie } from "../../../parse/http/cookie-file.js";
import { mayHoldSecret } from "../../../parse/http/headers.js";
import { splitUrl } from "../../../parse/url.js";
import { headersPart, identityOf } from "../../../policy/identity.js";
import type { Origin } from "../../origin.js";
import { Sample } from "../../sample.js";
import { type Login, type LoginEnd, type Proof, refused, type SendLogin, signInByForm } from "./form-login.js";

export type CookiesByDomain = ReadonlyMap<string, readonly FileCookie[]>;

/** What the user has given a run to sign in with. */
export interface Credentials {
  /** Of the cookie file. */
  cookiesByDomain: CookiesByDomain;
  login: Login | null;
  /** The cookie file is of no use as it is, and a command can write it. */
  needsCookies: boolean;
  /** Runs that command, if there is one, and reads the file again. Gives text if that went wrong. */
  refreshCookies: ((signal: AbortSignal) => Promise<CookiesByDomain | string>) | null;
}

/** A sign-in by form has its cookies with it. */
type Renewal = LoginEnd | { kind: "signed-in"; cookiesByDomain?: undefined; proof?: undefined };

const USUAL_AGENT = /^crawlite\/[\d.]+$/;
const SIGNED_IN = { kind: "signed-in" } as const;

/** A run's sign-in. It owns the cookies that prove it, which are never stored. */
export class Session {
  #fromFile: CookiesByDomain;
  #fromForm: CookiesByDomain = new Map();
  #generation = 0;
  #attempt: Promise<Renewal> | null = null;
  #refusal: Renewal | null = null;
  /** No page has been served since the last sign-in. */
  #isFresh = false;
  #proof: Proof = "cookie";
  readonly #equipped = new WeakMap<CookieJar, number>();
  readonly #headers: string[];
  readonly #loginDomain: string | null;
  readonly #lost = new Sample();
  readonly #lostOrigins = new Set<string>();
  #onLost: (() => void) | null = null;

  constructor(
    private readonly credentials: Credentials,
    private readonly settings: Pick<Settings, "headers" | "loginCommand">,
    private readonly clock: Pick<Clock, "now">,
  ) {
    this.#fromFile = credentials.cookiesByDomain;
    this.#headers = headersPart(settings.headers);
    this.#loginDomain = credentials.login && domainOf(splitUrl(credentials.login.url).host);
  }

  /** Rises with each sign-in, so that a request can tell that it was made before one. */
  get generation(): number {
    return this.#generation;
  }

  get loginUrl(): string | null {
    return this.credentials.login?.url ?? null;
  }

  get isFresh(): boolean {
    return this.#isFresh;
  }

  get proof(): Proof {
    return this.#proof;
  }

  /** It has a form or a command to sign in by. */
  get canSignIn(): boolean {
    return this.credentials.login !== null || this.settings.loginCommand !== null;
  }

  get isLost(): boolean {
    return this.#lost.count > 0;
  }

  /** It was signed out at some time in this run, even if it has signed in again since. */
  get hasLapsed(): boolean {
    const { login, needsCookies } = this.credentials;
    return this.isLost || this.#generation > (login || needsCookies ? 1 : 0);
  }

  cookiesFor(domain: string): FileCookie[] {
    return [...(this.#fromFile.get(domain) ?? []), ...(this.#fromForm.get(domain) ?? [])];
  }

  /** Whether requests to this origin carry credentials, or are meant to. */
  covers({ url, domain, hostSeeds }: Origin): boolean {
    if (domain === this.#loginDomain || this.#fromFile.has(domain) || this.#fromForm.get(domain)?.length) return true;
    const hasSecret = this.#headers.length > 0 && Object.keys(this.settings.headers).some(mayHoldSecret);
    return hasSecret && hostSeeds.trusts(`${url}/`);
  }

  /** The first sign-in has yet to be made. A login page on another domain may be for any site that a seed names. */
  isDue(origin: Origin): boolean {
    const { login, needsCookies } = this.credentials;
    if (this.#generation > 0 || !(login || needsCookies)) return false;
    return origin.domain === this.#loginDomain || (origin.hostSeeds.named && this.#refusal === null);
  }

  /** Gives an origin's jar the cookies of the latest sign-in. */
  equip({ cookies, domain }: Origin): void {
    if ((this.#equipped.get(cookies) ?? 0) === this.#generation) return;
    this.#equipped.set(cookies, this.#generation);
    cookies.adopt(this.cookiesFor(domain));
  }

  identityAt({ url, domain, hostSeeds }: Origin, { userAgent, hasCredentials }: Settings): string {
    const { login } = this.credentials;
    if (!hasCredentials && this.#headers.length === 0 && USUAL_AGENT.test(userAgent)) return "";
    const parts = [
      ...(USUAL_AGENT.test(userAgent) ? [] : [userAgent]),
      ...(hostSeeds.trusts(`${url}/`) ? this.#headers : []),
      ...(this.#fromFile.get(domain) ?? []).map(({ name, value }) => `${name}=${value}`),
      ...(login ? [`${login.url} ${login.user}`] : []),
    ];
    return identityOf(parts, hasCredentials);
  }

  noteServed(isForMember: boolean): void {
    this.#isFresh = false;
    if (isForMember) this.#proof = "member";
  }

  /** Signs in, unless that has been done since `generation`. What has been refused once is not tried again. */
  renew(generation: number, send: SendLogin, stopped: AbortSignal): Promise<Renewal> {
    if (generation !== this.#generation) return Promise.resolve(SIGNED_IN);
    return (this.#attempt ??= this.#signIn(send, stopped).finally(() => (this.#attempt = null)));
  }

  noteLost({ url }: Pick<Origin, "url">, { message }: Failure): void {
    if (!this.#lostOrigins.has(url)) this.#lost.add(`${url} (${message.replace(/^sign-in: /, "")})`);
    this.#lostOrigins.add(url);
    this.#onLost?.();
  }

  onLost(listener: () => void): void {
    this.#onLost = listener;
  }

  /** For the summary. */
  note(): string | null {
    return this.isLost
      ? `not signed in to ${String(this.#lost)}. The pages behind the sign-in stay as they were.`
      : null;
  }

  async #signIn(send: SendLogin, stopped: AbortSignal): Promise<Renewal> {
    if (this.#refusal) return this.#refusal;
    const { login } = this.credentials;
    let end: Renewal = refused(
      `the site asks to sign in, although that was done${login ? "; is the password right?" : ""}`,
    );
    if (!this.#isFresh && this.#proof !== "none")
      end = await (login ? signInByForm(login, send, () => this.clock.now()) : this.#refresh(stopped));
    if (end.kind === "refused") this.#refusal = end;
    if (end.kind !== "signed-in") return end;
    this.#fromForm = end.cookiesByDomain ?? this.#fromForm;
    this.#generation++;
    this.#isFresh = true;
    this.#proof = end.proof ?? "cookie";
    return SIGNED_IN;
  }

  async #refresh(stopped: AbortSignal): Promise<Renewal> {
    const cookies =
      (await this.credentials.refreshCookies?.(stopped)) ?? "the site no longer accepts the --header that was given";
    if (stopped.aborted) return { kind: "stopped" };
    if (typeof cookies === "string") return refused(cookies);
    if (JSON.stringify([...cookies]) === JSON.stringify([...this.#fromFile]))
      return refused(
        "the cookies no longer work; renew the --cookies file, or have --login-url or --login-command do that",
      );
    this.#fromFile = cookies;
    return SIGNED_IN;
  }
}
