import { decodeHTMLStrict } from "entities/decode";
import sax from "sax";
import { LIMITS } from "../../model/limits.js";
import { CutShort, VALUE_LENGTH } from "./builder.js";

/** sax takes time in proportion to the square of a `<!…>` that it cannot name. */
const MAX_STRAY_DECLARATION_LENGTH = 4096;
const MAX_ATTRIBUTES = 1000;

export interface XmlElement {
  /** In lower case, as are `name` and the names of attributes; "" if there is none. */
  prefix: string;
  name: string;
  parent: XmlElement | null;
  /** The root's is 1. */
  depth: number;
  /** With references still in them: see `XmlReader.decode`. */
  attributes: Record<string, string | undefined>;
  /** The element's own text, with references still in it. Complete once the element closes. */
  text: string;
}

interface XmlHandler {
  open(element: XmlElement): void;
  close(element: XmlElement): void;
}

/** Lenient XML in bounded memory. It never reads a DTD, so no entity that one declares is expanded. */
export class XmlReader {
  readonly #parser = sax.parser(false, { lowercase: true, noscript: true });
  #element: XmlElement | null = null;
  #hasDoctype = false;

  constructor(handler: XmlHandler) {
    const parser = this.#parser;
    let attributes = 0;
    let strayLength = 0;
    parser.onopentag = (tag) => {
      const colon = tag.name.indexOf(":");
      const depth = (this.#element?.depth ?? 0) + 1;
      // sax takes time in proportion to the depth at each stray end tag.
      if (depth > LIMITS.sitemapDepth)
        throw new CutShort(`its XML nests deeper than the limit of ${LIMITS.sitemapDepth} levels`);
      attributes = 0;
      this.#element = {
        prefix: tag.name.slice(0, Math.max(colon, 0)),
        name: tag.name.slice(colon + 1),
        parent: this.#element,
        depth,
        attributes: (tag as sax.Tag).attributes,
        text: "",
      };
      handler.open(this.#element);
    };
    parser.onclosetag = () => {
      if (this.#element) handler.close(this.#element);
      this.#element = this.#element?.parent ?? null;
    };
    parser.ontext = parser.oncdata = (text) => {
      const element = this.#element;
      if (element && element.text.length <= VALUE_LENGTH) element.text += element.text ? text : text.trimStart();
    };
    parser.ondoctype = () => {
      this.#hasDoctype = true;
    };
    parser.onattribute = () => {
      if (++attributes > MAX_ATTRIBUTES) throw new CutShort(`a tag passes the limit of ${MAX_ATTRIBUTES} attributes`);
    };
    parser.onsgmldeclaration = (text) => {
      strayLength += text.length;
      if (strayLength > MAX_STRAY_DECLARATION_LENGTH) throw new CutShort("its XML is damaged");
    };
    // When lenient, sax objects only to a buffer that passes 64 KB. Comments and inline images do, and are not needed.
    parser.onerror = ({ message }) => {
      if (message.includes("exceeded: comment")) Object.assign(parser.resume(), { comment: "" });
      else if (message.includes("exceeded: attribValue")) Object.assign(parser.resume(), { attribValue: "data:" });
      else throw new CutShort("its XML is damaged");
    };
  }

  write(text: string): void {
    // sax swallows the `<` or quote that ends `?a&b`, so it is left no bare `&`. Text then comes back as written and
    // CDATA comes back escaped, and one `decode` is right for any mix of the two.
    this.#parser.write(text.replaceAll("&", "&amp;"));
  }

  /** Resolves XML's and HTML's references. A value that is too long, or may depend on the DTD, comes back empty. */
  decode(value = ""): string {
    const text = value.trim();
    if (text.length > VALUE_LENGTH) return "";
    if (!text.includes("&")) return text;
    const references = this.#hasDoctype ? (text.match(/&[\w.:-]+;/g) ?? []) : [];
    return references.some((reference) => decodeHTMLStrict(reference) === reference) ? "" : decodeHTMLStrict(text);
  }
}
