import { addressOf, wordSet, wordsIn } from "../../parse/address.js";
import type { ParsedPage } from "../../parse/html/page.js";
import { sourceOf } from "../../parse/html/syntax/source.js";
import { splitUrl } from "../../parse/url.js";
import { isCommandName, signsOut } from "../actions/address.js";
import { commandIn } from "../actions/verbs.js";
import { isPermanent } from "../outcome.js";

const SIGN_IN = wordSet(`login logon signin signon authenticate authorize auth sso saml register signup createaccount
  anmelden anmeldung einloggen registrieren connexion inscription iniciarsesión acceso entrar accedi inloggen aanmelden
  logowanie zaloguj prihlaseni loggain kirjaudu giriş вход ログイン 登录 로그인`);
const MAY_SIGN_OUT = /out|off|meld|conn|%|sa[il]|esci|log|sesi/i;
const SIGN_OUT_FORM = /<form\b[^<>]{0,400}?\baction=["']?[^"'<>\s]{0,300}?(?:log|sign)[_-]?o(?:ut|ff)/i;

/** Whether an address says that it is where one signs in or registers. */
export function namesSignIn(url: string): boolean {
  const { segments, parameters } = addressOf(url);
  const names = parameters.flatMap(({ name, value }) =>
    isCommandName(name) || /^(?:title|page|route|r)$/.test(name) ? value : value === "" ? name : [],
  );
  return [...segments.slice(-2), ...names].some((name) => {
    const words = wordsIn(name);
    // A longer name is an article's.
    const pairs = words.length > 3 ? [] : words.map((word, n) => word + (words[n + 1] ?? ""));
    return pairs.length > 0 && [...words, ...pairs].some((word) => SIGN_IN.has(word));
  });
}

/** Whether `gate` promises to send its visitor back to `url`, as a sign-in page in any language does. */
function returnsTo(gate: string, url: string): boolean {
  const { target } = splitUrl(url);
  const name = addressOf(url).segments.at(-1);
  return addressOf(gate).parameters.some(
    (parameter) =>
      /return|redirect|next|continue|dest|back|goto|service/i.test(parameter.name) &&
      (parameter.value === url || parameter.value === target || parameter.value === name),
  );
}

/** Whether a redirect is a demand to sign in. An article may well move to `/docs/auth`, so a permanent one takes more. */
export function leadsToSignIn(url: string, target: string, status: number, hasCredentials: boolean): boolean {
  if (namesSignIn(url)) return false;
  const [isNamed, returns] = [namesSignIn(target), returnsTo(target, url)];
  return isPermanent(status) ? isNamed && returns : isNamed || (returns && hasCredentials);
}

/** Whom a page shows that it was made for: a member, by offering to sign out, or else a guest, by offering to sign in. */
export type Audience = "member" | "guest" | null;

export function audienceOf(url: string, page: ParsedPage, html: Uint8Array): Audience {
  const labels = [...page.marked.values()].flat().flatMap((link) => link?.label ?? []);
  const isMember =
    labels.some((label) => commandIn(label) === "sign-out") ||
    page.links.some((link) => MAY_SIGN_OUT.test(splitUrl(link).target) && signsOut(link)) ||
    SIGN_OUT_FORM.test(sourceOf(html).chars);
  if (isMember) return "member";
  return page.passwords > 0 || offersSignIn(url, page) ? "guest" : null;
}

export function offersSignIn(url: string, { links }: ParsedPage): boolean {
  return links.some((link) => namesSignIn(link) || returnsTo(link, url));
}
