// What a recrawl costs where nothing spares it: the site sends no validators, and each response has a new token.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { builds, crawlite, emptyFolder, FLAT_OUT, median, printTable } from "./measure.mjs";

const MANUAL = "/usr/share/doc/python3.11/html";
const PAGES = 526;
const PLACES = {
  "in a meta tag": (html, token) => html.replace("</head>", `<meta name="csrf-token" content="${token}"></head>`),
  "in a closing comment": (html, token) => html.replace("</body>", `<!-- ${token} --></body>`),
  "in the footer's text": (html, token) => html.replace("</body>", `<footer>Served as ${token}</footer></body>`),
  "in a link": (html, token) => html.replace("</body>", `<a href="mailto:a@b.example?token=${token}">Write</a></body>`),
  "in a tag's own name": (html, token) => html.replace("</body>", `<x-${token}></x-${token}></body>`),
};

async function withSite(root, place, use) {
  const files = new Map();
  const server = createServer(({ url }, response) => {
    const file = join(root, new URL(url, "http://host").pathname);
    if (!file.endsWith(".html") || !existsSync(file)) return response.writeHead(404).end();
    if (!files.has(file)) files.set(file, readFileSync(file, "latin1"));
    const body = Buffer.from(place(files.get(file), randomBytes(16).toString("hex")), "latin1");
    response.writeHead(200, { "content-type": "text/html", "content-length": body.length }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    return await use(`http://127.0.0.1:${server.address().port}/index.html`);
  } finally {
    server.close();
  }
}

/** A first crawl and two recrawls: the CPU time of each, and the size of the database after it. */
async function threeNights(url, cwd, root) {
  const nights = [];
  for (const args of [[url, ...FLAT_OUT, "--recrawl-after", "0"], [], []]) {
    const { cpuSeconds, stdout } = await crawlite(["crawl", "--json", ...args], { cwd, root });
    const { added, unchanged } = JSON.parse(stdout);
    if ((nights.length === 0 ? added : unchanged) !== PAGES) throw new Error(`night ${nights.length} gave ${stdout}`);
    nights.push({ cpuSeconds, bytes: statSync(join(cwd, "data/crawl.db")).size });
  }
  return nights;
}

export async function tokens(options) {
  if (!existsSync(MANUAL)) return console.log("\nTokens: left out, since Debian's python3.11-doc is not installed");
  const rows = [];
  for (const [name, place] of Object.entries(PLACES)) {
    const contenders = builds(options).map((build) => ({ ...build, runs: [] }));
    await withSite(realpathSync(MANUAL), place, async (url) => {
      for (let run = 0; run < options.runs; run++)
        for (const { root, runs } of contenders)
          runs.push(await threeNights(url, emptyFolder(join(options.scratch, "work")), root));
    });
    for (const { suffix, runs } of contenders) {
      const ratio = (night, key) => median(runs.map((nights) => nights[night][key] / nights[0][key])).toFixed(2);
      const first = median(runs.map(([{ cpuSeconds }]) => cpuSeconds)).toFixed(2);
      rows.push([name + suffix, first, ratio(1, "cpuSeconds"), ratio(2, "cpuSeconds"), ratio(2, "bytes")]);
    }
  }
  printTable("Python 3.11 manual with no validators and a token in each page", [
    ["token", "first crawl, CPU s", "recrawl, x", "next recrawl, x", "database, x"],
    ...rows,
  ]);
}
