// Where a link or a picture leads, less all that differs while it leads to the same thing.
import { crc32 } from "node:zlib";
import { isRandom } from "../tokens.js";

/** Parameters that count a click, hold a session or sign an address. */
const TOKENS =
  /^(?:utm_\w+|_g[al]\w*|_hs\w+|__hs\w+|__cf_\w+|mc_[ce]id|\w{1,3}clid|ref(?:_?src)?|trk\w*|(?:php|asp|j)?sess(?:ion)?_?(?:id|key)?|sid|\w*(?:token|nonce|sectok)|csrf\w*|sig(?:nature)?|hmac|expires?|key-pair-id|x-(?:amz|goog)-[\w-]+|_|cb|cache\w*|nocache|rand(?:om)?|rnd|timestamp)$/i;
/** These may name a release or a video, and are cache busters only with a time or a hash for their value. */
const MAY_BUST = /^(?:v|ver|version|rev|t|ts|time|m|h|hash|build)$/i;
const BUSTER = /^(?:[12]\d{9}(?:\d{3})?|(?=.*[a-f])[\da-f]{8,64})$/;
/** The parameters that say which thing is meant. Of a picture's only these count, and any other may be a token. */
const NAMES_THING =
  /^(?:url|src|(?:doc|document|file|video|product|item|form|event|asset|attachment|job|article)?_?(?:id|uuid|guid)|download|file(?:name)?|doc|product|item|sku|model|slug|list|media|image|img|name|path|key|title|page|p|q)$/i;
const RELEASE = /^v?\d{1,4}(?:\.\d{1,4}){1,3}$/;
const TOKEN_CHARS = 16;
/** A longer address, or one that is wrapped in more, is not taken apart. */
const MOST = { chars: 4000, wrappers: 3 };
const PICTURE_FILE = /\.(?:avif|gif|jpe?g|png|svg|webp)$/i;
/** A size or a build's hash after the name of a picture, and its format. A date is part of the name. */
const RENDITION =
  /(?<=[^/])(?:[-_.](?:\d{2,4}x\d{2,4}|(?!20\d\d[01]\d[0-3]\d+\.)[\da-f]{8,32})|@\dx)?\.(?:avif|gif|jpe?g|png|svg|webp)(?:\.webp)?$/i;
const SITE = /^https?:\/\/(?:www\.)?([^/]+?)(?:\.com|(?:\.com?)?\.[a-z]{2})?(?=\/)/;
const OWN_SITE = /^https?:\/\/(?:www\.)?([^/]+?)(?:(?:\.com?)?\.[a-z]+)?(?=\/)/;
const RELEASE_FOLDER = /^(?:v?\d+(?:\.\d+)+|v\d+|\d{9,}|\d+x\d+|[\w.-]+@[\w.-]+|(?:[a-z]{1,2}_\w+,?)+)$/;

/** Less its tokens, its cache busters and a fragment that is no route. Null if it leads nowhere else. */
export function addressOf(written: string, base: string, isPicture: boolean, wrappers = 0): string | null {
  const url = /^\s*(?:#|$)/.test(written) ? null : URL.parse(written, base);
  if (!url || !/^(?:https?|ftp|mailto|tel):$/.test(url.protocol)) return null;
  if (url.href.length > MOST.chars) return `${url.href.slice(0, 200)}…${crc32(url.href)}`;
  const unwrapped = (value: string): string | null =>
    wrappers < MOST.wrappers && /^https?:\/\//.test(value) ? addressOf(value, base, isPicture, wrappers + 1) : null;
  const isShown = isPicture || PICTURE_FILE.test(url.pathname);
  const kept: [string, string][] = [];
  for (const [name, value] of url.search === "" ? [] : url.searchParams) {
    const inner = unwrapped(value);
    // One that counts a click or resizes a picture on its way leads where its parameter does.
    if (inner !== null && /^(?:u|url|q|to|target)$/.test(name)) return inner;
    if (NAMES_THING.test(name) || !(isShown || isToken(name, value))) kept.push([name, inner ?? value]);
  }
  const site = url.protocol + (url.host && `//${url.host}`);
  const query = kept.length > 0 ? `?${String(new URLSearchParams(kept))}` : "";
  const [route = ""] = /^#!?\/[^?]+/.exec(url.hash) ?? [];
  return site + url.pathname.replace(/;\w{0,12}sess\w{0,12}=[^/]*/i, "") + query + route;
}

/** Whether a parameter may say which thing or which release is meant, however often it differs. */
export function namesThing(name: string): boolean {
  return NAMES_THING.test(name) || /^(?:v|ver|version|release|tag|build)$/i.test(name);
}

function isToken(name: string, value: string): boolean {
  if (RELEASE.test(value) && /^ref$/i.test(name)) return false;
  if (TOKENS.test(name) || (MAY_BUST.test(name) && BUSTER.test(value)) || (value === "" && BUSTER.test(name)))
    return true;
  return value.length >= TOKEN_CHARS && !/[ /]|\.\w{2,4}$/.test(value) && isRandom(value);
}

/**
 * Is the same for two addresses of one page or file. A site may send each visitor to the domain of their country, and
 * link to itself at its `.com`.
 */
export function linkIdentity(address: string, isAtHome: boolean): string {
  return address.replace(isAtHome ? OWN_SITE : SITE, "//$1").replace(/(?<=.)\/(?=$|\?)/, "");
}

/** The same for a picture, which may come from any host and release, in any size and format. */
export function pictureIdentity(address: string): string {
  const [path = "", ...query] = address.replace(/^https?:\/\/[^/]*/, "").split("?");
  const folders = path.replace(RENDITION, "").split("/");
  const name = folders.pop() ?? "";
  const kept = folders.filter((folder) => !RELEASE_FOLDER.test(folder) && !(folder.length >= 8 && isRandom(folder)));
  return [[...kept, name].join("/"), ...query].join("?");
}
