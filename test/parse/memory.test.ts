import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { parseRobots } from "../../src/parse/robots.js";
import { parseSitemap } from "../../src/parse/sitemaps/sitemap.js";
import { read } from "./read-page.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc") as () => void;

const SITE = "https://a.example";
const PATH = "/long/enough/to/be/a/slice";
const FILLER = "x".repeat(50_000);
const DOCUMENTS = 200;
const sitemap = (text: string) => parseSitemap(Buffer.from(text), `${SITE}/sitemap`, {});

function heapBytes(): number {
  collect();
  return process.memoryUsage().heapUsed;
}

test.each([
  ["a page", () => read(`<title>${PATH}</title><a href="${PATH}"></a><a href="${SITE + PATH}#x"></a><!--${FILLER}-->`)],
  ["an XML sitemap", () => sitemap(`<urlset><url><loc>${SITE + PATH}</loc></url><!--${FILLER}--></urlset>`)],
  ["a text sitemap", () => sitemap(`${SITE + PATH}\n#${FILLER}`)],
  ["robots.txt", () => parseRobots(Buffer.from(`Sitemap: ${PATH}\nUser-agent: *\nDisallow: ${PATH}\n#${FILLER}`), "a")],
])("what is read from %s does not keep its text in memory", async (_, parse) => {
  const results = [await parse()];
  const before = heapBytes();
  while (results.length < DOCUMENTS) results.push(await parse());
  expect((heapBytes() - before) / results.length).toBeLessThan(FILLER.length / 2);
});
