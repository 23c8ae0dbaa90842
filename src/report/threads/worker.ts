import { parentPort } from "node:worker_threads";
import { MIRROR_FILE } from "../export/mirror-file.js";
import { INDEX_ENTRY } from "../search/entry.js";
import { type FromWorker, type LookUp, type PageJob, runAll, type Task, type ToWorker } from "./task.js";

const TASKS: readonly Task<PageJob, unknown>[] = [MIRROR_FILE, INDEX_ENTRY];

/** By the id of the batch that has asked. */
const waiting = new Map<number, (values: (string | null)[]) => void>();

function send(message: FromWorker<unknown>): void {
  parentPort?.postMessage(message);
}

// An error ends the thread. The main thread then does its batches, and meets the error where it can be explained.
parentPort?.on("message", (message: ToWorker<PageJob>) => {
  const { id } = message;
  if ("values" in message) return waiting.get(id)?.(message.values);
  const task = TASKS.find(({ name }) => name === message.task);
  if (!task) throw new Error(`there is no task ${message.task}`);
  const lookUp: LookUp = (keys) =>
    new Promise((resolve) => {
      waiting.set(id, resolve);
      send({ id, keys });
    });
  runAll(task, message.jobs, lookUp).then(
    (results) => {
      waiting.delete(id);
      send({ id, results });
    },
    () => process.exit(1),
  );
});
