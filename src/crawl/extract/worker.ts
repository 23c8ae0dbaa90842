import { parentPort } from "node:worker_threads";
import { type Extracted, extractHtml, type ExtractJob } from "./extract.js";
import { LinkNumbers, type TableNews } from "./link-table.js";

/** The results come without their links, which are in `links` as numbers. */
export interface WorkerAnswer {
  results: Extracted[];
  links: number[][];
  news: TableNews;
}

const numbers = new LinkNumbers();

parentPort?.on("message", (jobs: ExtractJob[]) => {
  const results = jobs.map(extractHtml);
  const { links, news } = numbers.number(results.map((extracted) => extracted.links.splice(0)));
  parentPort?.postMessage({ results, links, news } satisfies WorkerAnswer);
});
parentPort?.postMessage("ready");
