// The addresses of a page or a style sheet as someone who has to mend one needs them: as written, and with their lines.
import { LIMITS } from "../../model/limits.js";
import type { Response } from "../content/page-content.js";
import { addAnchors } from "../html/anchors.js";
import { utf8Source } from "../html/charset.js";
import { LinkResolver } from "../html/link-resolver.js";
import { refreshTarget } from "../html/refresh.js";
import { ATTRIBUTE } from "../html/syntax/attributes.js";
import type { Tokenizer } from "../html/syntax/tokenizer.js";
import { headerValues } from "../http/headers.js";
import { contentType } from "../http/media-type.js";
import type { Routes } from "../routes.js";
import { escapeHeaderBytes } from "../url.js";
import { cssReferences, decodeCss } from "./css.js";
import { baseHrefIn, mayRefer, type Reference, referencesOf, type Use } from "./html.js";
import { type WrittenTag, writtenTags } from "./tags.js";

/** Its strings may be slices of its page. */
interface PlacedAddress {
  use: Use;
  /** As written, with character references and CSS escapes undone. */
  address: string;
  /** Normalised. Null if it is invalid or not http(s). */
  url: string | null;
  /** Null in a header. */
  line: number | null;
}

export interface Scanned {
  addresses: PlacedAddress[];
  /** Its ids and names. Null if fragments mean nothing in it: it is no page, or one that only sends its reader on. */
  anchors: string[] | null;
}

interface ScanOptions {
  routes: Routes;
  /** Leaves out all but the links that have a fragment, and is much quicker. */
  onlyFragments?: boolean;
}

/** A refresh that waits longer, as for the end of a session, leaves its page to be read. */
const SENDS_ON_SECONDS = 30;

/** Finds a page's addresses and anchors in one pass. */
export function scanPage({ url, headers, bytes }: Response, { routes, onlyFragments = false }: ScanOptions): Scanned {
  const type = contentType(headers);
  const { source, encoding } = utf8Source(bytes, type);
  const lineAt = lineFinder(source.chars);
  const loads = onlyFragments ? () => false : mayRefer(source, false);
  const refers = onlyFragments ? hasFragment : mayRefer(source, true);
  const anchors: string[] = [];
  const addresses: PlacedAddress[] = [];
  const add = (use: Use, address: string, line: number | null): void => {
    const isWanted = !onlyFragments || (isPageUse(use) && address.includes("#"));
    if (isWanted && addresses.length < LIMITS.linksPerPage) addresses.push({ use, address, url: null, line });
  };
  // Only the tags that are picked tell whether they stand in a template.
  let templateAt = Number.POSITIVE_INFINITY;
  const tags = writtenTags(source, type?.essence === "application/xhtml+xml", (tokens) => {
    const { tag, attributes, start, end } = tokens;
    if (tag.name === "template") templateAt = Math.min(templateAt, start);
    if (start < templateAt) addAnchors(tokens, anchors);
    else if (attributes.has(ATTRIBUTE.id) || tag.name === "a") return true;
    if (tag.name !== "a") return tag.name === "base" || tag.name === "meta" || refers(tokens);
    // Nearly all addresses are in plain links on one line, and to pick those would double the time.
    const [href, line] = [attributes.get(ATTRIBUTE.href), lineAt(start)];
    if (href === undefined || lineAt(end) !== line || loads(tokens)) return refers(tokens);
    add("link", href, line);
    return false;
  }).filter(({ isInert }) => !isInert);

  const refreshes = headerValues(headers, "refresh").map(escapeHeaderBytes);
  for (const address of refreshes.flatMap((refresh) => refreshTarget(refresh) ?? [])) add("link", address, null);
  let sendsOn = refreshes.some(isPrompt);
  for (const tag of tags) {
    if (tag.start >= templateAt) anchors.push(...anchorsOf(tag));
    const lineOf = linesIn(tag, lineAt);
    for (const reference of referencesOf(tag)) {
      sendsOn ||= reference.attribute === "content" && isPrompt(tag.attributes.get("content")?.value ?? "");
      add(reference.use, reference.address, lineOf(reference));
    }
  }
  const resolve = resolverOf(new LinkResolver(url, baseHrefIn(tags), encoding, routes));
  // A base does not apply to a header.
  const ofHeader = resolverOf(new LinkResolver(url, undefined, "utf-8", routes));
  for (const placed of addresses) placed.url = (placed.line === null ? ofHeader : resolve)(placed.address);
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

function isPrompt(refresh: string): boolean {
  return refreshTarget(refresh) !== undefined && Number.parseFloat(refresh) <= SENDS_ON_SECONDS;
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
  for (const end = /\r\n?|\n/g; end.test(text); ) starts.push(end.lastIndex);
  let line = 1;
  return (offset) => {
    while (offset >= (starts[line] ?? Number.POSITIVE_INFINITY)) line++;
    while (offset < (starts[line - 1] ?? 0)) line--;
    return line;
  };
}
