import { decodeHTML } from "entities/decode";
import { routeIn } from "../url.js";
import { ATTRIBUTE, type Attributes } from "./syntax/attributes.js";
import type { Source } from "./syntax/source.js";

/** What one link says of itself beside its address. */
export interface LinkMarkup {
  isNofollow: boolean;
  /** A script is to send it with another method than GET. */
  hasMethod: boolean;
  asksToConfirm: boolean;
  /** Its text, title or picture's `alt`, if the caller takes that for a command. */
  label: string | null;
}

/** No command is longer, white space around it aside. */
const LABEL_BYTES = 64;
const PADDED_BYTES = 400;
/** Most links are of this kind, and few of those are buttons. */
const TO_DOCUMENT = /^[^?]*\.html(?:#|$)/;

/** Notes the few links of a page that say something of themselves. A link is known by its place among all links. */
export class LinkMarkups {
  /** Null for a link that shows no words at all, and so says neither that it is plain nor that it is not. */
  readonly byIndex = new Map<number, LinkMarkup | null>();
  /** The open link whose label is being read; -1 if there is none. */
  #index = -1;
  #text = "";
  #hint: string | undefined;

  /** Without `readsAll`, the labels of links to plain documents are passed over. */
  constructor(
    private readonly isCommand: (label: string) => boolean,
    private readonly readsAll: boolean,
  ) {}

  open(index: number, href: string, attributes: Attributes): void {
    this.close();
    if (attributes.hasAny(TELLING)) {
      const isNofollow = /\bnofollow\b/i.test(attributes.raw(ATTRIBUTE.rel) ?? "");
      const hasMethod = /^\s*(?:post|put|patch|delete)\s*$/i.test(attributes.raw(ATTRIBUTE["data-method"]) ?? "");
      const asksToConfirm =
        attributes.has(ATTRIBUTE["data-confirm"]) ||
        /confirm\w{0,20} ?\(/i.test(attributes.raw(ATTRIBUTE.onclick) ?? "");
      if (isNofollow || hasMethod || asksToConfirm)
        this.byIndex.set(index, { isNofollow, hasMethod, asksToConfirm, label: null });
    }
    if ((href.startsWith("#") && routeIn(href) === "") || (!this.readsAll && TO_DOCUMENT.test(href))) return;
    this.#index = index;
    this.#text = "";
    this.#hint = attributes.get(ATTRIBUTE.title);
  }

  addText({ chars }: Source, start: number, end: number): void {
    if (this.#index >= 0 && this.#text.length <= PADDED_BYTES)
      this.#text += chars.slice(start, Math.min(end, start + PADDED_BYTES));
  }

  addPicture(attributes: Attributes): void {
    if (this.#index >= 0) this.#hint ||= attributes.get(ATTRIBUTE.alt) || attributes.get(ATTRIBUTE.title);
  }

  close(): void {
    const index = this.#index;
    if (index < 0) return;
    this.#index = -1;
    const bytes = this.#text.trim();
    if (bytes.length > LABEL_BYTES && !/\s\s/.test(bytes)) return;
    const text = /[^ -%'-~]/.test(bytes) ? decodeHTML(Buffer.from(this.#text, "latin1").toString()) : bytes;
    const label = /[\p{L}\p{N}]/u.test(text) ? text : this.#hint;
    const markup = this.byIndex.get(index);
    if (!label) this.byIndex.set(index, markup ?? null);
    else if (this.isCommand(label)) this.byIndex.set(index, { ...PLAIN, ...markup, label });
  }
}

const PLAIN = { isNofollow: false, hasMethod: false, asksToConfirm: false };
const TELLING = [ATTRIBUTE.rel, ATTRIBUTE["data-method"], ATTRIBUTE["data-confirm"], ATTRIBUTE.onclick].reduce<number>(
  (bits, attribute) => bits | (1 << attribute),
  0,
);
