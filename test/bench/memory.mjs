// Crawls that bring in work faster than it can be stored, at one size and at three times that size.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { builds, crawlite, emptyFolder, median, printTable } from "./measure.mjs";
import { seededRandom, writer } from "./site.mjs";

const range = (length) => Array.from({ length }, (_, n) => n);
const links = (paths) => paths.map((path) => `<a href="${path}">more</a>`).join("\n");

/** `serve` gives the body at a path, and `count` is what the crawl must then report under that name. */
const LOADS = [
  (times) => ({
    title: `${500 * times} pages of 2,000 new links`,
    flags: ["--per-host", 16, "--max-pages", 500 * times + 1],
    count: ["queued", 500 * times * 2000],
    serve(path) {
      if (path === "/") return links(range(500 * times).map((n) => `/list/${n}`));
      if (path.startsWith("/list/")) return links(range(2000).map((n) => `/item/${path.slice(6)}/product-${n}.html`));
    },
  }),
  (times) => ({
    title: `${10 * times} sitemaps of 50,000 URLs`,
    flags: ["--per-host", 16, "--max-pages", 2],
    count: ["queued", 10 * times * 50_000 - 1],
    serve(path, origin) {
      if (path === "/") return "<p>Home</p>";
      if (path === "/robots.txt")
        return range(10 * times).reduce((all, n) => `${all}Sitemap: ${origin}/map-${n}\n`, "");
      if (!path.startsWith("/map-")) return undefined;
      const entry = (n) => `<url><loc>${origin}/item${path}/${n}.html</loc><lastmod>2024-05-06</lastmod></url>\n`;
      return `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${range(50_000).map(entry).join("")}</urlset>`;
    },
  }),
  (times) => {
    const text = writer(seededRandom(3));
    let article = "";
    while (article.length < 4.4e6) article += `<p>${text(80)}.</p>\n`;
    return {
      title: `${64 * times} pages of 4.4 MB on 16 hosts`,
      hosts: 16,
      flags: ["--per-host", 4],
      count: ["added", 64 * times + 16],
      serve(path, origin) {
        if (path === "/") return links(range(4 * times).map((n) => `/page/${n}`));
        if (path.startsWith("/page/")) return `<title>${origin}${path}</title>${article}`;
      },
    };
  },
];

async function withHosts({ hosts = 1, serve }, use) {
  const servers = range(hosts).map((n) =>
    createServer(({ url, headers }, response) => {
      const body = serve(url, `http://${headers.host}`);
      response.writeHead(body ? 200 : 404, { "content-type": "text/html" }).end(body);
    }).listen(0, `127.0.20.${n + 1}`),
  );
  await Promise.all(servers.map((server) => once(server, "listening")));
  try {
    return await use(servers.map((server) => `http://${server.address().address}:${server.address().port}/`));
  } finally {
    for (const server of servers) server.close().closeAllConnections();
  }
}

export async function memory(options) {
  const rows = [["", "seconds", "peak MB"]];
  for (const load of LOADS.flatMap((make) => [make(1), make(3)])) {
    const [name, expected] = load.count;
    const contenders = builds(options).map((build) => ({ ...build, results: [] }));
    await withHosts(load, async (seeds) => {
      for (const { root, results } of range(options.runs).flatMap(() => contenders)) {
        const cwd = emptyFolder(join(options.scratch, "work"));
        const args = ["crawl", ...seeds, "--delay", 0, ...load.flags, "--json"];
        const result = await crawlite(args, { cwd, root });
        const found = JSON.parse(result.stdout)[name];
        if (found !== expected) throw new Error(`${load.title}: ${found} ${name}, not ${expected}`);
        results.push(result);
      }
    });
    for (const { suffix, results } of contenders) {
      const middle = (key) => median(results.map((result) => result[key]));
      rows.push([load.title + suffix, middle("seconds").toFixed(1), middle("megabytes").toFixed(0)]);
    }
  }
  printTable("Memory from download to commit", rows);
}
