import { parentPort } from "node:worker_threads";
import { type Extracted, extractHtml, type ExtractJob } from "./extract.js";
import { LinkNumbers, type TableNews } from "./link-table.js";

/** The readings come without their links, which are in `links` as numbers. */
export interface ReadAnswer {
  readings: (Extracted | null)[];
  links: number[][];
  news: TableNews;
}

const numbers = new LinkNumbers();

parentPort?.on("message", (jobs: ExtractJob[]) => {
  const readings = jobs.map(extractHtml);
  const { links, news } = numbers.number(readings.map((extracted) => extracted?.links.splice(0) ?? []));
  parentPort?.postMessage({ readings, links, news } satisfies ReadAnswer);
});
parentPort?.postMessage("ready");
