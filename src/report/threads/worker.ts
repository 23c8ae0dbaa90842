import { parentPort, workerData } from "node:worker_threads";
import { MIRROR_FILE } from "../export/mirror/page.js";
import { INDEX_ENTRY } from "../search/entry.js";

const { name, context } = workerData as { name: string; context: never };
const run = [MIRROR_FILE, INDEX_ENTRY].find((task) => task.name === name)?.start(context);
if (!run) throw new Error(`there is no task ${name}`);

// An error ends the thread. The main thread then does its batches, and meets the error where it can be explained.
parentPort?.on("message", (jobs: never[]) => parentPort?.postMessage(jobs.map((job) => run(job))));
