import { unescape } from "node:querystring";

/** Gives what to write in place of a link's absolute URL, or nothing to leave it. */
export type Relink = (absoluteUrl: string) => string | undefined;

/** Every relative link repeats the base, so a page could make its Markdown as large as it liked. */
const LONGEST_BASE = 8192;
const PLAIN_FRAGMENT = /^#[\w.:-]*$/;
const FOLLOWABLE = /^(?:https?|ftp|mailto|tel):/;

/** Resolves the references of one page. A manual links to the same few pages over and over, with other fragments. */
export class Addresses {
  readonly #urls = new Map<string, string | null>();
  readonly #base: string | undefined;

  constructor(base: string) {
    this.#base = base.length > LONGEST_BASE ? undefined : base;
  }

  /** The absolute URL of a link or an image, or null if it is a script, inline data or no URL at all. */
  absolute(reference: string): string | null {
    const hash = reference.indexOf("#");
    const end = hash >= 0 && PLAIN_FRAGMENT.test(reference.slice(hash)) ? hash + 1 : reference.length;
    const start = reference.slice(0, end);
    let url = this.#urls.get(start);
    if (url === undefined) {
      const href = URL.parse(start, this.#base)?.href;
      this.#urls.set(start, (url = href !== undefined && FOLLOWABLE.test(href) ? href : null));
    }
    return url === null ? null : url + reference.slice(end);
  }
}

/** An address as it may stand between the parentheses of a link. */
export function destination(address: string): string {
  if (!/[\s()<>\\`|&"]/.test(address)) return address;
  const safe = address.replace(/[\s<>\\`|"]/g, encodeURIComponent).replace(/&(?=#?\w{1,32};)/g, "\\&");
  return /[()]/.test(safe.replace(/\([^()]*\)/g, "")) ? safe.replace(/[()]/g, "\\$&") : safe;
}

/** The ids that a URL's fragment may mean, in the order in which a browser tries them. */
export function idsNamedBy(fragment: string): string[] {
  return [fragment, unescape(fragment)];
}
