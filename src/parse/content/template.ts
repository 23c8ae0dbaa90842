/** What a site's pages have in common. */
export interface Template {
  /** Differs whenever `blocks` do. */
  digest: string;
  /** The hashes of the blocks that stand on most of them. */
  blocks: ReadonlySet<number>;
}

export const NO_TEMPLATE: Template = { digest: "", blocks: new Set() };
