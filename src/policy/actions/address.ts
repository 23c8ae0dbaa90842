import { type Address, addressOf, wordSet } from "../../parse/address.js";
import { commandIn, isAlsoNoun, type Verb, verbIn } from "./verbs.js";

/** A site puts these into a link only because following it alters something. */
const FORGERY_TOKEN =
  /(?:^|[_-]|wp)nonce$|[cx]srf|^(?:sectok|sesskey|_token|(?:form|security|request|authenticity|atl|anti_?forgery)_?(?:token|key|hash)|logouthash|my_post_key|__requestverificationtoken)$/i;
/** Some make even the token's name random. */
const RANDOM_PAIR = /^(?:[\da-f]{32}=1|(?=.*\d)[\da-f]{7,12}=[\da-f]{32})$/;
/** These also sign downloads and previews. */
const TOKEN = /token$|^(?:hash|auth|sig|signature|sesc)$/i;
/** And these name things too, so they count only beside a verb. */
const KEY = /^(?:key|t|k|code)$/i;
const RANDOM = /^(?:(?=.*\d)(?=.*[a-z])[\w+/=.,:\\-]{8,}|[\da-f]{8,})$/i;
const COMMAND_NAME =
  /^_?(?:action\d?|act|do|op|operation|cmd|command|task|mode|method|func|function|fn|a|sa|aktion|accion|acao|azione|actie|akcja)$/i;
/** Parameters whose value is a path within the site. */
const ROUTE_NAME = /^(?:r|q|route|path|controller)$/i;
/** Parameters whose value is what somebody typed or where they came from, and those whose value names a page. */
const FREE_TEXT = /^(?:s|q|query|search|tags?|keywords?|term)$|return|redirect|next|from|back|ref|continue|dest/i;
const PAGE_NAME =
  /^(?:id|title|name|page|pagename|n|topic|word|status|state|type|filter|view|tab|cat|category)$|_(?:status|type)$/i;
const FILLS_CART = /(?:cart|basket|wishlist|compare)(?:\/|\.\w{1,4}\?\w{1,12}=|\?\w{1,12}=)add[/?&]/i;
const ID = /^(?:\d+|[\da-f-]{16,}|(?=.*\d.*\d)[\da-f]{7,})$/i;
const YEAR = /^(?:19|20)\d\d$/;
const DATED = /(?:^|\/)(?:19|20)\d\d\/[01]?\d\//;
const MOST_SEGMENTS = 8;

const SCRIPTS = wordSet("php asp aspx ashx axd jsp jspa do action cgi pl cfm");
const DOCUMENTS = wordSet("html htm xhtml shtml");
const ASSETS = wordSet("png jpg jpeg gif svg webp avif ico css js mjs map woff woff2 ttf");
const FILES = wordSet("pdf txt md rst zip gz tar mp3 mp4 webm doc docx xls xlsx ppt pptx odt csv");
/** Anywhere under such a folder, "delete" is a subject. */
const MANUALS =
  wordSet(`doc docs documentation reference ref manual man help guide guides tutorial tutorials howto kb faq
  learn developer developers support commands cli functions methods glossary dictionary hilfe aide ayuda`);
/** Right under these it is one too. Further down, it is done to what is named before it. */
const COLLECTIONS = wordSet("wiki index.php blog article articles news tag tags category topics products services");
const BACK_OFFICE = wordSet("admin administrator wp-admin manage backend dashboard");
const ACCOUNT =
  /^(?:[a-z]{2}(?:[-_][a-z]{2})?|.*(?:user|account|auth|session|member|customer|sso|login|admin|konto|compte|cuenta).*|site|api|app|my|index\.php)$/i;

/**
 * Why a request for this URL would alter something or sign out, as the words of a rule; null if it would not.
 * `isStrict` is for a crawl with credentials, where a doubt is reason enough.
 */
export function actionIn(url: string, isStrict: boolean): string | null {
  // Most URLs of most sites end here.
  if (url.endsWith(".html") && !isStrict && !/\?|[^/]\/\d+(?:\/|\.html)/.test(url)) return null;
  const address = addressOf(url);
  const rule = ruleInQuery(address, isStrict) ?? ruleInPath(address, isStrict);
  return rule ?? (FILLS_CART.test(url) && !isDocument(address) ? "the word add" : null);
}

export function isCommandName(name: string): boolean {
  return COMMAND_NAME.test(name);
}

export function signsOut(url: string): boolean {
  return verbsOf(addressOf(url)).includes("sign-out");
}

/** The verbs in the places where a handler is named. */
export function verbsOf({ segments, parameters }: Address): Verb[] {
  const names = segments.slice(-2).map((segment) => commandIn(lastName(segment)));
  const commands = parameters.map(({ name, value }) =>
    isCommandName(name) ? verbIn(value) : FREE_TEXT.test(name) ? null : commandIn(lastName(value)),
  );
  return [...names, ...commands].filter((verb) => verb !== null);
}

/** It names one thing among many, as a link that acts on something has to. */
export function namesTarget({ segments, parameters }: Address): boolean {
  return parameters.length > 0 || (segments.some(isId) && !isDated(segments));
}

/** It looks like a page of a manual, an article or a file, whatever its last words. */
export function isDocument(address: Address): boolean {
  const { segments, extension, parameters } = address;
  if (ASSETS.has(extension) || FILES.has(extension)) return true;
  if (parameters.length > 0 || segments.some((segment) => BACK_OFFICE.has(segment))) return false;
  if (isInManual(address) && !segments.some(isId)) return true;
  return (
    !SCRIPTS.has(extension) &&
    (DOCUMENTS.has(extension) ||
      (isDated(segments) && isId(segments.at(-2) ?? "")) ||
      COLLECTIONS.has(segments.at(-2) ?? ""))
  );
}

/** It is made of a title's words, where `add-to-cart` is one verb. */
export function isSlug(segment: string): boolean {
  return segment.includes("-") && commandIn(segment.replaceAll("-", "")) === null;
}

function ruleInQuery(address: Address, isStrict: boolean): string | null {
  const { segments, extension, parameters } = address;
  const isHelp = MANUALS.has(segments.at(-1)?.toLowerCase() ?? "") && parameters.length === 1;
  const isAimed = parameters.length > 1;
  for (const { name, value } of parameters) {
    if ((FORGERY_TOKEN.test(name) && value !== "") || RANDOM_PAIR.test(`${name}=${value}`)) return `the token ${name}`;
    if ((TOKEN.test(name) || KEY.test(name)) && RANDOM.test(value) && !ASSETS.has(extension) && !FILES.has(extension)) {
      if ((isStrict && TOKEN.test(name)) || verbsOf(address).some((verb) => verb !== "edit"))
        return `the token ${name}`;
    }
    if (isCommandName(name)) {
      const verb = isHelp ? null : verbIn(value);
      // `action=install` may well be a page of an old site, unless it says what to install.
      const alters = verb === "alter" && (isStrict || (isAimed && commandIn(value) !== null));
      if (verb === "sign-out" || verb === "destroy" || alters) return `the command ${name}=${value}`;
    }
    const named = commandIn(name);
    // `start=20` and `archive=2015` only choose what is shown.
    if (named === "sign-out" || named === "destroy" || (named === "alter" && isStrict && !isAlsoNoun(name)))
      return `the parameter ${name}`;
    if (ROUTE_NAME.test(name) && value.includes("/")) {
      const others = parameters.filter((other) => other.name !== name);
      const rule = ruleInPath(
        { subdomain: "", segments: value.split("/"), extension: "", parameters: others },
        isStrict,
      );
      if (rule) return rule;
    }
    const said = isStrict && !FREE_TEXT.test(name) ? commandIn(lastName(value)) : null;
    if (said === "sign-out" || (said === "destroy" && isAimed && !PAGE_NAME.test(name))) return `the word ${value}`;
  }
  return null;
}

function ruleInPath(address: Address, isStrict: boolean): string | null {
  const { segments, extension } = address;
  if (ASSETS.has(extension)) return null;
  for (let at = Math.max(0, segments.length - MOST_SEGMENTS); at < segments.length; at++) {
    const segment = segments[at] ?? "";
    if (FORGERY_TOKEN.test(segment) && RANDOM.test(segments[at + 1] ?? "") && !segment.includes("-"))
      return `the token ${segment}`;
    if (actsAt(at, address, isStrict)) return `the word ${segment}`;
  }
  return null;
}

/** Whether one segment of a path is a command. */
function actsAt(at: number, address: Address, isStrict: boolean): boolean {
  const { segments, extension, parameters } = address;
  const [before = "", segment = "", after = ""] = [segments[at - 1], segments[at], segments[at + 1]];
  const isLast = at === segments.length - 1;
  const isHandler = isLast && SCRIPTS.has(extension);
  const followsId = isId(before) && !isDated(segments) && (isStrict || !YEAR.test(before));
  const precedesId = isId(after) || (after === "id" && at + 2 < segments.length);
  // Articles are named with hyphens, and handlers in every other way.
  const isCode = /^_?[a-z]+(?:_[a-z]+|[A-Z][a-z]+){0,2}$/.test(segment);
  const verb =
    commandIn(lastName(segment)) ??
    (isHandler || (isCode && (precedesId || (isStrict && isLast))) ? verbIn(segment) : null);
  if (verb === null || verb === "edit") return false;
  if (verb === "sign-out") {
    if (!isLast || FILES.has(extension)) return isStrict && !isInManual(address) && !segment.includes("-");
    if (at > 1 && isInManual(address) && isDocument(address) && !ACCOUNT.test(before)) return false;
    return isStrict || (!isDocument(address) && (at === 0 || parameters.length > 0 || ACCOUNT.test(before)));
  }

  const hasId = followsId || precedesId;
  // A manual has no page `/comment/5/delete.html`, and no file lies in a folder `delete`.
  const outweighsLook =
    !isInManual(address) && (DOCUMENTS.has(extension) ? hasId : isStrict && !isLast && FILES.has(extension));
  if (isDocument(address) && !outweighsLook) return false;
  // A forum's topic may well be called "delete my account".
  if (isSlug(segment) && !isHandler && !(hasId && (isStrict || at === 0))) return false;
  const hasQuery = isLast && parameters.length > 0;
  if (verb === "destroy")
    return (
      (isStrict && (hasQuery || !isAlsoNoun(segment))) ||
      hasId ||
      (hasQuery && (isHandler || at === 0 || parameters.some(({ name }) => /id$/i.test(name))))
    );
  // `/watch/5` and `/docs/install` show something, where `/issues/5/watch` and `/users/anna/ban` do it.
  return isStrict && (followsId || (!isAlsoNoun(segment) && (precedesId || hasQuery || (isLast && at > 0))));
}

function isInManual({ subdomain, segments }: Address): boolean {
  return [subdomain, ...segments.slice(0, -1)].some((segment) => MANUALS.has(segment.toLowerCase()));
}

function isDated(segments: readonly string[]): boolean {
  return DATED.test(`${segments.join("/")}/`);
}

function isId(segment: string): boolean {
  return ID.test(segment);
}

/** A wiki puts a namespace before the name of its handlers. */
function lastName(text: string): string {
  return text.slice(Math.max(text.lastIndexOf(":"), text.lastIndexOf("/")) + 1);
}
