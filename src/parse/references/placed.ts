// The addresses of a page or a style sheet as someone who has to mend one needs them: as written, and with their lines.
import { LIMITS } from "../../model/limits.js";
import type { Response } from "../content/page-content.js";
import { addAnchors } from "../html/anchors.js";
import { utf8Source } from "../html/charset.js";
import { LinkResolver } from "../html/link-resolver.js";
import { ATTRIBUTE } from "../html/syntax/attributes.js";
import type { Tokenizer } from "../html/syntax/tokenizer.js";
import { contentType } from "../http/media-type.js";
import type { Routes } from "../routes.js";
import { cssReferences, decodeCss } from "./css.js";
import { mayRefer, type Reference, referencesOf, type Use } from "./html.js";
import { type WrittenTag, writtenTags } from "./tags.js";

/** Its strings may be slices of its page. */
export interface PlacedAddress {
  use: Use;
  /** As written, with character references and CSS escapes undone. */
  address: string;
  /** Normalised. Null if it is invalid or not http(s). */
  url: string | null;
  line: number;
}

export interface Scanned {
  addresses: PlacedAddress[];
  /** Its ids and names. Null if fragments mean nothing in it: it is no page, or one that only sends its reader on. */
  anchors: string[] | null;
}

export interface ScanOptions {
  routes: Routes;
  /** Leaves out all but the links that have a fragment, and is much quicker. */
  onlyFragments?: boolean;
}

/** Finds a page's addresses and anchors in one pass. */
export function scanPage({ url, headers, bytes }: Response, { routes, onlyFragments = false }: ScanOptions): Scanned {
  const type = contentType(headers);
  const { source, encoding } = utf8Source(bytes, type);
  const refers = onlyFragments ? hasFragment : mayRefer(source, true);
  const anchors: string[] = [];
  // Only the tags that are picked tell whether they stand in a template.
  const hasTemplate = /<template/i.test(source.chars);
  const tags = writtenTags(source, type?.essence === "application/xhtml+xml", (tokens) => {
    if (!hasTemplate) addAnchors(tokens, anchors);
    else if (tokens.attributes.has(ATTRIBUTE.id) || tokens.tag.name === "a") return true;
    return tokens.tag.name === "base" || tokens.tag.name === "meta" || refers(tokens);
  }).filter(({ isInert }) => !isInert);

  const base = tags.find(({ name, attributes }) => name === "base" && attributes.has("href"))?.attributes.get("href");
  const resolve = resolverOf(new LinkResolver(url, base?.value, encoding, routes));
  const lineAt = lineFinder(source.chars);
  const addresses: PlacedAddress[] = [];
  let sendsOn = false;
  for (const tag of tags) {
    if (hasTemplate) anchors.push(...anchorsOf(tag));
    const lineOf = linesIn(tag, lineAt);
    for (const reference of addresses.length < LIMITS.linksPerPage ? referencesOf(tag) : []) {
      const { use, address } = reference;
      sendsOn ||= tag.name === "meta" && reference.attribute === "content";
      if (onlyFragments && !(isPageUse(use) && address.includes("#"))) continue;
      addresses.push({ use, address, url: resolve(address), line: lineOf(reference) });
    }
  }
  return { addresses, anchors: sendsOn ? null : anchors };
}

export function scanStyleSheet({ url, headers, bytes }: Response): Scanned {
  const css = decodeCss(bytes, headers);
  const [resolve, lineAt] = [resolverOf(new LinkResolver(url, undefined, "utf-8")), lineFinder(css)];
  const addresses = cssReferences(css)
    .slice(0, LIMITS.linksPerPage)
    .map(({ address, start }) => ({ use: "asset" as const, address, url: resolve(address), line: lineAt(start) }));
  return { addresses, anchors: null };
}

/** Whether it names a page to be shown, in which a fragment is an anchor. */
export function isPageUse(use: Use): boolean {
  return use === "link" || use === "frame";
}

function hasFragment({ attributes }: Tokenizer): boolean {
  const address =
    attributes.raw(ATTRIBUTE.href) ?? attributes.raw(ATTRIBUTE.src) ?? attributes.raw(ATTRIBUTE["xlink:href"]);
  return address?.includes("#") === true;
}

function anchorsOf({ name, attributes }: WrittenTag): string[] {
  return (name === "a" ? ["id", "name"] : ["id"]).flatMap((attribute) => attributes.get(attribute)?.value || []);
}

/** Links to one page often stand together and differ only in their fragments. */
function resolverOf(resolver: LinkResolver): (address: string) => string | null {
  const known = new Map<string, string | null>();
  return (address) => {
    const mark = address.indexOf("#");
    const key =
      mark < 0 || address[mark + 1] === "/" || address[mark + 1] === "!" ? address : address.slice(0, mark + 1);
    let url = known.get(key);
    if (url === undefined) known.set(key, (url = resolver.resolveAll([key], 1).urls[0] ?? null));
    return url;
  };
}

/** A `srcset` or a style may run over many lines. */
function linesIn(tag: WrittenTag, lineAt: (offset: number) => number): (reference: Reference) => number {
  let within: { text: string; lineAt: (offset: number) => number } | undefined;
  return ({ attribute, start }) => {
    const written = attribute === null ? undefined : tag.attributes.get(attribute);
    const first = lineAt(written?.start ?? tag.css?.start ?? tag.start);
    if (start === 0) return first;
    const text = written?.value ?? tag.css?.text ?? "";
    if (within?.text !== text) within = { text, lineAt: lineFinder(text) };
    return first + within.lineAt(start) - 1;
  };
}

/** Gives the line, from 1, of an offset. It is quick for offsets that come roughly in order. */
function lineFinder(text: string): (offset: number) => number {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  let line = 1;
  return (offset) => {
    while (offset >= (starts[line] ?? Number.POSITIVE_INFINITY)) line++;
    while (offset < (starts[line - 1] ?? 0)) line--;
    return line;
  };
}
