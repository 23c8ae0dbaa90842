import { LIMITS } from "../../model/limits.js";
import type { Headers } from "../../model/page.js";
import { detach } from "../detach.js";
import { headerValue, headerValues } from "../http/headers.js";
import { parseLinkHeader } from "../http/link-header.js";
import { contentType } from "../http/media-type.js";
import { isAssetRelation, loadedBy } from "../references/html.js";
import type { Routes } from "../routes.js";
import { escapeHeaderBytes } from "../url.js";
import { utf8Source } from "./charset.js";
import { LinkMarkups } from "./link-markup.js";
import { LinkResolver } from "./link-resolver.js";
import { pageDirectives } from "./page-directives.js";
import { PageFacts } from "./page-facts.js";
import { type PageLinks, pageLinks } from "./page-links.js";
import { readPage } from "./page-reader.js";
import { refreshTarget } from "./refresh.js";
import type { Makeup } from "./regions.js";

const PICTURE_CHARS = 200;

export interface PageContext {
  url: string;
  headers: Headers;
  /** Our product token in lower case, for `<meta name=AGENT>` and the prefixes of X-Robots-Tag. */
  agent: string;
  /** Whether to list images, scripts and styles. */
  assets?: boolean;
  /** With `false` there are no blocks, and the page is read in half the time. */
  text?: boolean;
  /** Picks the labels that are worth noting. Without it, no link is marked. */
  isCommand?: (label: string) => boolean;
  /** Also the labels of links to `.html` files. */
  allLabels?: boolean;
  /** Which links keep their hash route. By default none does. */
  routes?: Routes | undefined;
  /** With `false`, what a server streams in hidden parts is hidden. */
  streamedParts?: boolean;
}

/** What one pass over a page finds. URLs are normalised and distinct. No string keeps the page's source in memory. */
export interface ParsedPage {
  title: string | null;
  description: string | null;
  language: string | null;
  canonical: string | null;
  /** In document order, then from headers and `srcdoc`; at most `LIMITS.linksPerPage`, each of any length. */
  links: string[];
  marked: PageLinks["marked"];
  /** Announced RSS, Atom and JSON feeds. */
  feeds: string[];
  /** Images, scripts and styles, if they were asked for; and with them sound, video, embedded documents and beacons. */
  assets: string[];
  media: string[];
  /** The addresses of its first images, as written and cut short. They tell pictures apart, and cannot be requested. */
  pictures: string[];
  /** How many links are not http(s). */
  otherLinks: number;
  /** What the page asks of us. Its links are listed all the same. */
  nofollow: boolean;
  noindex: boolean;
  /** What a reader sees: a line per block, or per line of a `<pre>`. None is blank or holds a line feed. */
  blocks: string[];
  /** The blocks less the site's furniture, by which walls, traps, tools and copies are told. It errs towards keeping. */
  mainBlocks: string[];
  /** Of the main content. It is all zeros if the text was not read. */
  makeup: Makeup;
  /** Roughly how much text it has, if that was not read. */
  textBytes: number;
  /** How many password fields there are, anywhere. */
  passwords: number;
  /** How many script elements there are, so that an empty shell can be noticed. */
  scripts: number;
}

/** Reads an HTML response. It takes time linear in the size of the page, and no page makes it throw. */
export function parsePage(context: PageContext & { bytes: Uint8Array }): ParsedPage {
  const { url, headers, agent, bytes, isCommand } = context;
  const type = contentType(headers);
  const { source, encoding } = utf8Source(bytes, type);
  const xhtml = type?.essence === "application/xhtml+xml";
  const facts = new PageFacts(agent, isCommand && new LinkMarkups(isCommand, context.allLabels === true));
  const { blocks, mainBlocks, makeup } = readPage(
    source,
    xhtml,
    facts,
    context.text !== false,
    context.streamedParts !== false,
  );
  const loaded = context.assets ? loadedBy(source, xhtml) : { assets: [], media: [] };
  addHeaderLinks(facts, loaded.assets, context);

  const resolver = new LinkResolver(url, facts.base, encoding, context.routes);
  const links = pageLinks(facts, resolver, isCommand);
  const { nofollow, noindex } = pageDirectives(facts.directives, headerValues(headers, "x-robots-tag"), agent);
  const language = facts.language ?? (facts.pragmaLanguage ?? headerValue(headers, "content-language"))?.split(",")[0];
  return {
    title: oneLine(facts.title),
    description: oneLine(facts.description ?? facts.socialDescription),
    language: oneLine(language),
    canonical: facts.canonical === undefined ? null : resolver.resolve(facts.canonical),
    links: links.urls,
    marked: links.marked,
    feeds: resolver.resolveAll(facts.feeds, LIMITS.linksPerPage).urls,
    assets: resolver.resolveAll(loaded.assets, LIMITS.linksPerPage).urls,
    media: resolver.resolveAll(loaded.media, LIMITS.linksPerPage).urls,
    pictures: context.text === false ? [] : facts.pictures.map((src) => detach(src.slice(-PICTURE_CHARS))),
    otherLinks: links.others,
    nofollow,
    noindex,
    blocks,
    mainBlocks,
    makeup,
    textBytes: facts.textBytes,
    passwords: facts.passwords,
    scripts: facts.scripts,
  };
}

/** Addresses in headers are made absolute here, because the page's `<base>` does not apply to them. */
function addHeaderLinks(facts: PageFacts, assets: string[], { url, headers, assets: wantsAssets }: PageContext): void {
  for (const value of headerValues(headers, "refresh")) {
    const href = refreshTarget(escapeHeaderBytes(value));
    if (href !== undefined) facts.addLink(URL.parse(href, url)?.href);
  }
  for (const value of headerValues(headers, "link")) {
    for (const { href, rel, type } of parseLinkHeader(value)) {
      const address = URL.parse(href, url)?.href;
      facts.addRelation(address, rel, type);
      if (wantsAssets && address && isAssetRelation(rel ?? "")) assets.push(address);
    }
  }
}

/** Collapses ASCII white space, as `document.title` does. */
function oneLine(text: string | undefined): string | null {
  const line = text?.replace(/[\t\n\f\r ]+/g, " ").trim();
  return line ? detach(line) : null;
}
