import type { Route } from "./args/command.js";

export const ROUTES: readonly Route[] = [
  ["crawl [url..]", "Start, resume or recrawl: visit what is queued or stale", () => import("./commands/crawl.js")],
  ["status", "Show how far the crawl is, host by host", () => import("./commands/status.js")],
  ["export", "Write one record per crawled URL", () => import("./commands/export.js")],
  ["changes", "List what is new, changed, moved, gone or back", () => import("./commands/changes.js")],
  ["show <url>", "Show a stored page and its history", () => import("./commands/show.js")],
  ["search <query..>", "Find pages by their words", () => import("./commands/search.js")],
  ["report <name>", "List broken links, redirects, errors or duplicates", () => import("./commands/report.js")],
  ["check <target>", "Check the links of a site or a folder, for CI", () => import("./commands/check.js")],
  ["why <url>", "Explain why a URL was crawled, or was not", () => import("./commands/why.js")],
  ["ui", "Serve a dashboard of the crawl, on this machine only", () => import("./commands/ui.js")],
  ["plan [url..]", "Show what a crawl with these flags would do", () => import("./commands/plan.js")],
  ["schedule <every> [flag..]", "Print a crontab line that runs this crawl", () => import("./commands/schedule.js")],
  ["seed [action] [url..]", "Add, remove or list seeds", () => import("./commands/seed.js")],
  ["requeue [pattern]", "Make crawled pages due now", () => import("./commands/requeue.js")],
  ["forget <what>", "Delete pages with their history, and exclude them", () => import("./commands/forget.js")],
  ["config [action] [key] [value]", "Show the settings, or change one", () => import("./commands/config.js")],
  ["verify", "Check the database and every stored page", () => import("./commands/database/verify.js")],
  [
    "backup <path>",
    "Copy the database to a new file, even during a crawl",
    () => import("./commands/database/backup.js"),
  ],
  ["copy", "Copy a whole crawl between SQLite and PostgreSQL", () => import("./commands/database/copy.js")],
  ["prune", "Drop old versions and give their space back", () => import("./commands/database/prune.js")],
  ["demo", "Crawl, resume and recrawl a small bundled site", () => import("./commands/demo.js")],
];
