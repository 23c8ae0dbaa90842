import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ExportOptions } from "../../src/index.js";
import type { TestCrawler } from "../support/crawl.js";
import { wordOf } from "../support/history.js";

/** Paragraphs that no other name has. */
export function prose(name: string, paragraphs = 6): string[] {
  const word = wordOf(name).replace(/\W/g, "");
  return Array.from({ length: paragraphs }, (_, n) => {
    const part = wordOf(n);
    return `In part ${part} of the chronicle of ${word}, the keeper of ${word} walks out to the ${part} light and writes down what the ${word} weather has done to it.`;
  });
}

export function page(name: string, { head = "", main = "", nav = "" } = {}): string {
  const text = prose(name).map((line) => `<p>${line}</p>`);
  return `<title>${name}</title>${head}<nav>${nav}</nav><main><h1>${name}</h1>${text.join("")}${main}</main>`;
}

export const a = (href: string, label = "more", attributes = ""): string =>
  `<a href="${href}" ${attributes}>${label}</a>`;
export const robots = (content: string): string => `<meta name=robots content="${content}">`;

export const SIGN_IN_FORM = `<form method=post action=/login><input type=hidden name=token value="a&amp;b">
  Name <input name=user> Password <input type=password name=pass> <button name=go value=1>Go</button></form>`;

/** Brings the mirror up to date, and gives the path and query of each page in it. */
export async function mirrorOf(crawler: TestCrawler, options: ExportOptions = {}): Promise<string[]> {
  await crawler.export({ format: "markdown", output: "mirror", ...options });
  const folder = join(crawler.cwd, "mirror");
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => /^url: "https?:\/\/[^/]+(.*)"$/m.exec(readFileSync(join(folder, name), "utf8"))?.[1] ?? name)
    .sort();
}
