import type { ContentRules } from "../../parse/content/content.js";
import type { StoredPage } from "../../store/pages.js";

/** A page and what a task needs to know of it, as plain data. */
export interface PageJob {
  page: StoredPage;
  rules: ContentRules;
}

/** Work on one page that any thread can do. `worker.ts` knows each task by its name. */
export interface Task<Job extends PageJob, Result, Context = undefined> {
  name: string;
  /** Called once on each thread. The context is plain data too, and the same for all pages. */
  start(context: Context): (job: Job) => Result;
}
