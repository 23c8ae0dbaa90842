import { elementsOf, findNear, shortText } from "../normalize/nodes.js";
import { type Element, find, isHeading, prune, removeAll } from "../tree.js";
import { isNamed, wordSet } from "./names.js";

const NEVER_TEXT = wordSet(
  "script template title meta base iframe object embed canvas audio video select input option source track",
);
const FOR_SCREEN_READERS =
  /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text|element-invisible|a-offscreen|skip-link)(?:\s|$)/i;
const SKIP_LINK = /^(?:skip|jump) to (?:the )?(?:main|content|navigation|search|footer|primary)\b/i;
const FOLDED = wordSet(
  "tab tabs tabbed tabpanel pane panel accordion collapse collapsible faq answer spoiler toggle expand expandable expander disclosure description details",
);
const QUESTIONS = wordSet("question title header heading trigger");
/** With less text than this in sight, a page may have its content out of sight until a script has run. */
const LEAST_IN_SIGHT = 1000;

/**
 * Takes out all that a reader could not bring to the screen. What a click unfolds stays, and keeps its `isHidden`.
 * So does the bulk of a page that waits for a script to show it, or that is there for readers without scripts.
 * It gives the tabs and all that looks like a button.
 */
export function keepVisible(root: Element): { controls: Element[] } {
  const hidden: Element[] = [];
  const controls: Element[] = [];
  const buttons: Element[] = [];
  prune(root, (element) => {
    const { name, className } = element;
    if (isDrawnAsButton(element)) buttons.push(element);
    if (name === "template" && element.attribute("shadowrootmode") !== undefined) element.name = "div";
    else if (NEVER_TEXT.has(name) || (className !== "" && isForScreenReaders(element))) return true;
    else if (isSkipLink(element)) return true;
    if (name === "noscript" || (name === "dialog" && element.attribute("open") === undefined)) element.isHidden = true;
    if (element.isHidden) hidden.push(element);
    else if (name === "button" || element.role === "tab" || element.role === "button") controls.push(element);
    return false;
  });
  if (hidden.length === 0) return { controls: [...controls, ...buttons] };

  const controlled = new Set(controls.map((control) => control.attribute("aria-controls")));
  const answers = new Set([...new Set(hidden.map(({ parent }) => parent))].flatMap(answersIn));
  const sizes = new Map<Element, number>();
  const inSight = proseIn(root, sizes);
  const shown = new Set(
    hidden.filter((element) => {
      const size = sizes.get(element) ?? 0;
      if (element.name === "noscript")
        return size > inSight && inSight < LEAST_IN_SIGHT && !asksForScripts(element, size);
      if (answers.has(element)) return true;
      return (
        size > (inSight < 200 ? 200 + inSight : Math.max(LEAST_IN_SIGHT, inSight)) || isFolded(element, controlled)
      );
    }),
  );
  removeAll(hidden.filter((element) => !shown.has(element)));
  return { controls: [...controls, ...buttons] };
}

function isDrawnAsButton(element: Element): boolean {
  const { name, href, className } = element;
  if (name === "input") return /^(?:submit|button)$/i.test(element.attribute("type") ?? "");
  if (name !== "a") return false;
  return href === null || href === "#" || href.startsWith("javascript:") || /btn|button|cookie/i.test(className);
}

function isSkipLink({ href, children: [text] }: Element): boolean {
  return href?.[0] === "#" && typeof text === "string" && SKIP_LINK.test(text.trimStart());
}

/** Where such text is all that a cell has, it stands for an icon such as a tick. */
function isForScreenReaders(element: Element): boolean {
  if (!FOR_SCREEN_READERS.test(element.className) || element.name === "h1" || element.name === "caption") return false;
  const cell = [element.parent, element.parent?.parent].find((above) => above?.name === "td");
  const text = cell ? shortText(cell, 40) : null;
  return text === null || text !== shortText(element, 40);
}

/** The hidden blocks that follow a question, or a button that unfolds them. */
function answersIn(parent: Element | null): Element[] {
  const unfolds = (element: Element): boolean => element.attribute("aria-expanded") !== undefined;
  const asks = (element: Element): boolean =>
    /[?？]$/.test(shortText(element, 200) ?? "") || (isHeading(element) && findNear(element, 2, unfolds) !== null);
  const siblings = parent ? elementsOf(parent) : [];
  return siblings.filter((element, at) => {
    const before = siblings[at - 1];
    if (!element.isHidden || !element.isBlock || element.name === "dialog" || !before || before.isHidden) return false;
    return (isHeading(before) || before.name === "button" || isNamed(before, QUESTIONS)) && asks(before);
  });
}

function asksForScripts(element: Element, size: number): boolean {
  return size < 300 && find(element, (inner) => isHeading(inner) || inner.name === "a") === null;
}

function isFolded(element: Element, controlled: ReadonlySet<string | undefined>): boolean {
  const { role, id, parent, name } = element;
  if (role === "tabpanel" || role === "region" || name === "dd" || (id !== "" && controlled.has(id))) return true;
  if (!element.isBlock || name === "dialog" || parent === null) return false;
  return isNamed(element, FOLDED) || (parent.parent !== null && isNamed(parent, FOLDED));
}

/** The length of the longer runs of text that are in sight and outside links. `sizes` gets that of each hidden part. */
function proseIn(element: Element, sizes: Map<Element, number>): number {
  let size = 0;
  for (const node of element.children) {
    if (typeof node === "string") {
      const { length } = node.length > 30 ? node.trim() : "";
      if (length > 30) size += length;
    } else if (node.isHidden) sizes.set(node, proseIn(node, sizes));
    else if (node.name !== "a" || node.children.length > 1) size += proseIn(node, sizes);
  }
  return size;
}
