import type { ParsedPage } from "../../parse/html/page.js";
import type { AddressSigns } from "./address.js";

/** What a page shows of being part of a site's machinery. */
export interface PageSigns {
  noindex: boolean;
  namesItselfCanonical: boolean;
  /** These are false if its text was not read. */
  hasEditor: boolean;
  hasPassword: boolean;
  isMostlyForm: boolean;
  isMostlyLinks: boolean;
  hasLinks: boolean;
  hasProse: boolean;
}

/** What the rest of the crawl says of it. */
export interface SiteSigns {
  /** The site's content is mostly without `noindex`. On a staging site that word tells nothing. */
  noindexTells: boolean;
  /** Every link to it has `rel=nofollow`. */
  hasNofollowLinks: boolean;
  isFoundOnTool: boolean;
  isFromSitemap: boolean;
  /** Other URLs of its family have been tools. */
  hasToolFamily: boolean;
  wasContent: boolean;
}

/** A page is a tool once the weights of its signs add up to this. No single sign weighs as much. */
const TOOL = 6;
const LITTLE_PROSE_BYTES = 600;

export function readSigns(url: string, { noindex, canonical, makeup }: ParsedPage): PageSigns {
  const { proseBytes, linkBytes, forms, passwords, editableBytes } = makeup;
  const isBrief = proseBytes - editableBytes < LITTLE_PROSE_BYTES;
  return {
    noindex,
    namesItselfCanonical: canonical === url,
    hasEditor: 2 * editableBytes > proseBytes,
    hasPassword: passwords > 0 && isBrief,
    isMostlyForm: forms > 0 && isBrief,
    isMostlyLinks: linkBytes > Math.max(proseBytes, 100),
    hasLinks: linkBytes > 0,
    hasProse: !isBrief,
  };
}

/** What the address and the crawl alone say. Above 1, the page is worth reading with its text. */
export function weightBefore(address: AddressSigns, site: SiteSigns): number {
  const { namesTool } = address;
  return (
    weigh(namesTool, address.hasQuery ? 4 : 3) +
    weigh(namesTool && address.hasHash, 2) +
    weigh(!namesTool && address.hasCommand, 2) +
    weigh(address.isDerived, 2) +
    weigh(address.isPaging, -4) +
    weigh(site.hasNofollowLinks, 3) +
    weigh(site.isFoundOnTool, 1) +
    weigh(site.hasToolFamily, 2) +
    // A wiki's feed lists its diffs.
    weigh(!namesTool && site.isFromSitemap, -4)
  );
}

export function isTool(address: AddressSigns, site: SiteSigns, page: PageSigns): boolean {
  const isNamed = address.namesTool || address.hasCommand;
  const hasFields = page.hasEditor || page.hasPassword;
  const isDisowned = page.noindex || site.hasNofollowLinks;
  // The lesser signs can all come together on a short page of a shop. And a site may hide its content from search engines.
  if (!(address.namesTool || isDisowned || hasFields)) return false;
  if (!(isNamed || address.isDerived || hasFields || page.isMostlyForm || page.isMostlyLinks)) return false;
  const weight =
    weigh(page.noindex, site.noindexTells ? 4 : isNamed && address.hasQuery ? 2 : 0) +
    weigh(hasFields, 4) +
    weigh(page.isMostlyForm || (page.isMostlyLinks && (isDisowned || address.hasQuery)), 2) +
    weigh(page.hasProse && !isNamed, -4) +
    weigh(page.namesItselfCanonical, -4) +
    weigh(site.wasContent, -2);
  return weight + weightBefore(address, site) >= TOOL;
}

function weigh(isThere: boolean, weight: number): number {
  return isThere ? weight : 0;
}
