import { type ContentRules, NO_RULES } from "../parse/content/content.js";
import type { Source } from "./source.js";

/** A site's template as JSON, and the stored versions that it was learned from. */
export interface KeptTemplate {
  origin: string;
  sample: string;
  blocks: number[];
}

/** Gives each page the rules by which its content is judged. One is made for each report, and sees one state of each site. */
export class SiteRules {
  /** `kept` is what an earlier one had learned, which saves reading a site's pages if they are still the same. */
  constructor(
    readonly source: Pick<Source, "store" | "settings">,
    readonly kept: readonly KeptTemplate[] = [],
  ) {}

  for(_url: string): Promise<ContentRules> {
    return Promise.resolve(NO_RULES);
  }

  /** The templates of the sites that have been asked about. */
  get learned(): KeptTemplate[] {
    return [];
  }
}
