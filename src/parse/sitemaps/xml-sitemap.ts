import { CutShort, isAbsoluteUrl, type SitemapBuilder, type SitemapReader } from "./builder.js";
import { type XmlElement, XmlReader } from "./xml-reader.js";

interface Format {
  kind: "sitemap" | "feed";
  /** The elements that each stand for one URL. */
  items: string[];
  /** The child element that holds the URL, and the one that may hold it when there is no such child. */
  link: string;
  id?: string;
  /** For a root whose name other XML also uses: what its attributes say if it is this format. */
  namespace?: RegExp;
}

const SITEMAP: Format = { kind: "sitemap", items: ["url", "sitemap"], link: "loc" };
const RSS: Format = { kind: "feed", items: ["item"], link: "link", id: "guid" };
const FORMATS = new Map<string, Format>([
  ["urlset", SITEMAP],
  ["sitemapindex", SITEMAP],
  ["rss", RSS],
  ["rdf", { ...RSS, namespace: /purl\.org\/rss\/1\.0|netscape\.com\/rdf/ }],
  ["feed", { kind: "feed", items: ["entry"], link: "link", id: "id", namespace: /atom/i }],
]);

/** Best first: when it was changed, then when it appeared. `date` is Dublin Core's. */
const DATES = ["lastmod", "updated", "modified", "pubdate", "date", "published", "issued"];

interface Item {
  element: XmlElement;
  link?: { href: string; element: XmlElement };
  /** An `atom:link` in RSS. */
  foreignLink?: Item["link"];
  id?: string;
  date?: { text: string; rank: number };
}

/** XML sitemaps and their indexes, RSS 0.9 to 2.0, and Atom. */
export class XmlSitemapReader implements SitemapReader {
  readonly #xml = new XmlReader(this);
  #format: Format | undefined;
  #item: Item | null = null;

  constructor(private readonly builder: SitemapBuilder) {}

  write(text: string): void {
    this.#xml.write(text);
  }

  end(): void {
    throw new CutShort("its XML ends before it is complete");
  }

  open(element: XmlElement): void {
    if (this.builder.done) return;
    if (!element.parent) return this.#openRoot(element);
    if (!this.#format?.items.includes(element.name)) return;
    const current = this.#item?.element;
    if (!current) {
      if (element.depth === 2 || element.parent.name === "channel") this.#item = { element };
    } else if (element.parent === current && element.prefix === current.prefix) {
      // The end tag of the one before was left out.
      this.#endItem();
      this.#item = { element };
    }
  }

  close(element: XmlElement): void {
    if (element === this.#item?.element) this.#endItem();
    else if (this.#item && element.parent === this.#item.element) this.#readField(this.#item, element);
    else if (!element.parent) this.builder.done = true;
  }

  #openRoot(root: XmlElement): void {
    const format = FORMATS.get(root.name);
    const attributes = Object.values(root.attributes).join(" ");
    const isBareFeed = root.name === "feed" && !attributes.includes("://");
    if (!format || (format.namespace?.test(attributes) === false && !isBareFeed)) {
      this.builder.done = true;
      return;
    }
    this.#format = format;
    // A <feed> with no namespace is Atom only if it turns out to have an entry with a link.
    if (!isBareFeed) this.builder.kind = format.kind;
  }

  #readField(item: Item, field: XmlElement): void {
    // Extensions such as image:loc have a prefix of their own.
    const isOwn = field.prefix === item.element.prefix || field.prefix === "";
    const rank = DATES.indexOf(field.name);
    if (rank >= 0) {
      if (field.text && rank < (item.date?.rank ?? DATES.length)) item.date = { text: field.text, rank };
    } else if (field.name === this.#format?.link) {
      const { href: attribute, rel = "alternate" } = field.attributes;
      const href = this.#xml.decode(attribute ?? field.text);
      if (!href || !/(?:^|[\s/])alternate\s*$/i.test(rel || "alternate")) return;
      if (isOwn) item.link ??= { href, element: field };
      else if (attribute && field.name === "link") item.foreignLink ??= { href, element: field };
    } else if (field.name === this.#format?.id && isOwn) item.id ??= field.text;
  }

  #endItem(): void {
    const item = this.#item;
    this.#item = null;
    if (!item || !this.#format) return;
    const { element } = item;
    const link = item.link ?? item.foreignLink;
    // Some indexes put the URL straight into <sitemap>, and RSS 1.0 repeats it in rdf:about.
    const href =
      link?.href ??
      [item.id, element.attributes["rdf:about"], element.text]
        .map((text) => this.#xml.decode(text))
        .find(isAbsoluteUrl);
    if (!href) return;
    const list = element.name === "sitemap" ? "children" : "entries";
    const base = isAbsoluteUrl(href) ? undefined : this.#baseOf(link?.element ?? element);
    this.builder.kind = this.#format.kind;
    this.builder.add(list, href, item.date?.text, base);
  }

  #baseOf(element: XmlElement | null): string {
    if (!element) return this.builder.url;
    const outer = this.#baseOf(element.parent);
    const base = this.#xml.decode(element.attributes["xml:base"]);
    return base ? this.builder.rebase(base, outer) : outer;
  }
}
