import { resolve } from "node:path";
import type { FullRecord } from "../report/columns.js";
import type { ExportOptions } from "../report/export/export-options.js";
import type { PageFilter } from "../report/filter.js";
import { isStandardOutput } from "../report/output/output.js";
import type { Parts } from "./parts.js";

export interface ContentApi {
  pages(filter?: PageFilter): AsyncIterable<FullRecord>;
  /** Gives the number of records written. */
  export(options?: ExportOptions): Promise<number>;
}

export function contentApi(parts: Parts): ContentApi {
  return {
    async *pages(filter = {}) {
      const { each, extract } = filter;
      const source = await parts.source({ extract });
      if (each === undefined) yield* (await import("../report/records.js")).pageRecords(source, filter);
      else yield* (await import("../report/each.js")).matchRecords(source, { ...filter, each });
    },
    async export(options = {}) {
      const { output, extract } = options;
      const isPath =
        typeof output === "string" && output !== "" && !isStandardOutput(output) && parts.cwd !== process.cwd();
      const placed = isPath ? { ...options, output: resolve(parts.cwd, output) } : options;
      return (await import("../report/export/export.js")).exportPages(await parts.source({ extract }), placed);
    },
  };
}
