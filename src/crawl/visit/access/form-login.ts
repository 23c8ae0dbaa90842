import { CookieJar } from "../../../fetch/cookies.js";
import type { Failure } from "../../../model/failure.js";
import type { FetchResponse, FetchResult } from "../../../model/fetcher.js";
import { LIMITS } from "../../../model/limits.js";
import { documentOf } from "../../../parse/content/page-content.js";
import { domainOf } from "../../../parse/domain.js";
import { type LoginForm, loginFormIn } from "../../../parse/html/login-form.js";
import type { FileCookie } from "../../../parse/http/cookie-file.js";
import { splitUrl } from "../../../parse/url.js";
import { troubleOf } from "../../../policy/failure.js";
import { errorOf, failure, failureOf, redirectOf } from "../../../policy/outcome.js";
import { failureAt, lookAt, wallInAnswer } from "../../../policy/walls/answer.js";

export interface Login {
  url: string;
  user: string | null;
  password: string;
}

/** One request on the way. Gives null if the run has stopped. */
export type SendLogin = (request: {
  url: string;
  cookies: CookieJar;
  post?: { body: Uint8Array; headers: Record<string, string> };
}) => Promise<FetchResult | null>;

/** What shows that a password was accepted: a page that offers to sign out, a new cookie, or nothing. */
export type Proof = "member" | "cookie" | "none";

export type LoginEnd =
  | { kind: "signed-in"; cookiesByDomain: Map<string, FileCookie[]>; proof: Proof }
  /** The password has not been sent, and the site may answer later. */
  | { kind: "unreachable"; failure: Failure }
  | { kind: "refused"; failure: Failure }
  | { kind: "stopped" };

type Landing = { url: string; result: FetchResult; hops: number } | null;

const MOST_BYTES = 2 * 1024 * 1024;
export const loginBodyLimit = (): number => MOST_BYTES;
const OR_COMMAND = "use --login-command for such a site";

/**
 * Signs in as a browser without scripts would, and sends the password once at most. No message has anything that the
 * site wrote, since a site may echo what it was sent.
 */
export async function signInByForm(login: Login, send: SendLogin, now: () => number): Promise<LoginEnd> {
  const browsing = new Browsing(send, now);
  const page = await browsing.open(login.url);
  if (!page) return { kind: "stopped" };
  if (troubleOf(page.result) !== null) return { kind: "unreachable", failure: failureOf(page.result) };
  if (page.result.kind === "failure") return refused(`the login page gave ${errorOf(page.result)}`);
  const wall = wallInAnswer(page.url, page.result, true);
  if (wall?.kind === "blocked") return refused(`the login page is ${wall.message}`);
  const form = formIn(page.url, page.result);
  const standIn = form ? null : look(page).wall?.kind;
  if (standIn === "error" || standIn === "maintenance" || standIn === "parked")
    return { kind: "unreachable", failure: failureAt({ kind: standIn }) };
  if (!form)
    return refused(`the login page (${errorOf(page.result)}) has no form with one password field; ${OR_COMMAND}`);
  const problem = whyNotSent(login, page.url, form);
  if (problem !== null || form.action === null) return refused(problem ?? "its form has no valid address");

  const fields = new URLSearchParams(form.fields);
  if (form.userField !== null) fields.append(form.userField, login.user ?? "");
  fields.append(form.passwordField, login.password);
  const headers = {
    "content-type": "application/x-www-form-urlencoded",
    origin: splitUrl(page.url).origin,
    referer: page.url,
  };
  const before = browsing.cookieTexts();
  const landing = await browsing.open(form.action.replace(/#.*/s, ""), {
    body: Buffer.from(fields.toString()),
    headers,
  });
  if (!landing) return { kind: "stopped" };
  const { result } = landing;
  // Where it leads after a good password may well be a page that this account cannot see.
  if (landing.hops === 0 && (result.kind === "failure" || result.status >= 500))
    return refused(`its form was answered with ${result.kind === "failure" ? result.code : errorOf(result)}`);
  const isMember = look(landing).audience === "member";
  const hasNewCookie = browsing.cookieTexts().some((cookie) => !before.includes(cookie));
  const asksAgain = result.kind === "response" && formIn(landing.url, result)?.passwordField === form.passwordField;
  const wentNowhere = landing.hops === 0 && (!hasNewCookie || (result.status ?? 0) >= 400);
  if (!isMember && (asksAgain || wentNowhere))
    return refused(`the site did not accept the password${login.user === null ? "" : ` of ${login.user}`}`);
  if (before.length === 0 && !hasNewCookie) return refused(`its form set no cookie; ${OR_COMMAND}`);
  return {
    kind: "signed-in",
    cookiesByDomain: browsing.cookies(),
    proof: isMember ? "member" : hasNewCookie ? "cookie" : "none",
  };
}

export function refused(why: string): LoginEnd {
  return { kind: "refused", failure: failure("sign-in", why) };
}

function look({ url, result }: NonNullable<Landing>): ReturnType<typeof lookAt> | { wall: null; audience: null } {
  return result.kind === "response" && result.body
    ? lookAt(url, result.headers, result.body)
    : { wall: null, audience: null };
}

function formIn(url: string, { headers, body }: FetchResponse): LoginForm | null {
  return body && loginFormIn(documentOf({ url, headers, bytes: body }), url);
}

function whyNotSent(login: Login, pageUrl: string, { action, isPost, userField }: LoginForm): string | null {
  const { origin } = splitUrl(login.url);
  const other = [pageUrl, action ?? pageUrl].find((url) => !isOwnOrigin(origin, url));
  if (other !== undefined)
    return `the password would go to ${new URL(other).origin}, and goes only to the origin of --login-url`;
  if (!isPost) return `its form would put the password into a URL, or needs scripts; ${OR_COMMAND}`;
  return userField !== null && login.user === null ? "its form asks for a name; give --login-user" : null;
}

/** A site may move from http to https, and never the other way. */
function isOwnOrigin(origin: string, url: string): boolean {
  return [origin, origin.replace(/^http:/, "https:")].includes(new URL(url).origin);
}

/** A few requests with cookies of their own, so that a stale session cannot hide the form. */
class Browsing {
  readonly #jars = new Map<string, CookieJar>();

  constructor(
    private readonly send: SendLogin,
    private readonly now: () => number,
  ) {}

  /** Follows redirects. A body is sent on only within its origin. */
  async open(start: string, post?: Parameters<SendLogin>[0]["post"]): Promise<Landing> {
    for (let [url, hops] = [start, 0]; ; hops++) {
      const result = await this.send({ url, cookies: this.#jarFor(url), ...(post && { post }) });
      const next = result && redirectOf(result, url);
      if (!result || !next || hops === LIMITS.redirectHops) return result && { url, result, hops };
      const keepsBody = (result.status === 307 || result.status === 308) && isOwnOrigin(splitUrl(url).origin, next);
      [url, post] = [next, keepsBody ? post : undefined];
    }
  }

  cookies(): Map<string, FileCookie[]> {
    return new Map(Array.from(this.#jars, ([domain, jar]) => [domain, jar.list()]));
  }

  cookieTexts(): string[] {
    return [...this.cookies().values()].flat().map(({ name, value }) => `${name}=${value}`);
  }

  #jarFor(url: string): CookieJar {
    const domain = domainOf(splitUrl(url).host);
    const jar = this.#jars.get(domain) ?? new CookieJar(null, [], this.now);
    this.#jars.set(domain, jar);
    return jar;
  }
}
