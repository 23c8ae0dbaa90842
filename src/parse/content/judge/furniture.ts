import { elementsOf, findNear, shortText } from "../normalize/nodes.js";
import { type Element, find, findAll, isHeading, removeAll, textOf } from "../tree.js";
import { isNamedConsentBox } from "./consent.js";
import { isNamed, wordSet } from "./names.js";
import { isPrice } from "./prices.js";

const ROLES = wordSet("navigation banner contentinfo menu menubar search dialog alertdialog toolbar");
const CONTAINERS = wordSet("div ul ol section header footer table form aside dl details");
const MENUS = wordSet("navbar navheader navfooter breadcrumb breadcrumbs sphinxsidebar megamenu");
const LANGUAGES = wordSet("lang language languages locale");
const PICKERS = wordSet("switch switcher select selector picker chooser dropdown menu list nav");
/** What languages call themselves, as a picker does and a text about them does not. */
const ENDONYMS = wordSet(
  `English Deutsch Français Español Italiano Português Nederlands Polski Svenska Dansk Norsk Suomi Čeština Magyar Română Türkçe
  Català Русский Українська Ελληνικά 日本語 中文 简体中文 繁體中文 한국어 العربية עברית हिन्दी ไทย`,
);
const COMMENT_FORM = /^(?:respond|comment-?_?form|comment-respond)$/i;
const INVITATION =
  /^(?:(?:leave|add|post|write|submit) (?:an?|your) (?:reply|comment|answer|review)|your (?:reply|comment|answer))\b|kommentar|commentaire|comentario/i;
const CARDS = wordSet("card tile item plan");
const HEROES = wordSet("hero jumbotron");
/** Less prose than this may outweigh a short page and still be only a footer. */
const LONG_PROSE = 400;
/** Only the first few levels of a suspect are searched, so that those within each other are not read over and over. */
const LEVELS = 3;

/** An element that has the tag, role or name of furniture, and what it holds. */
interface Suspect {
  element: Element;
  prose: number;
  /** Its characters outside links. */
  plain: number;
  holdsMain: boolean;
  holdsHeading: boolean;
  isConsentBox: boolean;
}

/** Takes out what is never content: menus, the site's footer, consent boxes, language pickers and comment forms. */
export function removeFurniture(root: Element): void {
  const suspects: Suspect[] = [];
  let [mains, headings, endonyms, chars, plain] = [0, 0, 0, 0, 0];
  const visit = (element: Element, inSection: boolean): number => {
    const { name, role } = element;
    const mainsBefore = mains;
    const headingsBefore = headings;
    const endonymsBefore = endonyms;
    const charsBefore = chars;
    const plainBefore = plain;
    if (name === "main" || role === "main") mains++;
    else if (name === "h1") headings++;
    const holdsOwnFooter = inSection || name === "article" || name === "blockquote" || name === "figure";
    let prose = 0;
    const { children } = element;
    for (let at = 0; at < children.length; at++) {
      const node = children[at] ?? "";
      if (typeof node !== "string") prose += visit(node, holdsOwnFooter);
      else {
        const text = node.trim();
        if (text.length < 12 && (name === "a" || element.parent?.name === "a") && ENDONYMS.has(text)) endonyms++;
        else chars += text.length;
        if (name === "a") continue;
        plain += text.length;
        if (node.length > 25) prose += text.length;
      }
    }
    const languages = endonyms - endonymsBefore;
    const isPicker = languages > 1 && chars - charsBefore < 8 * languages && (CONTAINERS.has(name) || name === "p");
    // What stands beside a picker is not taken for a part of it.
    if (isPicker) endonyms = endonymsBefore;
    if (element === root || !(isPicker || isFurniture(element, inSection))) return prose;
    const [holdsMain, holdsHeading] = [mains > mainsBefore, headings > headingsBefore];
    const isConsentBox = isNamedConsentBox(element);
    suspects.push({ element, prose, plain: plain - plainBefore, holdsMain, holdsHeading, isConsentBox });
    return isConsentBox && !holdsMain && !holdsHeading ? 0 : prose;
  };
  const all = visit(root, false);
  // A name can mislead, and an element that lacks its end tag swallows the rest of the page.
  const proven = suspects.filter((suspect) => {
    const { element, prose, holdsMain, holdsHeading, isConsentBox } = suspect;
    if (holdsMain || (suspect.plain > 0.8 * plain && mayWrapPage(suspect))) return false;
    if (element.name === "form" && prose > 2 * LONG_PROSE && !isConsentBox) return false;
    if (holdsHeading) return prose <= all / 2;
    return isConsentBox || prose <= LONG_PROSE || prose <= 0.8 * all;
  });
  removeAll(proven.map(({ element }) => (element.name === "form" ? withInvitation(element) : element)));
}

/** If such an element has nearly all that a page says outside links, it is the page, however short that is. */
function mayWrapPage({ element, holdsHeading, isConsentBox }: Suspect): boolean {
  const { name, role } = element;
  if (isConsentBox) return holdsHeading && role !== "";
  return (
    role === "" &&
    (name === "form" || (name === "div" && isNamed(element, MENUS) && findNear(element, LEVELS, isHeading) !== null))
  );
}

function isFurniture(element: Element, inSection: boolean): boolean {
  const { name, role } = element;
  if (role !== "") {
    if (role === "banner" && (name === "section" || isNamed(element, HEROES))) return false;
    if (ROLES.has(role)) return name !== "article" && !isTabList(element);
    if (role === "tablist" || role === "note" || role.startsWith("doc-")) return false;
  }
  if (!element.isBlock && !name.includes("-")) return false;
  if (name === "nav") return !isTabList(element);
  if (name === "dialog" || (name === "footer" && !inSection && !isOwnFooter(element))) return true;
  if (!CONTAINERS.has(name) && !name.includes("-")) return false;
  if (name === "form" && isCommentForm(element)) return true;
  if (element.className === "" && element.id === "" && name !== "section")
    return name === "ul" && listsLanguages(element);
  return (
    COMMENT_FORM.test(element.id) ||
    COMMENT_FORM.test(element.className) ||
    isNamed(element, MENUS) ||
    isNamedConsentBox(element) ||
    (isNamed(element, LANGUAGES) && isNamed(element, PICKERS) && !isTabList(element) && !isPlainList(element)) ||
    (name === "ul" && listsLanguages(element))
  );
}

/** Whether a `footer` belongs to a card or holds footnotes, and so is not the site's. */
function isOwnFooter({ className, parent }: Element): boolean {
  if (className.includes("footnote")) return true;
  return parent !== null && parent.parent !== null && (parent.name === "li" || isNamed(parent, CARDS));
}

/** A list with no link or button, which therefore is no language picker. */
function isPlainList(element: Element): boolean {
  const [first] = elementsOf(element);
  return (
    first?.name === "li" &&
    first.className === "" &&
    !findNear(element, LEVELS, ({ name }) => /^(?:a|button)$/.test(name))
  );
}

function isTabList(element: Element): boolean {
  return findNear(element, LEVELS, ({ role }) => role === "tab") !== null;
}

function listsLanguages(list: Element): boolean {
  const items = elementsOf(list).slice(0, 4);
  const isTranslation = (link: Element): boolean => link.name === "a" && link.attribute("hreflang") !== undefined;
  return items.length > 1 && 2 * items.filter((item) => findNear(item, 1, isTranslation)).length >= items.length;
}

/** A form within a form does not exist, so each part of a page is searched once. */
function isCommentForm(form: Element): boolean {
  if (find(form, ({ name }) => name === "textarea") === null) return false;
  // An order may have a field for a gift's message.
  if (find(form, ({ children }) => children.some((node) => typeof node === "string" && isPrice(node.trim()))))
    return false;
  return findAll(form, ({ name }) => name === "p" || name === "td" || name === "h1").length < 12;
}

/** A form's parent, if all else that this holds is a heading that asks for comments, and a note. */
function withInvitation(form: Element): Element {
  const { parent } = form;
  if (!parent?.parent || parent.children.length > 9) return form;
  const [heading, ...notes] = elementsOf(parent).filter((element) => element !== form);
  if (!heading || !isHeading(heading) || heading.name === "h1") return form;
  const isNote = (node: Element): boolean => node.name === "p" && shortText(node, 200) !== null;
  return notes.length < 2 && notes.every(isNote) && INVITATION.test(textOf(heading).trim()) ? parent : form;
}
