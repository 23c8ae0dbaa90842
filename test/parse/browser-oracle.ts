import { parse } from "parse5";
import { normalizeUrl } from "../../src/parse/url.js";

const HTML = "http://www.w3.org/1999/xhtml";
const SVG = "http://www.w3.org/2000/svg";

function* elements(node) {
  // A template's content is not among its children, so it is left out.
  for (const child of node.childNodes ?? []) {
    if (child.tagName) yield child;
    yield* elements(child);
  }
}

const attribute = (element, name, prefix?) =>
  element.attrs.find((a) => a.name === name && (a.prefix || undefined) === prefix)?.value;

function hrefOf(element) {
  const { tagName, namespaceURI } = element;
  if (namespaceURI === SVG && tagName === "a") return attribute(element, "href") ?? attribute(element, "href", "xlink");
  if (namespaceURI !== HTML) return undefined;
  if (tagName === "a" || tagName === "area") return attribute(element, "href");
  if (tagName === "iframe" || tagName === "frame") return attribute(element, "src") || undefined;
  const isPaging = tagName === "link" && /(^|\s)(next|prev|previous)(\s|$)/i.test(attribute(element, "rel") ?? "");
  return isPaging ? attribute(element, "href") || undefined : undefined;
}

/** The title and sorted links of a page, `srcdoc` aside, by parse5, which follows the standard to the letter. */
export function readAsBrowser(html, url) {
  const all = [...elements(parse(html, { scriptingEnabled: false }))];
  const named = (name) => all.filter((element) => element.tagName === name && element.namespaceURI === HTML);
  const baseHref = named("base")
    .map((element) => attribute(element, "href"))
    .find((href) => href !== undefined);
  let base = url;
  try {
    base = new URL(baseHref ?? url, url).href;
  } catch {}
  const links = all
    .map(hrefOf)
    .filter((href) => href !== undefined)
    .map((href) => normalizeUrl(href, base))
    .filter((link) => link !== null);
  const title = named("title")[0]?.childNodes[0]?.value ?? "";
  return { title: title.replace(/[\t\n\f\r ]+/g, " ").trim() || null, links: [...new Set(links)].sort() };
}
