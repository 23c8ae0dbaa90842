import type { ContentRules } from "../../parse/content/content.js";
import type { StoredPage } from "../../store/pages.js";

/** A page and all else that a task needs of it, as plain data. */
export interface PageJob {
  page: StoredPage;
  rules: ContentRules;
}

/** Puts a question for each key to the main thread, which alone has the databases. */
export type LookUp = (keys: string[]) => Promise<(string | null)[]>;

/** Work on one page that any thread can do. `worker.ts` knows each task by its name. */
export interface Task<Job extends PageJob, Result> {
  name: string;
  run(job: Job, lookUp: LookUp): Result | Promise<Result>;
}

export type ToWorker<Job> = { id: number; task: string; jobs: Job[] } | { id: number; values: (string | null)[] };
export type FromWorker<Result> = { id: number; results: Result[] } | { id: number; keys: string[] };

/** One after another, so that only one page's tree is held. */
export async function runAll<Job extends PageJob, Result>(
  task: Task<Job, Result>,
  jobs: readonly Job[],
  lookUp: LookUp,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const job of jobs) results.push(await task.run(job, lookUp));
  return results;
}
