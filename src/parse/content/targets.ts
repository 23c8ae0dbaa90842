// What main content says beside its words: where its links lead, which pictures it shows, and how its headings nest.
import { crc32 } from "node:zlib";
import { isRandom } from "../tokens.js";
import { addressOf, linkIdentity, pictureIdentity } from "./addresses.js";
import type { MainContent } from "./content.js";
import { collapsed, type Element, findAll, isHeading, textOf } from "./tree.js";

/**
 * `place` tells links with one label apart, by the words around them. A picture has none, and its label is its `alt`.
 * A link `isAtHome` if it stays on the page's host.
 */
export type Target = [label: string, address: string, place: number | null, isAtHome?: 1];

/** A heading, and how many others it stands under. */
export type Heading = [text: string, depth: number];

const MOST_LABEL_CHARS = 100;
/** A picture that is no larger is an icon, as is one that is named so. */
const ICON_PIXELS = 64;
const ICON_NAME = /(?:^|[/_.-])(?:(?:fav)?icons?|logos?|sprites?|avatars?|gravatar|emoji|badges?|spinner)(?![a-z])/i;

/** Is the same for two addresses that lead to one thing. */
export function identityOf([, address, place, isAtHome]: Target): string {
  return place === null ? pictureIdentity(address) : linkIdentity(address, isAtHome === 1);
}

/** An icon, or a picture that has neither an `alt` nor a name and so may be any part of a theme. */
function isOrnament(picture: Element, address: string, label: string): boolean {
  const isSmall = ["width", "height"].some((side) => pixelsOf(picture.attribute(side) ?? "") <= ICON_PIXELS);
  const [name = ""] = /[^/.]*(?=(?:\.\w+)*$)/.exec(address.slice(-200)) ?? [];
  return (
    isSmall || ICON_NAME.test(address) || (label === "" && name.length >= 8 && isRandom(name) && !/\d{4}/.test(name))
  );
}

function pixelsOf(length: string): number {
  return length.includes("%") ? Number.NaN : Number.parseInt(length, 10);
}

export function targetsIn({ root, base }: Pick<MainContent, "root" | "base">): Target[] {
  const hostOf = (address: string): string | undefined => /^https?:\/\/(?:www\.)?([^/]+)/.exec(address)?.[1];
  const home = hostOf(base);
  const places = new Map<Element, number>();
  const placeOf = (link: Element): number => {
    let block = link;
    while (!block.isBlock && block.parent) block = block.parent;
    // Letters only, so that a counter beside a link does not make it another link.
    const place = places.get(block) ?? crc32(textOf(block).replace(/\P{L}+/gu, ""));
    places.set(block, place);
    return place;
  };
  // An index has thousands of links to the anchors of a few pages.
  const links = new Map<string, string | null>();
  const linkTo = (href: string): string | null => {
    const page = href.replace(/#(?!!?\/).*/s, "");
    if (!links.has(page)) links.set(page, addressOf(page, base, false));
    return links.get(page) ?? null;
  };
  return findAll(root, ({ name, href }) => name === "img" || (name === "a" && href !== null)).flatMap(
    (element): Target[] => {
      const isPicture = element.name === "img";
      const address = isPicture ? addressOf(element.attribute("src") ?? "", base, true) : linkTo(element.href ?? "");
      if (address === null) return [];
      const label = labelOf(isPicture ? (element.attribute("alt") ?? "") : textOf(element));
      if (isPicture && isOrnament(element, address, label)) return [];
      if (isPicture) return [[label, address, null]];
      return [hostOf(address) === home ? [label, address, placeOf(element), 1] : [label, address, placeOf(element)]];
    },
  );
}

function labelOf(text: string): string {
  return collapsed(text)
    .slice(0, MOST_LABEL_CHARS)
    .replace(/\p{Cs}$/u, "");
}

/** By depth and not by level, so that a theme that makes each `h2` an `h3` has changed nothing. */
export function headingsIn({ root, heading }: MainContent): Heading[] {
  const above: string[] = [];
  return [...(heading ? [heading] : []), ...findAll(root, isHeading)].map((element) => {
    while ((above.at(-1) ?? "") >= element.name) above.pop();
    return [labelOf(textOf(element)), above.push(element.name) - 1];
  });
}
