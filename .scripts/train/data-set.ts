// WCXB as its repository lays it out: SPLIT/ground-truth/ID.json and SPLIT/html/ID.html.gz.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { getDomain } from "tldts";

export interface LabelledPage {
  id: string;
  url: string;
  kind: string;
  truth: string;
  html(): Buffer;
  domain: string;
  /** From 0 to 19, by the domain, so that no site is on both sides of a split. */
  group: number;
}

interface GroundTruth {
  url: string | null;
  ground_truth: { main_content: string | null };
  _internal: { page_type: { primary: string } };
}

/** The development split, less the pages that the test split has too. Of the test split only the file names are read. */
export function developmentPages(repository: string): LabelledPage[] {
  const tested = join(repository, "test", "ground-truth");
  const shared = new Set(existsSync(tested) ? readdirSync(tested) : []);
  const folder = join(repository, "dev", "ground-truth");
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json") && !shared.has(name))
    .sort()
    .map((name) => {
      const id = name.replace(/\.json$/, "");
      const {
        url,
        ground_truth: truth,
        _internal: about,
      } = JSON.parse(readFileSync(join(folder, name), "utf8")) as GroundTruth;
      const domain = getDomain(url ?? "") ?? id;
      return {
        id,
        url: url ?? "",
        kind: about.page_type.primary,
        truth: truth.main_content ?? "",
        html: () => gunzipSync(readFileSync(join(repository, "dev", "html", `${id}.html.gz`))),
        domain,
        group: createHash("sha256").update(domain).digest().readUInt32BE() % 20,
      };
    });
}

/** A quarter of the domains. No rule, feature or parameter is chosen by looking at them. */
export function isHeldOut({ group }: LabelledPage): boolean {
  return group >= 15;
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** As the benchmark scores a page: over its lower-cased words, in any order. */
export function wordF1(text: string, truth: string): number {
  const [found, wanted] = [wordsOf(text), wordsOf(truth)];
  if (wanted.length === 0) return Number(found.length === 0);
  const left = new Map<string, number>();
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of found) {
    const times = left.get(word) ?? 0;
    left.set(word, times - 1);
    if (times > 0) shared++;
  }
  return (2 * shared) / (found.length + wanted.length);
}

/** The mean F1 of all pages, and of each kind. */
export function summaryOf(scored: readonly { kind: string; f1: number }[]): string {
  const mean = (pages: typeof scored): string => (pages.reduce((sum, { f1 }) => sum + f1, 0) / pages.length).toFixed(3);
  const kinds = [...new Set(scored.map(({ kind }) => kind))].sort().map((name) => {
    const pages = scored.filter(({ kind }) => kind === name);
    return `${name} ${mean(pages)} (${pages.length})`;
  });
  return `F1 ${mean(scored)} on ${scored.length} pages: ${kinds.join(", ")}`;
}
