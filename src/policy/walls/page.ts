import { charsOf, folded } from "../../parse/content/words.js";
import type { ParsedPage } from "../../parse/html/page.js";
import { sourceOf } from "../../parse/html/syntax/source.js";
import { splitUrl } from "../../parse/url.js";
import { vendorInMarkup } from "./challenge.js";
import { namesSignIn, offersSignIn } from "./sign-in.js";
import { headlinesOf, WORDING } from "./wording.js";

/** What a page is by its own look, if it is not what its URL stands for. */
export type Wall =
  /** A challenge, a sign-in page and a parked domain never become a page's content. */
  | { kind: "challenge"; vendor: string | null }
  | { kind: "sign-in" | "parked" }
  /** It may be a sign-in page, and is a wall where it has pushed most of a page's text aside. */
  | { kind: "maybe-sign-in" }
  /** A short article could say the same, so these count only on a first visit or where most of the text has gone. */
  | { kind: StandIn };

export type StandIn = "empty" | "bare" | "error" | "maintenance" | "not-found";

/** The most main text that each kind of wall has. A page with more is about its subject, whatever that is. */
const MOST_CHARS = { form: 120, bare: 200, message: 600, signIn: 900, challenge: 1500, any: 2500 };
/** A page with more links than this is part of a site, unless its title says otherwise. */
const FEW_LINKS = 12;
const MOST_BYTES = 512 * 1024;
const PARKING_SERVICES =
  /sedoparking\.com|parkingcrew\.net|bodis\.com|\/parking-lander\/|window\.park\s*=|location\.href\s*=\s*["']\/lander["']/;
const SENDS_TO_SIGN_IN =
  /location(?:\.href|\.replace|\.assign)?\s?[=(]\s?["'][^"']{0,200}(?:log-?in|sign[-_]?in|sso|authorize)/i;
const SIGN_IN: Wall = { kind: "sign-in" };
const MAYBE_SIGN_IN: Wall = { kind: "maybe-sign-in" };
const ALL_WORDING = Object.values(WORDING);

/** Whether a page that was read without its text has to be read again with it. */
export function mayBeWall({ title, links, passwords, textBytes }: ParsedPage, bytes: number): boolean {
  if (bytes > MOST_BYTES) return false;
  if (passwords > 0 || (links.length <= FEW_LINKS && textBytes <= MOST_CHARS.any)) return true;
  return headlinesOf(title, []).some((line) => ALL_WORDING.some((wording) => wording.test(line)));
}

/** It says no more than a message would. */
export function isBrief({ mainBlocks }: ParsedPage): boolean {
  return mainBlocks.length <= MOST_CHARS.message && charsOf(mainBlocks) <= MOST_CHARS.message;
}

/** `page` must have been read with its text. */
export function wallOf(url: string, page: ParsedPage, html: Uint8Array): Wall | null {
  const { title, mainBlocks, blocks, links, pictures, makeup } = page;
  const chars = charsOf(mainBlocks);
  if (chars > MOST_CHARS.any || html.length > MOST_BYTES) return null;
  const headlines = headlinesOf(title, mainBlocks);
  const says = (wording: RegExp): boolean => headlines.some((line) => wording.test(line));
  const [standsAlone, isMessage] = [links.length <= FEW_LINKS, chars <= MOST_CHARS.message];
  const markup = standsAlone ? sourceOf(html).chars : "";

  if (standsAlone && charsOf(blocks) <= MOST_CHARS.challenge) {
    const vendor = vendorInMarkup(markup);
    // A form that has fields of its own only uses a captcha.
    const isBare = isMessage && links.length <= 3 && makeup.textFields === 0;
    if (vendor !== null || (isBare && says(WORDING.challenge))) return { kind: "challenge", vendor };
  }
  const host = splitUrl(url).host.replace(/^www\./, "");
  const namesHost = headlines.some((line) => line.includes(host));
  const isForSale = headlines.some(
    (line) => line.startsWith(`${host} is for sale`) || line.startsWith(`${host} may be for sale`),
  );
  if (isForSale || ((isMessage || namesHost) && says(WORDING.parked)) || (isMessage && PARKING_SERVICES.test(markup)))
    return { kind: "parked" };

  const signIn = signInWall(url, page, chars, markup);
  if (signIn || !isMessage) return signIn;
  // `/glossary/404-not-found` explains that message.
  if (says(WORDING.notFound) && !(chars > MOST_CHARS.form && /404|not-?found/i.test(splitUrl(url).target)))
    return { kind: "not-found" };
  const notice = noticeIn(headlines);
  if (notice || links.length + pictures.length > 0 || chars > MOST_CHARS.bare) return notice;
  return { kind: blocks.length === 0 ? "empty" : "bare" };
}

/** For the short body of a type that is not HTML. */
export function wallInText(text: string): { kind: StandIn } | null {
  if (/^\s*\{[^]*"errors?"\s*:\s*(?!\s|null|false|0|""|\[\s*\])/.test(text)) return { kind: "error" };
  return noticeIn(headlinesOf(null, text.trim().split(/\r?\n/)));
}

function noticeIn(headlines: readonly string[]): { kind: StandIn } | null {
  const kind = (["error", "maintenance"] as const).find((each) => headlines.some((line) => WORDING[each].test(line)));
  return kind ? { kind } : null;
}

function signInWall(url: string, page: ParsedPage, chars: number, markup: string): Wall | null {
  const { title, mainBlocks, links, pictures, makeup } = page;
  // The labels of a form in a corner would say "Log in" too, so only the title and the first line count.
  const heads = headlinesOf(title, mainBlocks.slice(0, 1));
  const notices = [...heads, ...mainBlocks.slice(1, 5).map((line) => folded(line.slice(0, MOST_CHARS.bare)))];
  const invites = heads.some((line) => WORDING.invitation.test(line));
  const denial = notices.find((line) => WORDING.denied.test(line));
  const isMessage = chars <= MOST_CHARS.message;
  if (makeup.passwords > 0 && (invites || denial)) return SIGN_IN;
  // A form to register or to change a password has more fields than one.
  if (makeup.passwords === 1 && chars <= MOST_CHARS.signIn) {
    const isAllThereIs = chars <= MOST_CHARS.form && pictures.length <= 1 && links.length <= FEW_LINKS;
    return isAllThereIs || heads.some((line) => WORDING.signIn.test(line)) ? SIGN_IN : MAYBE_SIGN_IN;
  }
  if (makeup.passwords > 1 && chars <= MOST_CHARS.signIn) return MAYBE_SIGN_IN;
  if (invites) return isMessage && makeup.textFields > 0 ? SIGN_IN : MAYBE_SIGN_IN;
  if (!isMessage) return null;
  // `/errors/permission-denied` explains that message.
  const isSubject =
    denial &&
    url
      .toLowerCase()
      .replace(/[_+]|%20/g, "-")
      .includes(denial.replaceAll(" ", "-"));
  if (denial && !isSubject && (namesSignIn(url) || offersSignIn(url, page))) return SIGN_IN;
  const onlyLeadsThere = links.length > 0 ? links.every(namesSignIn) : SENDS_TO_SIGN_IN.test(markup);
  return onlyLeadsThere && chars <= MOST_CHARS.form ? MAYBE_SIGN_IN : null;
}
