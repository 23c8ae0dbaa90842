import { ATTRIBUTE, type Attributes } from "./syntax/attributes.js";
import { GENERIC, LANDMARK, type Tag } from "./syntax/tags.js";

// Sets the site's furniture aside in the streaming pass, where walls, traps and tools have to be told at little cost.
// Fingerprints in databases of format 1 were taken of what this leaves, so it has to go on leaving the same.

/** `landmark` is furniture by its tag or role, `named` by its id or class. A `menu` may be a restaurant's. */
type RegionKind = "page" | "main" | "landmark" | "named" | "menu";

export class Region {
  /** Bytes of text outside and inside links. Those of nested regions are added by `mainLines`. */
  proseBytes = 0;
  linkBytes = 0;
  /** Its own forms, password fields and fields for text, and the bytes that its text areas hold. */
  forms = 0;
  textFields = 0;
  passwords = 0;
  editableBytes = 0;
  hasTopHeading = false;
  hasPrice = false;
  /** Its own end tag was seen. Without one it may have swallowed the rest of the page. */
  ended = false;
  furniture = false;
  readonly inMain: boolean;

  constructor(
    readonly kind: RegionKind,
    readonly parent: Region | undefined,
  ) {
    this.inMain = kind === "main" || parent?.inMain === true;
  }
}

/** Where an element stands: in an article, section, quotation or figure; else in `main`; else in neither. */
export type Setting = "section" | "main" | "page";

const FURNITURE_ROLES = new Set(["navigation", "banner", "contentinfo", "complementary", "menu", "menubar"]);
const CONTENT_ROLES = /^(?:note|article|alert|status|doc-(?!toc|index|page))/;

// Only these words may stand beside the telling one, so `has-sidebar`, `nav-content` and `card-footer` say nothing.
const BEFORE = "site|page|global|main|primary|secondary|top|bottom|left|right|side|sub|mobile|desktop|header|js|sphinx";
const AFTER = `${BEFORE}|wrap|wrapper|container|inner|outer|area|bar|list|links|items|menu|nav|widgets|\\d`;
const COOKIE_NOTICE =
  "(?:cookies?|gdpr|consent)[-_]?(?:banner|notice|consent|bar|popup|dialog|modal|message|notification|warning|law-info-bar)";
const CONSENT_VENDORS = "onetrust-consent-sdk|onetrust-banner-sdk|cybotcookiebotdialog|cc-window";
const FURNITURE_NAME = namePattern(
  `nav|navbar|navigation|nav(?:header|footer)|breadcrumbs?|side[-_]?bar|footer|site[-_]?header|${COOKIE_NOTICE}|${CONSENT_VENDORS}`,
);
const MENU_NAME = namePattern("menu");
const MAY_BE_NAMED = /nav|menu|crumb|side|footer|header|cookie|gdpr|consent|onetrust|cc-w/i;
const PRICE = /\p{Sc}|\d[.,]\d\d\b|\d ?(?:eur|usd|gbp|chf|kr|dollar|pound)/iu;

function namePattern(words: string): RegExp {
  return new RegExp(`(?:^|\\s)(?:(?:${BEFORE})[-_]{0,2}){0,2}(?:${words})(?:[-_]{0,2}(?:${AFTER})){0,2}(?:\\s|$)`, "i");
}

/** The kind of region that an HTML element starts, if any. */
export function regionKind(tag: Tag, attributes: Attributes, setting: Setting): RegionKind | undefined {
  if (tag.name === "main") return "main";
  const role = attributes.raw(ATTRIBUTE.role)?.trim().toLowerCase().split(/\s/, 1)[0];
  if (role !== undefined) {
    if (role === "main") return "main";
    if (FURNITURE_ROLES.has(role) && tag.name !== "article") return "landmark";
    if (CONTENT_ROLES.test(role)) return undefined;
  }
  if (tag.name === "header" && setting !== "page") return undefined;
  if (tag.name === "footer" && setting === "section") return undefined;
  if (tag.flags & LANDMARK) return "landmark";
  if (!(tag.flags & GENERIC)) return undefined;
  const byId = kindNamed(attributes.raw(ATTRIBUTE.id));
  // The ids of sections come from their headings, as with a manual's chapter on navigation.
  const isSection = byId !== undefined && isHeadedSection(tag, attributes);
  return kindNamed(attributes.raw(ATTRIBUTE.class)) ?? (isSection ? undefined : byId);
}

export function isFurnitureName(names: string): boolean {
  return kindNamed(names) === "named";
}

function kindNamed(names: string | undefined): RegionKind | undefined {
  if (names === undefined || !MAY_BE_NAMED.test(names)) return undefined;
  if (FURNITURE_NAME.test(names)) return "named";
  return MENU_NAME.test(names) ? "menu" : undefined;
}

function isHeadedSection(tag: Tag, attributes: Attributes): boolean {
  const generated = tag.name === "section" || /^sect(?:ion|\d)\b/.test(attributes.raw(ATTRIBUTE.class) ?? "");
  return generated && /^(?:navigation|breadcrumbs?)$/i.test(attributes.raw(ATTRIBUTE.id) ?? "");
}

/** What the main content is made of. */
export type Makeup = Pick<Region, "proseBytes" | "linkBytes" | "forms" | "textFields" | "passwords" | "editableBytes">;

/** `mainLines` must have been called, which settles what is furniture and adds each region's bytes to its parent's. */
export function makeupOf(owners: readonly Region[], regions: readonly Region[]): Makeup {
  const hasMain = owners.some((owner) => owner.inMain);
  const isMain = (region: Region | undefined): boolean => region?.furniture === false && region.inMain === hasMain;
  const makeup = { proseBytes: 0, linkBytes: 0, forms: 0, textFields: 0, passwords: 0, editableBytes: 0 };
  for (const region of regions) {
    const sign = Number(isMain(region)) - Number(isMain(region.parent));
    makeup.proseBytes += sign * region.proseBytes;
    makeup.linkBytes += sign * region.linkBytes;
    if (!isMain(region)) continue;
    makeup.forms += region.forms;
    makeup.textFields += region.textFields;
    makeup.passwords += region.passwords;
    makeup.editableBytes += region.editableBytes;
  }
  return makeup;
}

/**
 * The lines that are not furniture. `owners` gives the innermost region of each line, and `regions` lists
 * every region in the order opened, the page first.
 */
export function mainLines(lines: string[], owners: readonly Region[], regions: readonly Region[]): string[] {
  const [page] = regions;
  if (page === undefined || regions.length === 1) return lines.slice();
  for (const [i, owner] of owners.entries()) {
    // A list of links with prices is something for sale.
    if (owner.kind === "menu" && PRICE.test(lines[i] ?? "")) owner.hasPrice = true;
  }
  for (const region of regions.toReversed()) addToParent(region);
  for (const region of regions) {
    region.furniture = region.kind !== "main" && (region.parent?.furniture === true || isFurniture(region, page));
  }
  const hasMain = owners.some((owner) => owner.inMain);
  const kept = lines.filter((_, i) => owners[i]?.furniture === false && owners[i].inMain === hasMain);
  return kept.length > 0 ? kept : lines.slice();
}

function addToParent(region: Region): void {
  const { parent } = region;
  if (parent === undefined) return;
  parent.proseBytes += region.proseBytes;
  parent.linkBytes += region.linkBytes;
  parent.hasTopHeading ||= region.hasTopHeading;
  parent.hasPrice ||= region.hasPrice;
}

function isFurniture(region: Region, page: Region): boolean {
  switch (region.kind) {
    case "landmark":
      return region.ended || !wrapsEverything(region, page);
    case "named":
      return !wrapsEverything(region, page);
    case "menu":
      return !region.hasPrice && region.linkBytes >= 2 * region.proseBytes && !wrapsEverything(region, page);
    default:
      return false;
  }
}

/** Less prose than this may outweigh a short page and still be only a footer. */
const LONG_PROSE_BYTES = 400;

function wrapsEverything(region: Region, page: Region): boolean {
  const share = region.proseBytes / page.proseBytes;
  return region.hasTopHeading ? share > 1 / 2 : share > 2 / 3 && region.proseBytes > LONG_PROSE_BYTES;
}
