import { parentPort } from "node:worker_threads";
import { type ReadJob, readHtml } from "./reading.js";

parentPort?.on("message", (jobs: ReadJob[]) => parentPort?.postMessage(jobs.map(readHtml)));
parentPort?.postMessage("ready");
