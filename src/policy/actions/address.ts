import { type Address, addressOf, wordSet, wordsIn } from "../../parse/address.js";
import { commandIn, type Verb, verbIn } from "./verbs.js";

/** A site puts these into a link only because following it alters something. */
const FORGERY_TOKEN =
  /nonce$|[cx]srf|^(?:sectok|sesskey|_token|(?:form|security|request|authenticity|atl|anti_?forgery)_?(?:token|key|hash)|logouthash|my_post_key|__requestverificationtoken)$/i;
/** These also sign downloads and previews. */
const TOKEN = /token$|^(?:hash|auth|sig|signature|sesc)$/i;
/** And these name things too, so they count only beside a verb. */
const KEY = /^(?:key|t|k|code)$/i;
const RANDOM = /^(?=.*\d)(?=.*[a-z])[\w+/=.,:\\-]{8,}$/i;
const COMMAND_NAME =
  /^_?(?:action\d?|act|do|op|operation|cmd|command|task|mode|method|func|function|fn|a|sa|aktion|accion|acao|azione|actie|akcja)$/i;
/** Parameters whose value is a path within the site. */
const ROUTE_NAME = /^(?:r|q|route|path|controller)$/i;
/** Parameters whose value is what somebody typed, or where they came from. */
const FREE_TEXT = /^(?:s|q|query|search|tags?|keywords?|term)$|return|redirect|next|from|back|ref|continue|dest/i;
const FILLS_CART = /(?:cart|basket|wishlist|compare)(?:\/|\.\w+\?\w+=|\?\w+=)add[/?&]/i;
const ID = /^(?:\d+|[\da-f-]{16,}|(?=.*\d.*\d)[\da-f]{7,})$/i;
const DATED = /(?:^|\/)(?:19|20)\d\d\/[01]?\d\//;

const SCRIPTS = wordSet("php asp aspx ashx axd jsp jspa do action cgi pl cfm");
const DOCUMENTS = wordSet("html htm xhtml shtml");
const FILES =
  wordSet(`png jpg jpeg gif svg webp avif ico css js mjs map woff woff2 ttf pdf txt md rst zip gz tar mp3 mp4
  webm doc docx xls xlsx ppt pptx odt csv`);
/** Under such a folder, "delete" is a subject. */
const MANUALS =
  wordSet(`doc docs documentation reference ref manual man help guide guides tutorial tutorials howto kb faq
  learn developer developers support commands cli functions methods blog article articles news tag tags category topics glossary dictionary hilfe aide ayuda`);

/**
 * Why a request for this URL would alter something or sign out, as the words of a rule; null if it would not.
 * `isStrict` is for a crawl with credentials, where a doubt is reason enough.
 */
export function actionIn(url: string, isStrict: boolean): string | null {
  // Most URLs of most sites end here.
  if (url.endsWith(".html") && !isStrict && !url.includes("?")) return null;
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
  return parameters.length > 0 || (segments.some(isId) && !DATED.test(`${segments.join("/")}/`));
}

/** It looks like a page of a manual or a file, whatever its words. */
export function isDocument({ subdomain, segments, extension, parameters }: Address): boolean {
  if (FILES.has(extension)) return true;
  if (parameters.length > 0 || SCRIPTS.has(extension)) return false;
  if (DOCUMENTS.has(extension) || DATED.test(`${segments.join("/")}/`)) return true;
  const isInManual = [subdomain, ...segments.slice(0, -1)].some((segment) => MANUALS.has(segment.toLowerCase()));
  return (isInManual && !segments.some(isId)) || /^(?:wiki|index\.php)$/i.test(segments.at(-2) ?? "");
}

function ruleInQuery(address: Address, isStrict: boolean): string | null {
  const { segments, extension, parameters } = address;
  const isHelp = MANUALS.has(segments.at(-1)?.toLowerCase() ?? "") && parameters.length === 1;
  for (const { name, value } of parameters) {
    if (FORGERY_TOKEN.test(name) && value !== "") return `the token ${name}`;
    if ((TOKEN.test(name) || KEY.test(name)) && RANDOM.test(value) && !FILES.has(extension)) {
      if ((isStrict && TOKEN.test(name)) || verbsOf(address).some((verb) => verb !== "edit"))
        return `the token ${name}`;
    }
    if (isCommandName(name)) {
      const verb = isHelp ? null : verbIn(value);
      // `action=install` may well be a page of an old site, unless it says what to install.
      const isAimed = verb === "alter" && (isStrict || (parameters.length > 1 && commandIn(value) !== null));
      if (verb === "sign-out" || verb === "destroy" || isAimed) return `the command ${name}=${value}`;
    }
    const named = commandIn(name);
    // `start=20` and `archive=2015` only choose what is shown.
    const alters =
      named === "alter" && isStrict && !/^(?:start|stop|archive|set|run|block|flag|complete|done)$/i.test(name);
    if (named === "sign-out" || named === "destroy" || alters) return `the parameter ${name}`;
    if (ROUTE_NAME.test(name) && value.includes("/")) {
      const others = parameters.filter((other) => other.name !== name);
      const rule = ruleInPath(
        { subdomain: "", segments: value.split("/"), extension: "", parameters: others },
        isStrict,
      );
      if (rule) return rule;
    }
    if (isStrict && !FREE_TEXT.test(name) && commandIn(lastName(value)) === "sign-out") return `the word ${value}`;
  }
  return null;
}

function ruleInPath(address: Address, isStrict: boolean): string | null {
  const { segments, extension, parameters } = address;
  if (FILES.has(extension)) return null;
  const isHandler = SCRIPTS.has(extension);
  for (let at = Math.max(0, segments.length - 3); at < segments.length; at++) {
    const segment = segments[at] ?? "";
    const isLast = at === segments.length - 1;
    const [followsId, precedesId] = [isId(segments[at - 1] ?? ""), isId(segments[at + 1] ?? "")];
    const isAimed = followsId || precedesId || (isLast && parameters.length > 0);
    if (!isLast && !isAimed) continue;
    // Articles are named with hyphens, and handlers in every other way.
    const isCode = /^[a-z]+(?:_[a-z]+|[A-Z][a-z]+){0,2}$/.test(segment);
    const isName = (isLast && isHandler) || (isCode && (precedesId || (isStrict && isLast)));
    const verb = commandIn(lastName(segment)) ?? (isName ? verbIn(segment) : null);
    if (verb === null || verb === "edit") continue;
    if (verb === "sign-out" && isStrict) return `the word ${segment}`;
    // A forum's topic may well be called "delete my account".
    if (isDocument(address) || (isSlug(segment) && verb !== "sign-out" && !(isStrict && followsId))) continue;
    // `/watch/5` and `/archive?year=2015` show something, where `/issues/5/watch` does it.
    const isShown =
      verb === "alter" && !followsId && /^(?:watch|archive|set|run|star|flag|block|start|stop|pin)$/i.test(segment);
    if (verb === "alter" ? isStrict && isAimed && !isShown : verb === "sign-out" || isAimed || isStrict)
      return `the word ${segment}`;
  }
  return null;
}

/** It is made of a title's words, where `add-to-cart` is one verb. */
export function isSlug(segment: string): boolean {
  return segment.includes("-") && commandIn(segment.replaceAll("-", "")) === null;
}

function isId(segment: string): boolean {
  return ID.test(segment);
}

/** A wiki puts a namespace before the name of its handlers. */
function lastName(text: string): string {
  return text.slice(Math.max(text.lastIndexOf(":"), text.lastIndexOf("/")) + 1);
}
