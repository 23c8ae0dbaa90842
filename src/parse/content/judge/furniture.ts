import { type Element, find, findAll, removeAll } from "../tree.js";
import { isNamedConsentBox } from "./consent.js";
import { isNamed, wordSet } from "./names.js";

const ROLES = wordSet("navigation banner contentinfo menu menubar search dialog alertdialog toolbar");
const CONTAINERS = wordSet("div ul ol section header footer table form aside dl");
const MENUS = wordSet("navbar navheader navfooter breadcrumb breadcrumbs sphinxsidebar megamenu");
const LANGUAGES = wordSet("lang language languages locale");
const PICKERS = wordSet("switch switcher select selector picker chooser dropdown menu list nav");
const COMMENT_FORM = /^(?:respond|comment-?_?form|comment-respond)$/i;
/** Less prose than this may outweigh a short page and still be only a footer. */
const LONG_PROSE = 400;

/** Takes out what is never content: menus, the site's footer, consent boxes, language pickers and comment forms. */
export function removeFurniture(root: Element): void {
  const suspects = new Map<Element, { prose: number; holdsMain: boolean; holdsHeading: boolean }>();
  let [mains, headings] = [0, 0];
  const visit = (element: Element, inSection: boolean): number => {
    const { name, role } = element;
    const mainsBefore = mains;
    const headingsBefore = headings;
    if (name === "main" || role === "main") mains++;
    else if (name === "h1") headings++;
    const holdsOwnFooter = inSection || name === "article" || name === "blockquote" || name === "figure";
    let prose = 0;
    const { children } = element;
    for (let at = 0; at < children.length; at++) {
      const node = children[at] ?? "";
      if (typeof node !== "string") prose += visit(node, holdsOwnFooter);
      else if (node.length > 25 && name !== "a") prose += node.trim().length;
    }
    if (element === root || !isFurniture(element, inSection)) return prose;
    suspects.set(element, { prose, holdsMain: mains > mainsBefore, holdsHeading: headings > headingsBefore });
    return isNamedConsentBox(element) && mains === mainsBefore && headings === headingsBefore ? 0 : prose;
  };
  const all = visit(root, false);
  // A name can mislead, and an element that lacks its end tag swallows the rest of the page.
  const proven = [...suspects].filter(([element, { prose, holdsMain, holdsHeading }]) => {
    if (holdsMain) return false;
    if (holdsHeading) return prose <= all / 2;
    return isNamedConsentBox(element) || prose <= LONG_PROSE || prose <= 0.8 * all;
  });
  removeAll(proven.map(([element]) => element));
}

function isFurniture(element: Element, inSection: boolean): boolean {
  const { name, role } = element;
  if (role !== "") {
    if (ROLES.has(role)) return name !== "article" && !isTabList(element);
    if (role === "tablist" || role === "note" || role.startsWith("doc-")) return false;
  }
  if (!element.isBlock && !name.includes("-")) return false;
  if (name === "nav") return !isTabList(element);
  if (name === "dialog" || (name === "footer" && !inSection)) return true;
  if (!CONTAINERS.has(name) && !name.includes("-")) return false;
  if (name === "form" && isCommentForm(element)) return true;
  if (element.className === "" && element.id === "") return name === "ul" && listsLanguages(element);
  return (
    COMMENT_FORM.test(element.id) ||
    isNamed(element, MENUS) ||
    isNamedConsentBox(element) ||
    (isNamed(element, LANGUAGES) && isNamed(element, PICKERS) && !isTabList(element)) ||
    (name === "ul" && listsLanguages(element))
  );
}

/** Only its first few levels are looked at, so that elements within each other are not read over and over. */
function near(element: Element, test: (inner: Element) => boolean, levels = 3): boolean {
  return element.children.some(
    (node) => typeof node !== "string" && (test(node) || (levels > 1 && near(node, test, levels - 1))),
  );
}

function isTabList(element: Element): boolean {
  return near(element, ({ role }) => role === "tab");
}

function listsLanguages({ children }: Element): boolean {
  const items = children.filter((node) => typeof node !== "string").slice(0, 4);
  const isTranslation = (link: Element): boolean => link.name === "a" && link.attribute("hreflang") !== undefined;
  return items.length > 1 && 2 * items.filter((item) => near(item, isTranslation, 1)).length >= items.length;
}

/** A form within a form does not exist, so each part of a page is searched once. */
function isCommentForm(form: Element): boolean {
  const isForText = find(form, ({ name }) => name === "textarea") !== null;
  return isForText && findAll(form, ({ name }) => name === "p" || name === "td" || name === "h1").length < 12;
}
