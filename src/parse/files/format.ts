import { splitUrl } from "../url.js";

/** The sorts of file that are read as text. */
export type FileFormat = "text" | "markdown" | "json" | "csv" | "tsv" | "xml";

const BY_TYPE: readonly [RegExp, FileFormat][] = [
  [/^(?:text|application)\/(?:x-)?(?:web-)?markdown$|^text\/mdx?$/, "markdown"],
  [/^(?:text|application)\/(?:x-)?json$|^application\/.+\+json$/, "json"],
  [/^(?:text|application)\/(?:x-)?(?:csv|comma-separated-values)$/, "csv"],
  [/^text\/(?:tab-separated-values|tsv)$/, "tsv"],
  [/^(?:text|application)\/xml$|^application\/(?!xhtml\+).+\+xml$/, "xml"],
  [/^application\/(?:x-)?(?:ndjson|jsonl(?:ines)?)$/, "text"],
];
const BY_ENDING: readonly [RegExp, FileFormat][] = [
  [/\.(?:mdx?|markdown)$|\/llms(?:-\w+)?\.txt$/i, "markdown"],
  [/\.(?:json|jsonld|geojson)$/i, "json"],
  [/\.csv$/i, "csv"],
  [/\.tsv$/i, "tsv"],
  [/\.xml$/i, "xml"],
  [/\.(?:txt|jsonl|ndjson)$/i, "text"],
];
/** What a server sends for a file whose ending it does not know. Windows takes every CSV file for Excel's. */
const SAYS_LITTLE = /^text\/plain$|\/(?:octet-stream|(?:x-|force-)?download|vnd\.ms-excel)$/;
const NEVER_READ = /\.(?:[cm]?js|css|svg|map)$/i;

/** Null for a type that is not read. The ending of the URL's path counts only where the type says little. */
export function formatOf(type: string | null, url: string): FileFormat | null {
  if (type === null || type === "text/html") return null;
  const path = pathOf(url);
  if (!SAYS_LITTLE.test(type)) {
    const format = BY_TYPE.find(([pattern]) => pattern.test(type))?.[1] ?? null;
    return format === "xml" && NEVER_READ.test(path) ? null : format;
  }
  const named = BY_ENDING.find(([pattern]) => pattern.test(path))?.[1];
  return named ?? (type === "text/plain" && !NEVER_READ.test(path) ? "text" : null);
}

/** A site's list of its pages for language models, in Markdown. */
export function isLlmsTxt(url: string): boolean {
  return /\/llms\.txt$/i.test(pathOf(url));
}

export function pathOf(url: string): string {
  return splitUrl(url).target.split(/[?#]/, 1)[0] ?? "";
}
