import { unescape } from "node:querystring";

/** Gives what to write in place of a link's absolute URL, or nothing to leave it. */
export type Relink = (absoluteUrl: string) => string | undefined;

const FOLLOWABLE = /^(?:https?|ftp|mailto|tel):/;

/** The absolute URL of a link or an image, or null if it is a script, inline data or no URL at all. */
export function absoluteUrl(reference: string, base: string): string | null {
  const url = URL.parse(reference, base)?.href;
  return url !== undefined && FOLLOWABLE.test(url) ? url : null;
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
