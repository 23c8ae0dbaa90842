import { parentPort } from "node:worker_threads";
import { readHtml, type Reading, type ReadJob } from "./extract.js";
import { LinkNumbers, type TableNews } from "./link-table.js";

/** The readings come without their links, which are in `links` as numbers. */
export interface ReadAnswer {
  readings: (Reading | null)[];
  links: number[][];
  news: TableNews;
}

const numbers = new LinkNumbers();

parentPort?.on("message", (jobs: ReadJob[]) => {
  const readings = jobs.map(readHtml);
  const { links, news } = numbers.number(readings.map((reading) => reading?.links.splice(0) ?? []));
  parentPort?.postMessage({ readings, links, news } satisfies ReadAnswer);
});
parentPort?.postMessage("ready");
