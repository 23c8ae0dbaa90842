import type { SelectorName } from "../../parse/content/page-content.js";
import type { DateRecord } from "../hints.js";
import type { Sections } from "../rates/estimate.js";
import type { ToolRecord } from "../roles/families.js";
import type { Learned } from "./delta.js";
import type { FileNotes } from "./file-marks.js";

/** What has been learned of one page. */
export interface PageNotes extends Learned {
  /** A hash of the text around its main content, which spares reading the stored page while that stays the same. */
  around?: number | undefined;
  /** Of a file that gives no text. */
  file?: FileNotes | undefined;
  /** The selectors that match nothing in it, under the extraction rules of that name. */
  selectors?: { of: string; unmatched: SelectorName[] } | undefined;
  /** The placeholder that has been served at every visit since then, under the name that it is stored by. */
  standIn?: { likeness: string; since: number } | undefined;
  /** At every visit since then it has redirected temporarily or, as a file that was never read, looked like a notice. */
  awaySince?: number | undefined;
  /** Its stored version offers to sign out. */
  isForMember?: true | undefined;
  /** Hashes of the requests that its scripts needed answered when it was last rendered. */
  needs?: string[] | undefined;
}

/** What has been learned of one origin. */
export interface SiteNotes {
  /** Edits that were the template's, and when that was found. */
  template: Record<string, number>;
  sections: Sections;
  dates?: DateRecord;
  tools?: Record<string, ToolRecord>;
  /** Its latest pages of content without `noindex`, less those with it. */
  indexing?: number;
}

export function readPageNotes(text: string | null | undefined): PageNotes {
  return text ? (JSON.parse(text) as PageNotes) : {};
}

export function writePageNotes(notes: PageNotes): string | null {
  if (Object.values(notes).every((value) => value === undefined)) return null;
  const some = <Value extends object>(value: Value | undefined) =>
    value && Object.keys(value).length > 0 ? value : undefined;
  const text = JSON.stringify({ ...notes, noise: some(notes.noise), rotations: some(notes.rotations) });
  return text === "{}" ? null : text;
}

export function readSiteNotes(text: string | null): SiteNotes {
  return text === null ? { template: {}, sections: {} } : (JSON.parse(text) as SiteNotes);
}
