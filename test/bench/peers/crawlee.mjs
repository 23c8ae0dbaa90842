import { createRequire } from "node:module";

const [folder, url] = process.argv.slice(2);
const { CheerioCrawler, log, LogLevel } = createRequire(`${folder}/`)("@crawlee/cheerio");
log.setLevel(LogLevel.OFF);
await new CheerioCrawler({
  minConcurrency: 16,
  maxConcurrency: 16,
  maxRequestRetries: 0,
  async requestHandler({ request, $, enqueueLinks, pushData }) {
    await pushData({ url: request.url, title: $("title").text(), text: $("body").text() });
    await enqueueLinks();
  },
}).run([url]);
