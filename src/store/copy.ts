import type { Counts } from "./pages.js";
import type { Location, Store } from "./store.js";

export interface CopyOptions {
  /** Called as the copy goes, with the number of rows written so far. */
  onProgress?: ((rows: number) => void) | undefined;
}

/** What the new database holds. */
export interface Copied extends Counts {
  /** Fit to print. */
  name: string;
}

export async function copyCrawl(source: Store, to: Location, { onProgress }: CopyOptions): Promise<Copied> {
  const target = await to.open(true);
  try {
    await target.transfer.load(source.transfer.dump, onProgress);
    return { name: target.name, ...(await target.pages.counts()) };
  } finally {
    await target.close();
  }
}
