import { type Address, addressOf, wordSet, wordsIn } from "../../parse/address.js";
import { isCommandName, isDocument } from "../actions/address.js";
import { commandIn } from "../actions/verbs.js";

/** What a URL shows of being part of a site's machinery. */
export interface AddressSigns {
  /** The form of the URL, with `~` for the page that it is about, `#` for a number and `*` for any other name. */
  family: string;
  /** It is made from the address of the page that links to it, as that page's "edit" or "history" link is. */
  isDerived: boolean;
  /** It has one of the words that tools are named by. */
  namesTool: boolean;
  /** It has a parameter such as `action` or `do`, with a value in any language, or a verb before the page that it is about. */
  hasCommand: boolean;
  hasHash: boolean;
  hasQuery: boolean;
  /** It is a further page of a list. */
  isPaging: boolean;
  /** It may show one revision of some page, as `/info/5f3a9c01` does. */
  mayBeView: boolean;
}

const TOOLS =
  wordSet(`edit history revision revisions oldid diff blame annotate printable search login signin logon register
  signup lostpassword createaccount recentchanges recentchangeslinked backlink backlinks whatlinkshere replyto replytocom
  timeline bearbeiten versionen suche anmelden modifier historique recherche connexion editar historial buscar busca modifica
  cronologia cerca zoeken szukaj поиск 検索 搜索`);
/** `info.php?id=5` may well be a product, so these name a tool only as a command, or beside the page that they are about. */
const VAGUE =
  wordSet(`editor rev compare raw source print upload admin preferences recent contributions reply quote posting
  share sendmail artifact info media`);
const SHOWS = /^(?:view|show|display|read|list|browse|detail|article|page|get)/i;
const LANGUAGE = /^(?:lang|language|locale|hl)$/i;
/** Handlers are also named with no break between their words, as in `wikiedit`. */
const RUN_ON = /^[a-z]{1,5}(?:history|diff)$|^(?!cr)[a-z]{3,}edit$/;
const PAGING = /^(?:page|paged|pg|seite|start|offset|skip|after|before|cursor|pagefrom|pageuntil)$/i;
const HASH = /^(?=.*\d)(?=.*[a-f])[\da-f]{8,64}$/;
const SCRIPT = /^(?:php|aspx?|jsp|cgi|pl|cfm)$/;
const MOST_FAMILY_CHARS = 200;

/** What most URLs show, and all that needs to be known of a page that is unchanged. */
export const NO_SIGNS: AddressSigns = {
  family: "/*",
  isDerived: false,
  namesTool: false,
  hasCommand: false,
  hasHash: false,
  hasQuery: false,
  isPaging: false,
  mayBeView: false,
};

/** `foundOn` is the page that links to it. */
export function readAddress(url: string, foundOn: string | null): AddressSigns {
  if (isPlainDocument(url, foundOn)) return NO_SIGNS;
  const address = addressOf(url);
  const parameters = address.parameters.filter(({ name }) => !LANGUAGE.test(name));
  const subject = new Subject(foundOn === null ? null : addressOf(foundOn));
  const segments = subject.pathOf(address);
  const values = parameters.map(({ name, value }) => (isCommandName(name) ? value : subject.valueOf(name, value)));
  const hasQuery = parameters.length > 0;
  const isPage = isDocument(address);

  const names = [
    ...segments.slice(-2).filter((segment) => !isPage || segment.includes(":")),
    ...parameters.map(({ name }) => name),
  ];
  const handlers = parameters.filter(({ name, value }) => isHandler(name, value)).map(({ value }) => value);
  const namesTool =
    names.some((name) => isToolName(name, subject.isNamed || name.includes(":"))) ||
    handlers.some((name) => isToolName(name, true));
  const path = segments.map((segment, n) => {
    const isOpen =
      n === segments.length - 1 && !hasQuery && !segment.endsWith("~") && !(namesTool && isToolName(segment, true));
    return HASH.test(segment) ? "#" : isOpen ? "*" : segment.replace(/\d+/g, "#");
  });
  const query = parameters.map(({ name, value }, n) => {
    const shown = values[n] ?? (handlers.includes(value) && isToolName(value, true) ? value : "*");
    return `${name}=${shown}`.replace(/\d+/g, "#");
  });
  const family = `/${path.join("/")}${address.extension && hasQuery ? `.${address.extension}` : ""}${hasQuery ? `?${query.sort().join("&")}` : ""}`;
  // An article lies under its folder's address, and a topic has its forum's number beside its own.
  const namesAnother =
    path.includes("*") || parameters.some(({ value }, n) => values[n] === null && !/^[01]?$/.test(value));
  const hasHash = [...segments, ...parameters.map(({ value }) => value)].some((part) => HASH.test(part));
  return {
    family: family.replace(/\p{C}/gu, "").slice(0, MOST_FAMILY_CHARS),
    isDerived: subject.isNamed && (namesTool || !namesAnother),
    namesTool,
    hasCommand:
      isAimedAtPage(segments) || parameters.some(({ name, value }) => isCommandName(name) && !SHOWS.test(value)),
    hasHash,
    hasQuery,
    isPaging: !namesTool && (parameters.some(({ name }) => PAGING.test(name)) || PAGING.test(segments.at(-2) ?? "")),
    mayBeView: hasHash && names.some((name) => isToolName(name, true)),
  };
}

function isPlainDocument(url: string, foundOn: string | null): boolean {
  const name = url.slice(url.lastIndexOf("/"));
  return name.endsWith(".html") && !name.includes(":") && !url.includes("?") && !foundOn?.endsWith(name);
}

/** As in `/move/~`. Under a page, as in `/~/install`, a verb is as likely to head a chapter. */
function isAimedAtPage(segments: readonly string[]): boolean {
  const handler = segments.at(-1) === "~" ? segments.at(-2) : undefined;
  return handler !== undefined && commandIn(withoutNamespace(handler)) !== null;
}

function withoutNamespace(name: string): string {
  return name.slice(name.lastIndexOf(":") + 1);
}

function isToolName(name: string, evenVague: boolean): boolean {
  const words = wordsIn(withoutNamespace(name));
  if (words.length > 3 || (words.length > 1 && name.includes("-"))) return false;
  const whole = words.join("");
  return (evenVague && VAGUE.has(whole)) || [whole, ...words].some((word) => TOOLS.has(word) || RUN_ON.test(word));
}

/** A wiki puts a namespace before the name of its handlers. */
function isHandler(name: string, value: string): boolean {
  return isCommandName(name) || (value.includes(":") && name !== "id");
}

/** The names by which a page is known in its own address, and whether another address has used one. */
class Subject {
  isNamed = false;
  readonly #path: readonly string[];
  readonly #names = new Map<string, string>();

  constructor(page: Address | null) {
    const isScript = page === null || SCRIPT.test(page.extension);
    const values = page?.parameters.filter(({ name, value }) => value !== "" && !isCommandName(name)) ?? [];
    this.#path = isScript || values.length > 0 ? [] : page.segments;
    for (const { name, value } of values) this.#names.set(spelled(value), name);
    const last = this.#path.at(-1);
    if (last !== undefined) this.#names.set(spelled(last), "");
  }

  pathOf({ segments }: Address): string[] {
    const path = this.#path;
    if (path.length === 0 || path.some((segment, n) => segment !== segments[n]))
      return segments.map((segment, n) => (n === segments.length - 1 && this.valueOf("", segment)) || segment);
    this.isNamed = true;
    return ["~", ...segments.slice(path.length)];
  }

  /** The value with `~` in place of the page's name; null if that is not in it. */
  valueOf(name: string, value: string): string | null {
    const whole = spelled(value);
    const prefix = this.#names.has(whole)
      ? ""
      : whole.slice(0, Math.max(whole.indexOf(":"), whole.lastIndexOf("/")) + 1);
    const rest = whole.slice(prefix.length);
    const under = this.#names.get(rest);
    // A small number could be anybody's.
    if (under === undefined || (under !== name && /^\d\d?$/.test(rest))) return null;
    this.isNamed = true;
    return `${prefix.includes("/") ? "" : prefix}~`;
  }
}

function spelled(name: string): string {
  return name.replaceAll(" ", "_");
}
