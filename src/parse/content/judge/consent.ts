import type { Element } from "../tree.js";
import { isNamed, namesOf, wordSet } from "./names.js";

const SUBJECTS = wordSet("cookie cookies consent gdpr");
const VENDORS = wordSet("onetrust cookiebot cybot cookieyes cky cmplz didomi usercentrics osano iubenda cookielaw");
const BOXES = wordSet(
  "banner notice consent bar popup dialog modal message notification warning box wall overlay law sdk",
);
const ASSENT =
  /^\s*(?:(?:i |tout |alle |alles )?(?:accept|agree|allow|akzeptier|zustimm|j'accept|acept|accett|aceit|akkoord)|got it|ok(?:ay)?\s*$|einverstanden)/i;
const MOST = { buttons: 20, levels: 5, chars: 1500 };

export function isNamedConsentBox(element: Element): boolean {
  if (element.role === "dialog" || element.role === "alertdialog" || isNamed(element, VENDORS)) return true;
  const names = namesOf(element);
  return names.some((word) => SUBJECTS.has(word) && names.some((other) => other !== word && BOXES.has(other)));
}

/** Those that have no telling name: a button to agree, in a small box that speaks of cookies. */
export function unnamedConsentBoxes(buttons: readonly Element[]): Element[] {
  return buttons
    .filter((button) => ASSENT.test(shortTextOf(button, 100) ?? ""))
    .slice(0, MOST.buttons)
    .flatMap((button) => {
      let box = button.parent;
      for (let level = 0; box?.parent && level < MOST.levels; level++, box = box.parent) {
        const text = shortTextOf(box, MOST.chars);
        if (text === null) break;
        if (text.length > 60 && /cookie/i.test(text.slice(0, -30))) return [box];
      }
      return [];
    });
}

/** Null if the element holds more than that, or the page's heading. */
function shortTextOf(element: Element, most: number): string | null {
  let [text, left] = ["", most];
  const add = (parent: Element): boolean =>
    parent.children.every((node) => {
      if (typeof node !== "string") return --left > 0 && node.name !== "h1" && node.name !== "main" && add(node);
      const words = node.trim();
      text += words === "" ? "" : `${words} `;
      return (left -= words.length) > 0;
    });
  return add(element) ? text : null;
}
