// Downloads one file of each size, and takes it through the commands that read files.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { pipeline, Readable } from "node:stream";
import { createHash } from "node:crypto";
import { crawlite, emptyFolder, median, printTable } from "../measure.mjs";

const MEGABYTE = createHash("shake256", { outputLength: 2 ** 20 })
  .update("file")
  .digest();
const SIZES = [1, 100, 1024];

export async function files({ runs, scratch }) {
  let megabytes = 0;
  const server = createServer(({ url }, response) => {
    if (url === "/")
      return response.setHeader("content-type", "text/html").end('<title>Files</title><a href="a.zip">The file</a>');
    if (url !== "/a.zip") return response.writeHead(404).end();
    response.writeHead(200, { "content-type": "application/zip" });
    pipeline(Readable.from(Array.from({ length: megabytes }, () => MEGABYTE)), response, () => {});
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const commands = {
    crawl: [
      "crawl",
      `http://127.0.0.1:${server.address().port}/`,
      "--delay",
      0,
      "--download",
      "/*.zip$",
      "--max-file",
      "2GB",
    ],
    "export, site": ["export", "--format", "site", "--output", "copy"],
    "export, WARC": ["export", "--output", "all.warc"],
    verify: ["verify"],
    backup: ["backup", "backup.db"],
  };
  const peaks = Object.fromEntries(Object.keys(commands).map((name) => [name, SIZES.map(() => [])]));
  try {
    for (const [index, size] of SIZES.entries()) {
      megabytes = size;
      for (let run = 0; run < runs; run++) {
        const cwd = emptyFolder(join(scratch, "work"));
        for (const [name, args] of Object.entries(commands)) {
          const result = await crawlite(args, { cwd });
          if (name === "crawl" && !result.stdout.includes("1 file stored")) throw new Error(result.stdout);
          peaks[name][index].push(result.megabytes);
        }
      }
    }
  } finally {
    server.close();
  }
  printTable("Peak MB, by the size of one file", [
    ["", ...SIZES.map((size) => `${size} MB`)],
    ...Object.entries(peaks).map(([name, all]) => [name, ...all.map((each) => median(each).toFixed(0))]),
  ]);
}
