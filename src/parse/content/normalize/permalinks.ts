import { routeIn } from "../../url.js";
import { type Element, isHeading, type Node } from "../tree.js";
import { neighbour, shortText } from "./nodes.js";

const NAMED = /header-?link|hash-?(?:link|anchor)|id_link|permalink|anchor|heading-?link|self-?link|deep-?link/i;
const MARK = /^[¶#§🔗⚓∞\u200b\p{Variation_Selector}\p{Private_Use}\s]*$/u;
const WORDING =
  /^[^\p{L}]*(?:(?:perma(?:nent )?|direct |copy )?link(?:$| to | for )|anchor(?:$| link)|section titled)/iu;

/**
 * Takes the mark out of a link that only names the place where it stands, and leaves its id. A heading's links into
 * its own page become plain words. True if nothing of the link is needed.
 */
export function clearPermalink(link: Element, heading: Element | null, siblings: readonly Node[], at: number): boolean {
  const { href, className, id, children } = link;
  const hash = href === null ? -1 : href.indexOf("#");
  if (href === null || hash < 0) return false;
  if (children[0] === "¶" && children.length === 1 && id === "") return true;
  const isNamed = className !== "" && NAMED.test(className);
  if ((!isNamed && (heading === null || hash > 0)) || routeIn(href) !== "") return false;

  const before = neighbour(siblings, at, -1);
  const owner = heading ?? (before !== null && isHeading(before) ? before : null);
  const text = shortText(link, 200);
  const isMark = text !== null && MARK.test(text) && (text !== "" || owner !== null);
  if (isMark || (isNamed && owner !== null && WORDING.test(text ?? "") && text !== shortText(owner, 200))) {
    // GitHub prefixes each id, and has a script find it.
    if (owner !== null && id === `user-content-${href.slice(hash + 1)}`) owner.id ||= href.slice(hash + 1);
    link.href = null;
    link.children = [];
    return id === "";
  }
  const isFootnote = link.parent?.name === "sup" || /footnote/.test(className);
  if (hash === 0 && heading !== null && isHeading(heading) && !isFootnote) link.href = null;
  return false;
}
