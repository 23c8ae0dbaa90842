import { type Element, isHeading, type Node } from "../tree.js";
import { neighbour, shortText } from "./nodes.js";

const NAMED = /header-?link|hash-?(?:link|anchor)|id_link|permalink|anchor|heading-?link|self-?link|deep-?link/i;
const MARK = /^[¶#§🔗⚓∞\u200b\p{Variation_Selector}\p{Private_Use}\s]*$/u;
const WORDING =
  /^[^\p{L}]*(?:(?:perma(?:nent )?|direct |copy )?link(?:$| to | for )|anchor(?:$| link)|section titled)/iu;

/**
 * Takes the mark out of a link that only names the place where it stands, and leaves its id. A heading that links to
 * itself keeps its words. True if nothing of the link is needed.
 */
export function clearPermalink(link: Element, heading: Element | null, siblings: readonly Node[], at: number): boolean {
  const { href, className, id } = link;
  const hash = href === null ? -1 : href.indexOf("#");
  if (href === null || hash < 0 || /^#!?\//.test(href.slice(hash))) return false;
  if (className === "headerlink" && id === "" && link.children[0] === "¶") return true;
  const isNamed = className !== "" && NAMED.test(className);
  if (!isNamed && (heading === null || hash > 0))
    return link.children[0] === "¶" && link.children.length === 1 && id === "";
  const text = shortText(link, 200);
  const fragment = href.slice(hash + 1);
  if (text !== null && (MARK.test(text) || (isNamed && WORDING.test(text)))) {
    if (
      text === "" &&
      heading === null &&
      link.children.some((node) => typeof node !== "string" && node.name === "img")
    )
      return false;
    // GitHub prefixes each id, and has a script find it.
    const owner = heading ?? neighbour(siblings, at, -1);
    if (id === `user-content-${fragment}` && owner !== null && isHeading(owner)) owner.id ||= fragment;
    link.href = null;
    link.children = [];
    return id === "";
  }
  if (hash === 0 && heading !== null && isHeading(heading) && text !== null && text === shortText(heading, 200))
    link.href = null;
  return false;
}
