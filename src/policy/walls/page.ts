import { folded } from "../../parse/content/words.js";
import type { ParsedPage } from "../../parse/html/page.js";
import { vendorInMarkup } from "./challenge.js";
import { namesSignIn, offersSignIn } from "./sign-in.js";
import { headlinesOf, WORDING } from "./wording.js";

/** What a page is by its own look, if it is not what its URL stands for. */
export type Wall =
  /** These three never become a page's content. */
  | { kind: "challenge"; vendor: string | null }
  | { kind: "sign-in" | "parked" }
  /** A short page with a password field, which is a wall only where it has pushed a longer one aside. */
  | { kind: "password" }
  /** A short article could say the same, so these count only on a first visit or where most of the text has gone. */
  | { kind: StandIn };

export type StandIn = "empty" | "error" | "maintenance" | "not-found";

/** The most main text that each kind of wall has. A page with more is about its subject, whatever that is. */
const MOST_CHARS = { message: 600, signIn: 900, challenge: 1500, parked: 2500, form: 120, notice: 60 };
/** A page with more links than this is part of a site, unless its title says otherwise. */
const FEW_LINKS = 12;
const MOST_BYTES = 512 * 1024;
const PARKING_SERVICES =
  /sedoparking\.com|parkingcrew\.net|bodis\.com|\/parking-lander\/|window\.park\s*=|location\.href\s*=\s*["']\/lander["']/;
const ALL_WORDING = Object.values(WORDING);

/** Whether a page that was read without its text has to be read again with it. */
export function mayBeWall({ title, links, passwords, textBytes }: ParsedPage, bytes: number): boolean {
  if (bytes > MOST_BYTES) return false;
  if (passwords > 0 || (links.length <= FEW_LINKS && textBytes <= MOST_CHARS.parked)) return true;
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
  if (chars > MOST_CHARS.parked || html.length > MOST_BYTES) return null;
  const headlines = headlinesOf(title, mainBlocks);
  const says = (wording: RegExp, lines = headlines): boolean => lines.some((line) => wording.test(line));
  const standsAlone = links.length <= FEW_LINKS;
  const markup = standsAlone ? Buffer.from(html.buffer, html.byteOffset, html.length).toString("latin1") : "";

  if (standsAlone && charsOf(blocks) <= MOST_CHARS.challenge) {
    const vendor = page.scripts > 0 || chars <= MOST_CHARS.message || page.noindex ? vendorInMarkup(markup) : null;
    const isBare = chars <= MOST_CHARS.message && links.length <= 3 && makeup.textAreas === 0;
    if (vendor !== null || (isBare && says(WORDING.challenge))) return { kind: "challenge", vendor };
  }
  const isMessage = chars <= MOST_CHARS.message;
  if (says(WORDING.parked) && (isMessage || says(WORDING.parked, headlinesOf(title, [])))) return { kind: "parked" };
  if (isMessage && PARKING_SERVICES.test(markup)) return { kind: "parked" };

  // A form to register or to change a password has more fields than one.
  if (makeup.passwords === 1 && chars <= MOST_CHARS.signIn) {
    // The labels of a form in a corner would say "Log in" too, so only the title and the first line count.
    const heads = headlinesOf(title, mainBlocks.slice(0, 1));
    const isAllThereIs = chars <= MOST_CHARS.form && pictures.length <= 1 && standsAlone;
    return { kind: isAllThereIs || says(WORDING.signIn, heads) || says(WORDING.denied) ? "sign-in" : "password" };
  }
  if (!isMessage) return null;
  const notices = [...headlines, ...mainBlocks.slice(3, 5).map(folded)].filter(
    ({ length }) => length <= MOST_CHARS.notice,
  );
  if (says(WORDING.denied, notices) && !isSubject(url, headlines)) {
    if (namesSignIn(url) || offersSignIn(url, page)) return { kind: "sign-in" };
  }
  if (says(WORDING.notFound)) return { kind: "not-found" };
  if (says(WORDING.error)) return { kind: "error" };
  if (says(WORDING.maintenance)) return { kind: "maintenance" };
  return blocks.length + pictures.length + links.length === 0 ? { kind: "empty" } : null;
}

/** `/errors/permission-denied` explains that message. */
function isSubject(url: string, headlines: readonly string[]): boolean {
  const path = url.toLowerCase().replace(/[_+]|%20/g, "-");
  return headlines.some((line) => WORDING.denied.test(line) && path.includes(line.replaceAll(" ", "-")));
}

function charsOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + line.length, 0);
}
