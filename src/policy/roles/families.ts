import { hashText } from "../../parse/hash.js";
import { splitUrl } from "../../parse/url.js";
import type { AddressSigns } from "./address.js";

/** How a family of URLs has done since its first tool. */
export interface ToolRecord {
  /** First visits in a row that found a tool, and how many close the family. */
  tools: number;
  needed: number;
  /** Hashes of its URLs that are revisited all the same: its first, and those that have led to content. */
  kept: number[];
}

/** A link that is made from its own page's address is alike on every page, so a few tell what all are. */
const NEEDED = { derived: 5, other: 20 };
/** Each time that a family gives content, it takes so many times as many tools to close it. */
const PATIENCE = 4;
/** One URL in so many is visited in a closed family, in case it has changed. */
const SPOT_CHECK = 32;
const MOST_KEPT = 50;
const MOST_FAMILIES = 200;

/** A URL that nothing sets apart may be an article, whatever others of its form have been, and is never skipped. */
export function standsApart(
  { isDerived, namesTool, hasCommand, isPaging }: AddressSigns,
  hasNofollowLinks: boolean,
): boolean {
  return !isPaging && (isDerived || namesTool || (hasCommand && hasNofollowLinks));
}

/** Learns which families of one origin's URLs are tools, and so are not worth further requests. */
export class ToolFamilies {
  readonly #reopened = new Set<string>();

  /** `records` is kept up in place, and `onChange` is told. */
  constructor(
    private readonly records: Record<string, ToolRecord>,
    private readonly onChange: () => void,
  ) {}

  get isEmpty(): boolean {
    for (const _ in this.records) return false;
    return true;
  }

  hasTools(family: string): boolean {
    return (this.records[family]?.tools ?? 0) >= 2;
  }

  /** The URL must be one that `standsApart`. */
  skips(family: string, url: string): boolean {
    const record = this.records[family];
    if (!record || record.tools < record.needed) return false;
    const hash = hashOf(url);
    return hash % SPOT_CHECK !== 0 && !record.kept.includes(hash);
  }

  /** `mayLead` is for a list of links that are followed, since the next of its kind may have others. */
  noteTool(url: string, address: AddressSigns, hasNofollowLinks: boolean, mayLead = false): void {
    const { family, isDerived } = address;
    if (!standsApart(address, hasNofollowLinks)) return;
    const needed = isDerived && !mayLead ? NEEDED.derived : NEEDED.other;
    const record = (this.records[family] ??= { tools: 0, needed, kept: [hashOf(url)] });
    if (record.tools >= record.needed) return;
    record.tools++;
    this.#makeRoom(family);
    this.onChange();
  }

  /** One of its URLs is content or, with `leader`, has led to new content. */
  noteContent(family: string, leader?: string): void {
    const record = this.records[family];
    if (!record) return;
    if (record.tools >= record.needed) this.#reopened.add(family);
    if (record.tools > 0) record.needed = Math.min(record.needed * PATIENCE, Number.MAX_SAFE_INTEGER);
    record.tools = 0;
    if (leader !== undefined) record.kept = [...new Set([...record.kept, hashOf(leader)])].slice(-MOST_KEPT);
    this.onChange();
  }

  /** The families whose skipped URLs are to be let in again. */
  takeReopened(): string[] {
    const families = [...this.#reopened];
    this.#reopened.clear();
    return families;
  }

  /** A closed family is never forgotten, since nothing would let its URLs in again. */
  #makeRoom(newest: string): void {
    const families = Object.entries(this.records);
    if (families.length <= MOST_FAMILIES) return;
    const [oldest = newest] = families.find(([, { tools, needed }]) => tools < needed) ?? [];
    delete this.records[oldest];
  }
}

function hashOf(url: string): number {
  return hashText(splitUrl(url).target);
}
