import { type Element, find, findAll, type Node } from "../tree.js";

/** The element in which MkDocs, Docusaurus, VitePress, Starlight, Sphinx's themes and the like put what an author wrote. */
const WRITTEN_PART =
  /(?:^|\s)(?:md-content__inner|theme-doc-markdown|vp-doc|sl-markdown-content|bd-article|refentry|sect1)(?:\s|$)/;

/** What DocBook gives a title page to. */
const DIVISION =
  /^(?:set|book|article|part|reference|chapter|appendix|preface|colophon|glossary|bibliography|index|section|sect\d)$/;

/**
 * The written part of a manual's or a wiki's page, if its generator has marked that. All of it is content: its code, its
 * tables and its lists of links are its substance, where an article's would be clutter.
 */
export function manualIn(root: Element): Element | null {
  const parts: Element[] = [];
  const visit = (element: Element): void => {
    for (const node of element.children) {
      if (typeof node === "string" || node.name === "p" || node.name === "pre") continue;
      if (isWrittenPart(node)) parts.push(node);
      else visit(node);
    }
  };
  visit(root);
  const [first] = parts;
  if (!first || parts.some(({ parent }) => parent !== first.parent)) return null;
  // Asciidoctor has a `sect1` for each chapter of a page, and what comes before the first beside them.
  const isOpening = (node: Node): boolean =>
    typeof node !== "string" && (node.id === "preamble" || /^paragraph\b/.test(node.className));
  return parts.length > 1 || first.parent?.children.some(isOpening) ? first.parent : first;
}

function isWrittenPart(element: Element): boolean {
  const { className, id, role, children, parent } = element;
  const isSphinx = role === "main" && (className === "body" || className === "document" || id === "furo-main-content");
  if (isSphinx || id === "mw-content-text") return true;
  if (className === "") return false;
  const isDokuWiki =
    /^page\b/.test(className) && (parent?.parent?.id === "dokuwiki__content" || parent?.id === "dokuwiki__content");
  const isDocBook =
    DIVISION.test(className) && children.some((node) => typeof node !== "string" && node.className === "titlepage");
  return isDokuWiki || isDocBook || WRITTEN_PART.test(className);
}

/** The page's heading, where it stands outside the part that holds the content. A site's name may be an earlier `h1`. */
export function headingOutside(root: Element, part: Element): Element | null {
  const isTop = ({ name }: Element): boolean => name === "h1";
  if (find(part, isTop)) return null;
  const before = findAll(root, (element) => element === part || isTop(element));
  return before[before.indexOf(part) - 1] ?? null;
}
