import { type ExportOptions, exportPages } from "../report/export.js";
import { type FullRecord, type PageFilter, pageRecords } from "../report/records.js";
import type { Parts } from "./parts.js";

export interface ContentApi {
  pages(filter?: PageFilter): AsyncIterable<FullRecord>;
  /** Gives the number of records written. */
  export(options?: ExportOptions): Promise<number>;
}

export function contentApi(parts: Parts): ContentApi {
  return {
    async *pages(filter = {}) {
      yield* pageRecords(await parts.store(), filter, parts.clock.now());
    },
    export: async (options = {}) => exportPages(await parts.store(), options, parts.clock.now()),
  };
}
