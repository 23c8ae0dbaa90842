// Where a link or a picture leads, less all that differs while it leads to the same thing.
import { isRandom } from "../tokens.js";

/** Parameters that count a click, hold a session or sign an address. */
const TOKENS =
  /^(?:utm_\w+|_g[al]\w*|_hs\w+|__hs\w+|__cf_\w+|mc_[ce]id|\w{1,3}clid|ref(?:_?src)?|trk\w*|(?:php|asp|j)?sess(?:ion)?_?(?:id|key)?|sid|\w*(?:token|nonce|sectok)|csrf\w*|sig(?:nature)?|hmac|expires?|policy|key-pair-id|x-(?:amz|goog)-[\w-]+|_|cb|cache\w*|nocache|rand(?:om)?|rnd|timestamp)$/i;
/** These may name a release or a video, and are cache busters only with a time or a hash for their value. */
const MAY_BUST = /^(?:v|ver|version|rev|t|ts|time|m|h|hash|build)$/i;
const BUSTER = /^(?:[12]\d{9}(?:\d{3})?|(?=.*[a-f])[\da-f]{8,64})$/;
/** The parameters that say which thing is meant. Of a picture's only these count, and any other may be a token. */
const NAMES_THING =
  /^(?:url|src|(?:doc|file|video|product|item)?_?id|file(?:name)?|doc|product|item|sku|model|slug|list|media|image|img|name|path|key|title|page|p|q)$/i;
const TOKEN_CHARS = 16;
const PICTURE_FILE = /\.(?:avif|gif|jpe?g|png|svg|webp)$/i;
/** A size or a build's hash after the name of a picture, and its format. */
const RENDITION =
  /(?<=[^/])(?:[-_.](?:\d{2,4}x\d{2,4}|[\da-f]{8,32})|@\dx)?\.(?:avif|gif|jpe?g|png|svg|webp)(?:\.webp)?$/i;
const SITE = /^https?:\/\/(?:www\.)?([^/]+?)(?:(?:\.com?)?\.[a-z]+)?(?=\/)/;
const RELEASE_FOLDER = /^(?:v?\d+(?:\.\d+)+|v\d+|\d{9,}|\d+x\d+|[\w.-]+@[\w.-]+|(?:[a-z]{1,2}_\w+,?)+)$/;

/** Less its fragment, its tokens and its cache busters. Null if it leads nowhere else. */
export function addressOf(written: string, base: string, isPicture: boolean): string | null {
  const url = /^\s*(?:#|$)/.test(written) ? null : URL.parse(written, base);
  if (!url || !/^(?:https?|ftp|mailto|tel):$/.test(url.protocol)) return null;
  let query = "";
  if (url.search !== "") {
    const parameters = [...url.searchParams];
    // One that counts a click or resizes a picture on its way leads where its parameter does.
    const [, onward] =
      parameters.find(([name, value]) => /^(?:u|url|q|to|target)$/.test(name) && /^https?:\/\//.test(value)) ?? [];
    if (onward !== undefined) return addressOf(onward, base, isPicture);
    const isShown = isPicture || PICTURE_FILE.test(url.pathname);
    const kept = parameters.filter(([name, value]) => NAMES_THING.test(name) || !(isShown || isToken(name, value)));
    if (kept.length > 0) query = `?${String(new URLSearchParams(kept))}`;
  }
  const site = url.protocol + (url.host && `//${url.host}`);
  return site + url.pathname.replace(/;\w*sess\w*=[^/]*/i, "") + query;
}

function isToken(name: string, value: string): boolean {
  if (TOKENS.test(name) || (MAY_BUST.test(name) && BUSTER.test(value)) || (value === "" && BUSTER.test(name)))
    return true;
  return value.length >= TOKEN_CHARS && !/[ /]|\.\w{2,4}$/.test(value) && isRandom(value);
}

/** Is the same for two addresses of one page or file. A site may send each visitor to the domain of their country. */
export function linkIdentity(address: string): string {
  return address.replace(SITE, "//$1").replace(/(?<=.)\/(?=$|\?)/, "");
}

/** The same for a picture, which may come from any host and release, in any size and format. */
export function pictureIdentity(address: string): string {
  const [path = "", ...query] = address.replace(/^https?:\/\/[^/]*/, "").split("?");
  const folders = path.replace(RENDITION, "").split("/");
  const name = folders.pop() ?? "";
  const kept = folders.filter((folder) => !RELEASE_FOLDER.test(folder) && !(folder.length >= 8 && isRandom(folder)));
  return [[...kept, name].join("/"), ...query].join("?");
}
