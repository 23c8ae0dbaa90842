import type { LinkMarkups } from "./link-markup.js";
import { refreshTarget } from "./refresh.js";
import { ATTRIBUTE, type Attributes } from "./syntax/attributes.js";
import type { Tag } from "./syntax/tags.js";

const FEED_TYPE = /^\s*application\/(?:(?:rss|atom|rdf)\+xml|feed\+json)\s*(?:;|$)/i;
/** WordPress announces its REST API as alternate JSON, so these types need an address that says "feed". */
const VAGUE_FEED_TYPE = /^\s*(?:application\/json|(?:application|text)\/xml)\s*(?:;|$)/i;
const FEED_ADDRESS = /(?:^|[/.?=_-])(?:feeds?|rss2?|atom)(?:\.\w+|\/json)?\/?$/i;
const MOST_PICTURES = 64;

/** What a page's tags declare. Addresses are as written, because a `<base>` may still follow them. */
export class PageFacts {
  title: string | undefined;
  description: string | undefined;
  socialDescription: string | undefined;
  language: string | undefined;
  pragmaLanguage: string | undefined;
  base: string | undefined;
  canonical: string | undefined;
  scripts = 0;
  passwords = 0;
  textBytes = 0;
  readonly links: string[] = [];
  readonly feeds: string[] = [];
  /** The `src` of its first images. */
  readonly pictures: string[] = [];
  /** The markup in each `srcdoc`. */
  readonly inlineFrames: string[] = [];
  /** The content of each robots meta tag that is meant for us. */
  readonly directives: string[] = [];

  constructor(
    private readonly agent: string,
    /** Null if nobody asks what links say of themselves. */
    readonly markups: LinkMarkups | null = null,
  ) {}

  addHtmlTag(tag: Tag, attributes: Attributes): void {
    switch (tag.name) {
      case "a":
      case "area":
        return this.addAnchor(attributes);
      case "frame":
      case "iframe":
        return this.addFrame(tag, attributes);
      case "base":
        this.base ??= attributes.get(ATTRIBUTE.href);
        return;
      case "html":
        this.language ??= filled(attributes.get(ATTRIBUTE.lang)) ?? filled(attributes.get(ATTRIBUTE["xml:lang"]));
        return;
      case "link":
        return this.addRelation(
          attributes.get(ATTRIBUTE.href),
          attributes.get(ATTRIBUTE.rel),
          attributes.get(ATTRIBUTE.type),
        );
      case "meta":
        return this.addMeta(attributes);
      default:
        if (tag.name === "script" && !attributes.get(ATTRIBUTE.type)?.endsWith("ld+json")) this.scripts++;
        if (tag.name === "img") this.addPicture(attributes);
    }
  }

  addSvgTag(tag: Tag, attributes: Attributes): void {
    if (tag.name === "a") this.addLink(attributes.get(ATTRIBUTE.href) ?? attributes.get(ATTRIBUTE["xlink:href"]));
    if (tag.name === "script") this.scripts++;
  }

  /** A `<link>`, or an entry of the Link header. */
  addRelation(href: string | undefined, rel: string | undefined, type = ""): void {
    if (!href || rel === undefined) return;
    const relations = rel.toLowerCase().split(/[\t\n\f\r ]+/);
    if (relations.some((name) => name === "next" || name === "prev" || name === "previous")) this.addLink(href);
    if (relations.includes("canonical")) this.canonical ??= href;
    if (relations.includes("feed") || (relations.includes("alternate") && isFeed(href, type))) this.feeds.push(href);
    // Sites have given it many relations, of which `describedby` is the one agreed on.
    else if (href.endsWith("llms.txt")) this.feeds.push(href);
  }

  addLink(href: string | undefined): void {
    if (href !== undefined) this.links.push(href);
  }

  private addAnchor(attributes: Attributes): void {
    const href = attributes.get(ATTRIBUTE.href);
    if (href === undefined) return;
    this.markups?.open(this.links.length, href, attributes);
    this.links.push(href);
  }

  private addFrame(tag: Tag, attributes: Attributes): void {
    // An empty `src` is a blank frame, where an empty `href` is the page itself.
    this.addLink(attributes.get(ATTRIBUTE.src) || undefined);
    const html = tag.name === "iframe" ? attributes.get(ATTRIBUTE.srcdoc) : undefined;
    if (html) this.inlineFrames.push(html);
  }

  private addMeta(attributes: Attributes): void {
    const name = attributes.get(ATTRIBUTE.name)?.trim().toLowerCase();
    const pragma = attributes.get(ATTRIBUTE["http-equiv"])?.trim().toLowerCase();
    const content = () => attributes.get(ATTRIBUTE.content) ?? "";
    if (name === "robots" || name === this.agent) this.directives.push(content());
    else if (name === "description") this.description ??= filled(content());
    else if ((attributes.raw(ATTRIBUTE.property) ?? name) === "og:description") {
      this.socialDescription ??= filled(content());
    }
    if (pragma === "refresh") this.addLink(refreshTarget(content()));
    else if (pragma === "content-language") this.pragmaLanguage ??= filled(content());
  }

  private addPicture(attributes: Attributes): void {
    this.markups?.addPicture(attributes);
    const src = attributes.raw(ATTRIBUTE["data-src"]) ?? attributes.raw(ATTRIBUTE.src);
    if (src && this.pictures.length < MOST_PICTURES) this.pictures.push(src);
  }
}

function isFeed(href: string, type: string): boolean {
  return FEED_TYPE.test(type) || (VAGUE_FEED_TYPE.test(type) && FEED_ADDRESS.test(href) && !/oembed/i.test(href));
}

function filled(value: string | undefined): string | undefined {
  return value?.trim() ? value : undefined;
}
