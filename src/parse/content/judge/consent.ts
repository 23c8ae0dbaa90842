import { type Element, isHeading } from "../tree.js";
import { isNamed, namesOf, wordSet } from "./names.js";
import { hasPrice } from "./prices.js";

const SUBJECTS = wordSet("cookie cookies consent gdpr");
const VENDORS = wordSet(
  `onetrust cookiebot cybot cookieyes cky cmplz didomi usercentrics osano iubenda cookielaw cookiebar cookiebanner cookieconsent
  cookienotice`,
);
const BOXES = wordSet(
  "banner notice consent bar popup dialog modal message notification warning box wall overlay law sdk",
);
const ASSENT = new RegExp(
  `^(?:(?:yes,? |ok,? )?(?:i |tout |alle |alles |cookies )?(?:${[
    "accept|agree|allow|understand|got it|ok|okay|akzeptieren|zustimmen|einverstanden|verstanden|j['’]accepte|accepter|aceptar",
    "acepto|accetta|accetto|aceitar|aceito|accepteren|akkoord|akceptuję|godkänn|hyväksy|kabul et|принять|принимаю|согласен",
  ].join("|")})(?!\\p{L})|同意|接受|동의)[^?]*$`,
  "iu",
);
const TOPIC = /cookie|куки|çerez|ciasteczk|eväste|クッキー|쿠키|we and our (?:\d+ )?partners|your privacy/i;
const LABEL = /^cookies? (?:banner|consent|notice)|^cookies on /i;
const MOST = { buttons: 20, levels: 5, chars: 1500, label: 60 };
/** With fewer characters than this outside its links and buttons, a box is only the row of them. */
const LEAST_NOTICE = 15;

export function isNamedConsentBox(element: Element): boolean {
  if (element.role === "dialog" || element.role === "alertdialog" || isNamed(element, VENDORS)) return true;
  const isRegion = element.name === "section" || element.role === "region";
  if (isRegion && LABEL.test(element.attribute("aria-label") ?? "")) return true;
  const names = namesOf(element);
  if (!names.some((word) => SUBJECTS.has(word) && names.some((other) => other !== word && BOXES.has(other))))
    return false;
  // A bakery sells boxes of cookies, and a surgery has notices about consent.
  const words = wordsOf(element, MOST.chars);
  if (words === null || names.includes("gdpr")) return true;
  if (names.some((word) => word.startsWith("cookie"))) return names.includes("consent") || !hasPrice(words.all);
  return words.controls > 0 || TOPIC.test(words.all);
}

/**
 * The consent boxes that have no telling name. Each is a small box that speaks of cookies and has a button to agree.
 */
export function unnamedConsentBoxes(buttons: readonly Element[]): Element[] {
  return buttons
    .filter((button) => ASSENT.test(labelOf(button)))
    .slice(0, MOST.buttons)
    .flatMap((button) => {
      let box = button.parent;
      for (let level = 0; box?.parent && level < MOST.levels; level++, box = box.parent) {
        const words = wordsOf(box, MOST.chars);
        if (words === null) break;
        if (words.plain >= LEAST_NOTICE && TOPIC.test(words.all)) return [withTitle(box)];
      }
      return [];
    });
}

function labelOf(button: Element): string {
  if (button.name === "input") return button.attribute("value")?.slice(0, MOST.label) ?? "";
  return wordsOf(button, MOST.label)?.all.trim() ?? "";
}

/** The box's parent, if all that this adds is a heading over it. */
function withTitle(box: Element): Element {
  const { parent } = box;
  const [first, second, more] = parent?.children.filter((node) => typeof node !== "string" || node.trim() !== "") ?? [];
  const isTitle = typeof first === "object" && isHeading(first) && first.name !== "h1";
  return parent?.parent && parent.name !== "main" && isTitle && second === box && !more ? parent : box;
}

interface Words {
  /** Without those of buttons. */
  all: string;
  /** How many characters of them are outside links. */
  plain: number;
  controls: number;
}

/** Null if the element holds more than that, or the page's heading. */
function wordsOf(element: Element, most: number): Words | null {
  const words = { all: "", plain: 0, controls: 0 };
  let left = most;
  const add = (parent: Element, control: string): boolean =>
    parent.children.every((node) => {
      if (typeof node === "string") {
        const text = node.trim();
        if (text !== "" && control !== "button") words.all += `${text} `;
        if (control === "") words.plain += text.length;
        return (left -= text.length) > 0;
      }
      const isControl = node.name === "a" || node.name === "button";
      if (isControl) words.controls++;
      return --left > 0 && node.name !== "h1" && node.name !== "main" && add(node, isControl ? node.name : control);
    });
  return add(element, "") ? words : null;
}
