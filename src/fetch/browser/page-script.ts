import { setTimeout as pause } from "node:timers/promises";
import type { Page } from "playwright-core";

/** How often, and how far apart, a call is tried again while a page replaces its document. */
const MOST_WORLDS = 10;
const REPLACING_MS = 100;

/** How a page stands at one moment. */
export interface PageLook {
  /** Its HTML has not yet been read to the end. */
  isLoading: boolean;
  /** Differs when nodes or text have come or gone. */
  shape: string;
  /** How much text it has. */
  chars: number;
  /** Its first screen says that something is being loaded. */
  showsWaiting: boolean;
}

/** What runs in the page. None of it recurses, since a script can nest elements to any depth. */
const SOURCE = String.raw`
const UNSEEN = /^(?:script|style|noscript|title)$/;
const WAITING_TEXT = /^(?:loading|please wait|chargement|cargando|carregando|caricamento|wird geladen|laden|загрузка|加载中|読み込み中|로딩)(?:[\s\p{L},]{0,30}(?:\.\.\.|…)|[\s.]*)$/iu;
const WAITING_ELEMENT = '[aria-busy="true"], [class*="spinner" i], [class*="skeleton" i]';
const MOST_STEPS = 100;
const MOST_PANES = 3;
/** How high each pane was when it was last scrolled through, and where it stood at first. */
const scrolled = new Map();

function* allNodes() {
  const roots = [document];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      if (node.shadowRoot instanceof ShadowRoot) roots.push(node.shadowRoot);
      yield node;
    }
  }
}

function isInSight(element) {
  if (!element?.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true })) return false;
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function look() {
  let [nodes, chars, showsWaiting] = [0, 0, false];
  for (const node of allNodes()) {
    nodes++;
    if (!(node instanceof Text)) showsWaiting ||= Element.prototype.matches.call(node, WAITING_ELEMENT) && isInSight(node);
    else if (!UNSEEN.test(node.parentNode.localName)) {
      const text = node.data.trim();
      chars += text.length;
      showsWaiting ||= text.length < 60 && WAITING_TEXT.test(text) && isInSight(node.parentElement ?? node.parentNode.host);
    }
  }
  return { isLoading: document.readyState === "loading", shape: nodes + " " + chars, chars, showsWaiting };
}

function shownChildren(element) {
  if (element.shadowRoot instanceof ShadowRoot) return element.shadowRoot.childNodes;
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : element.childNodes;
}

/** A copy of the page as it is shown: shadow roots in their hosts, and slotted nodes in their slots' places. */
function flattened() {
  // In a document with no window, a copy runs no constructor and loads nothing.
  const copy = document.implementation.createHTMLDocument();
  copy.documentElement.remove();
  const waiting = [[document.documentElement, copy, false]];
  while (waiting.length > 0) {
    const [node, parent, isInShadow] = waiting.pop();
    const name = node instanceof Element ? node.localName : "";
    // A component's styles would be repeated with each use of it, and apply to the whole copy.
    if (!node || name === "noscript" || (isInShadow && (name === "style" || name === "link"))) continue;
    const isPlace = isInShadow && name === "slot" && !node.hidden;
    const made = isPlace ? parent : parent.appendChild(copy.importNode(node, name === "template"));
    if (name === "" || name === "template") continue;
    const children = shownChildren(node);
    const inShadow = isInShadow || node.shadowRoot instanceof ShadowRoot;
    for (let n = children.length - 1; n >= 0; n--) waiting.push([children[n], made, inShadow]);
  }
  return copy;
}

function html() {
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  return doctype + (flattened().documentElement?.outerHTML ?? "");
}

function has(selector) {
  try {
    if (document.querySelector(selector)) return true;
  } catch {
    return null;
  }
  return [...allNodes()].some((node) => node.shadowRoot instanceof ShadowRoot) && flattened().querySelector(selector) !== null;
}

/** The page itself, and the largest elements that scroll by themselves, as the main part of an application does. */
function panes() {
  const overflows = (pane) => pane?.scrollHeight > pane?.clientHeight + 1;
  const isPane = (node) =>
    node instanceof Element && node.clientHeight >= innerHeight / 4 && overflows(node) && /auto|scroll/.test(getComputedStyle(node).overflowY);
  const area = (pane) => pane.clientWidth * pane.clientHeight;
  const inner = [...allNodes()].filter(isPane).sort((a, b) => area(b) - area(a)).slice(0, MOST_PANES);
  return [...new Set([document.scrollingElement, ...inner])].filter(overflows);
}

/** Observers hear of a scroll after the next frame. */
const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

const grownPanes = () => panes().filter((pane) => pane.scrollHeight > (scrolled.get(pane)?.height ?? 0));

/** A page that forbids itself scripts loads nothing, and would never call back after a frame. */
const hasGrown = () => !matchMedia("(scripting: none)").matches && grownPanes().length > 0;

async function scrollDown() {
  const ways = grownPanes().map((pane) => {
    const { scrollTop: from, scrollHeight: height, clientHeight } = pane;
    scrolled.set(pane, { start: from, ...scrolled.get(pane), height });
    const length = Math.max(height - clientHeight - from, 0) + 1;
    return { pane, from, length, steps: Math.ceil(length / (0.9 * clientHeight)) };
  });
  const steps = Math.min(Math.max(0, ...ways.map((way) => way.steps)), MOST_STEPS);
  for (let step = 1; step <= steps; step++) {
    for (const { pane, from, length } of ways) pane.scrollTo({ top: from + (length * step) / steps, behavior: "instant" });
    await frame();
  }
}

async function scrollBack() {
  for (const [pane, { start }] of scrolled) pane.scrollTo({ top: start, behavior: "instant" });
  await frame();
}`;

export interface PageScript {
  look(): Promise<PageLook>;
  /** With shadow roots flattened into it, and without `noscript`. */
  html(): Promise<string>;
  /** Null if the browser does not know the selector. */
  has(selector: string): Promise<boolean | null>;
  /** Whether there is more to scroll through. */
  hasGrown(): Promise<boolean>;
  /** Scrolls what has grown to where it ends now, a screen at a time. */
  scrollDown(): Promise<void>;
  scrollBack(): Promise<void>;
}

/** It runs in a world of its own, which shares the page's elements and nothing that the page's scripts have redefined. */
export async function scriptIn(page: Page): Promise<PageScript> {
  const session = await page.context().newCDPSession(page);
  const evaluate = (contextId: number, expression: string) =>
    session.send("Runtime.evaluate", { expression, contextId, awaitPromise: true, returnByValue: true });
  const openWorld = async (): Promise<number> => {
    const { frameTree } = await session.send("Page.getFrameTree");
    const { executionContextId } = await session.send("Page.createIsolatedWorld", { frameId: frameTree.frame.id });
    await evaluate(executionContextId, SOURCE);
    return executionContextId;
  };
  let world: number | undefined;
  /** A world ends with its document, which a script can replace with no request, as by a `javascript:` URL. */
  const inWorld = async (expression: string, triesLeft: number): ReturnType<typeof evaluate> => {
    try {
      return await evaluate((world ??= await openWorld()), expression);
    } catch (error) {
      if (triesLeft === 0 || page.isClosed()) throw error;
      world = undefined;
      await pause(REPLACING_MS);
      return inWorld(expression, triesLeft - 1);
    }
  };
  const run = async <Value>(expression: string): Promise<Value> => {
    const { result, exceptionDetails } = await inWorld(expression, MOST_WORLDS);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value as Value;
  };
  return {
    look: () => run("look()"),
    html: () => run("html()"),
    has: (selector) => run(`has(${JSON.stringify(selector)})`),
    hasGrown: () => run("hasGrown()"),
    scrollDown: () => run("scrollDown()"),
    scrollBack: () => run("scrollBack()"),
  };
}
