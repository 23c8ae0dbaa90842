import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ExportOptions } from "../../src/index.js";
import { pagePath } from "../../src/report/export/folder/paths.js";
import type { TestOptions } from "../support/crawl.js";
import { crawledSite } from "../support/history.js";
import type { Routes } from "../support/site.js";

export function filesIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => statSync(join(folder, name)).isFile()).sort();
}

export function contentsOf(folder: string): Record<string, string> {
  return Object.fromEntries(filesIn(folder).map((name) => [name, readFileSync(join(folder, name), "latin1")]));
}

/** A site that has been crawled with its assets, and its offline copy. The home page links to `pages`. */
export async function copiedSite(pages: string[], routes: Routes, options: TestOptions = {}) {
  const crawl = await crawledSite(pages, routes, { assets: true, ...options });
  const { site, crawler } = crawl;
  const output = join(crawler.cwd, "copy");
  const host = pagePath(site.url()).replace("/index.html", "");
  const warnings: string[] = [];
  const write = (more: ExportOptions = {}) =>
    crawler.export({ format: "site", output, onWarning: (message) => warnings.push(message), ...more });
  const file = (name: string): string => join(output, host, name);
  await write();
  return {
    ...crawl,
    output,
    host,
    warnings,
    write,
    file,
    read: (name: string): string => readFileSync(file(name), "utf8"),
    /** The site's files, with no hashes in their names. */
    names: (): string[] => filesIn(file("")).map((name) => name.replace(/~[\da-f]{12}/g, "~")),
    /** What a first export would write. */
    anew: async (more: ExportOptions = {}) => {
      const other = join(crawler.cwd, crypto.randomUUID());
      await write({ ...more, output: other });
      return contentsOf(other);
    },
  };
}
