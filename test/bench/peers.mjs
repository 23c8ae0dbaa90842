import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { here, timed } from "./measure.mjs";

/** The other crawlers that are installed, each as a name and a function that crawls a URL in an empty folder. */
export function installedPeers({ peers, slowPeers }) {
  const folder = resolve(peers);
  const hasPackage = (name) => peers !== "" && existsSync(join(folder, "node_modules", name));
  const script = (name) => (url, cwd) => timed(process.execPath, [here(`peers/${name}.mjs`), folder, url], { cwd });
  const scrapy = [join(folder, "scrapy/bin/scrapy"), "scrapy"].find((command) => slowPeers && runs(command, "version"));
  // wget2 exits 8 when a site has a broken link.
  const wget2 = (url, cwd) =>
    timed("wget2", ["-q", "-r", "-l", "0", "--max-threads", "16", "--follow-tags", "a", "--no-proxy", url], {
      cwd,
      okCodes: [0, 8],
    });
  return [
    runs("wget2", "--version") && { name: "wget2", crawl: wget2 },
    hasPackage("@spider-rs/spider-rs") && { name: "spider-rs", crawl: script("spider") },
    scrapy && {
      name: "Scrapy",
      slow: true,
      crawl: (url, cwd) => timed(scrapy, ["runspider", here("peers/scrapy_spider.py"), "-a", `url=${url}`], { cwd }),
    },
    slowPeers && hasPackage("@crawlee/cheerio") && { name: "Crawlee", slow: true, crawl: script("crawlee") },
  ].filter(Boolean);
}

function runs(command, argument) {
  return spawnSync(command, [argument], { stdio: "ignore" }).status === 0;
}
