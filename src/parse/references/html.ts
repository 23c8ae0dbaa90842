// The addresses in a page's tags. The crawl, the offline copy and the link check all go by this, and so agree.
import { refreshTarget } from "../html/refresh.js";
import { ATTRIBUTE } from "../html/syntax/attributes.js";
import type { Source } from "../html/syntax/source.js";
import type { Tokenizer } from "../html/syntax/tokenizer.js";
import { cssReferences } from "./css.js";
import {
  isAddress,
  isGiven,
  isPlaceholderName,
  LAZY_BACKGROUNDS,
  LAZY_SOURCE_SETS,
  OTHER_SOURCES,
  USUAL_SOURCES,
  withWidth,
} from "./lazy.js";
import { type WrittenTag, writtenTags } from "./tags.js";

export type Use =
  /** A reader follows it. */
  | "link"
  /** A page within the page. */
  | "frame"
  /** An image, style, script, font or icon: what the page needs in order to look right. */
  | "asset"
  /** Sound, video or an embedded document. */
  | "media"
  /** An image of a pixel or two, which is there for its request. */
  | "beacon";

export interface Reference {
  use: Use;
  /** Not resolved. */
  address: string;
  /** Null in the content of a `style` element. */
  attribute: string | null;
  /** Its bounds in the attribute's value, or in that content. In CSS they take in the `url(...)`. */
  start: number;
  end: number;
  syntax: "plain" | "srcset" | "css";
  /** The attribute to which a script moves it, if it is loaded lazily. */
  lazyFor: "src" | "srcset" | "poster" | "style" | null;
}

const ASSET_RELATION =
  /(?:^|\s)(?:stylesheet|icon|apple-touch-icon(?:-precomposed)?|mask-icon|preload|modulepreload)(?:\s|$)/i;
const PAGE_RELATION = /(?:^|\s)(?:next|prev|previous)(?:\s|$)/i;
const SRCSET_CANDIDATE = /([^\s,]\S*)(?:(?<=,)|[^,]*)/g;
const LOADING_TAGS = new Set(
  "audio body embed feimage image img input link object script source style table td th track use video".split(" "),
);
const LINKING_TAGS = new Set(["a", "area", "frame", "iframe", "meta"]);
const LAZY_BACKGROUND = /\sdata-b(?:g|ackground)/i;

export function isAssetRelation(rel: string): boolean {
  return ASSET_RELATION.test(rel);
}

/** For `writtenTags`: picks the tags that may load something and, with `links`, also those that may link. */
export function mayRefer({ chars }: Source, links: boolean): (tokens: Tokenizer) => boolean {
  const hasLazy = LAZY_BACKGROUND.test(chars);
  return ({ tag: { name }, attributes, start, end }) =>
    (LOADING_TAGS.has(name) && end - start > name.length + 2) ||
    name === "style" ||
    (links && LINKING_TAGS.has(name)) ||
    attributes.raw(ATTRIBUTE.style)?.includes("(") === true ||
    (hasLazy && LAZY_BACKGROUND.test(chars.slice(start, end)));
}

/** What a page loads, as written: its assets, and all else that is no page. */
export function loadedBy(source: Source, xhtml: boolean): { assets: string[]; media: string[] } {
  const loaded = { assets: [] as string[], media: [] as string[] };
  for (const tag of writtenTags(source, xhtml, mayRefer(source, false))) {
    for (const { use, address } of tag.isInert ? [] : referencesOf(tag)) {
      if (use !== "link" && use !== "frame") loaded[use === "asset" ? "assets" : "media"].push(address);
    }
  }
  return loaded;
}

/** What the page's `<base>` says, if that is among these tags. */
export function baseHrefIn(tags: readonly WrittenTag[]): string | undefined {
  const base = tags.find(({ name, attributes, isInert }) => name === "base" && !isInert && attributes.has("href"));
  return base && valueOf(base, "href");
}

/** Only a link may be empty or just a fragment. */
export function referencesOf(tag: WrittenTag): Reference[] {
  const background = LAZY_BACKGROUNDS.flatMap((name) =>
    valueOf(tag, name)?.includes("url(") ? inCss(tag, name, "style") : lazy(tag, [name], "asset", "style"),
  );
  const own = tag.namespace === "html" ? ofHtml(tag) : tag.namespace === "svg" ? ofSvg(tag) : [];
  return [...own, ...inCss(tag, "style"), ...inCss(tag, null), ...background].filter(
    ({ use, address }) => use === "link" || !/^\s*(?:#|$)/.test(address),
  );
}

function ofHtml(tag: WrittenTag): Reference[] {
  switch (tag.name) {
    case "a":
    case "area":
      return plain(tag, "href", "link");
    case "frame":
    case "iframe":
      return plain(tag, "src", "frame");
    case "meta":
      return ofRefresh(tag);
    case "link": {
      const rel = valueOf(tag, "rel") ?? "";
      if (isAssetRelation(rel)) return [...plain(tag, "href", "asset"), ...inSrcset(tag, "imagesrcset", "asset")];
      return PAGE_RELATION.test(rel) ? plain(tag, "href", "link") : [];
    }
    case "img":
    case "image":
      return ofImage(tag);
    case "source":
      return [...plain(tag, "src", "media"), ...sourceSets(tag, "asset")];
    case "video":
      return [
        ...plain(tag, "poster", "asset"),
        ...lazy(tag, ["data-poster"], "asset", "poster"),
        ...plain(tag, "src", "media"),
      ];
    case "audio":
    case "track":
      return plain(tag, "src", "media");
    case "embed":
    case "object": {
      const name = tag.name === "embed" ? "src" : "data";
      const isPicture = valueOf(tag, "type")?.startsWith("image/") || /\.svg(?:$|[?#])/i.test(valueOf(tag, name) ?? "");
      return plain(tag, name, isPicture ? "asset" : "media");
    }
    case "input":
      return valueOf(tag, "type")?.toLowerCase() === "image" ? plain(tag, "src", "asset") : [];
    case "script":
      return plain(tag, "src", "asset");
    default:
      return ["body", "table", "td", "th"].includes(tag.name) ? plain(tag, "background", "asset") : [];
  }
}

function ofSvg(tag: WrittenTag): Reference[] {
  const name = tag.attributes.has("href") ? "href" : "xlink:href";
  if (tag.name === "a") return plain(tag, name, "link");
  return ["image", "feimage", "script", "use"].includes(tag.name) ? plain(tag, name, "asset") : [];
}

function ofImage(tag: WrittenTag): Reference[] {
  const source = valueOf(tag, "src");
  // The rarer names may as well hold the address of a page, so they count only where the image has no other.
  const names = isGiven(source) && !isPlaceholderName(source) ? USUAL_SOURCES : [...USUAL_SOURCES, ...OTHER_SOURCES];
  const later = lazy(tag, names, "asset", "src").slice(0, 1);
  const isTiny = (side: string): boolean => /^[012](?:px)?$/.test(valueOf(tag, side) ?? "");
  const use = isTiny("width") && isTiny("height") && later.length === 0 ? "beacon" : "asset";
  return [...plain(tag, "src", use), ...later, ...sourceSets(tag, use)];
}

function ofRefresh(tag: WrittenTag): Reference[] {
  const content = valueOf(tag, "http-equiv")?.trim().toLowerCase() === "refresh" ? valueOf(tag, "content") : undefined;
  const address = refreshTarget(content ?? "");
  if (content === undefined || address === undefined) return [];
  const start = content.lastIndexOf(address);
  return plain(tag, "content", "link").map((whole) => ({ ...whole, address, start, end: start + address.length }));
}

function valueOf(tag: WrittenTag, name: string): string | undefined {
  return tag.attributes.get(name)?.value;
}

function plain(tag: WrittenTag, attribute: string, use: Use): Reference[] {
  const address = valueOf(tag, attribute);
  if (address === undefined) return [];
  return [{ use, address, attribute, start: 0, end: address.length, syntax: "plain", lazyFor: null }];
}

function lazy(tag: WrittenTag, names: readonly string[], use: Use, lazyFor: Reference["lazyFor"]): Reference[] {
  return names
    .filter((name) => isAddress(valueOf(tag, name)))
    .flatMap((name) => plain(tag, name, use))
    .map((reference) => ({ ...reference, address: withWidth(reference.address), lazyFor }));
}

function sourceSets(tag: WrittenTag, use: Use): Reference[] {
  const later = LAZY_SOURCE_SETS.flatMap((name) => inSrcset(tag, name, use, "srcset"));
  return [...inSrcset(tag, "srcset", use), ...later.filter(({ address }) => isAddress(address))];
}

function inSrcset(tag: WrittenTag, attribute: string, use: Use, lazyFor: Reference["lazyFor"] = null): Reference[] {
  return Array.from((valueOf(tag, attribute) ?? "").matchAll(SRCSET_CANDIDATE), ({ 1: written = "", index: start }) => {
    const address = written.replace(/(?<!,),+$/, "");
    return { use, address, attribute, start, end: start + address.length, syntax: "srcset", lazyFor };
  });
}

function inCss(tag: WrittenTag, attribute: string | null, lazyFor: Reference["lazyFor"] = null): Reference[] {
  const css = attribute === null ? tag.css?.text : valueOf(tag, attribute);
  return cssReferences(css ?? "").map(({ address, start, end }) => {
    return { use: "asset", address, attribute, start, end, syntax: "css", lazyFor };
  });
}
