import Database from "better-sqlite3";
import type { ChangeDetail } from "../../src/model/page.js";
import type { TestCrawler } from "../support/crawl.js";
import { type Reply, startSite } from "../support/site.js";

/** Stores changes with no versions behind them, as those of a site have none. Each URL must be known to the crawl. */
export function storeChanges(
  crawler: Pick<TestCrawler, "db"> & { clock: { now(): number } },
  changes: Iterable<[kind: string, url: string, detail?: ChangeDetail]>,
): void {
  const db = new Database(crawler.db);
  const ids = new Map(db.prepare("SELECT url, id FROM url").raw().all() as [string, number][]);
  const add = db.prepare(
    "INSERT INTO change (url_id, kind, at, baseline, version, former_version, detail) VALUES (?, ?, ?, 0, 0, 0, ?)",
  );
  db.transaction(() => {
    for (const [kind, url, detail] of changes)
      add.run(ids.get(url), kind, Math.round(crawler.clock.now()), JSON.stringify(detail ?? {}));
  })();
  db.close();
}

export const OUTAGE = {
  outage: { scope: "site", cause: "http", error: "HTTP 503", since: Date.UTC(2025, 0, 31, 2, 30) },
} satisfies ChangeDetail;

/** A webhook that gives its `replies` in turn, and then 200. */
export async function startWebhook(...replies: Reply[]) {
  const posts: { path: string; headers: Record<string, unknown>; body: string }[] = [];
  const site = await startSite({
    "*": async (request) => {
      const body = Buffer.concat(await request.toArray()).toString();
      posts.push({ path: request.url ?? "", headers: request.headers, body });
      return replies.shift() ?? { body: "ok" };
    },
  });
  return { site, url: site.url("/hooks/s3cret"), posts, replies };
}

/** Seeded sentences that share no wording. */
export function saying(seed: number): string {
  const syllables = ["ba", "ko", "ri", "mu", "te", "lan", "so", "vi", "der", "nu", "pa"];
  let state = Math.imul(seed + 1, 2654435761) >>> 0;
  const next = (): string => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return syllables[(state >>> 16) % syllables.length] ?? "";
  };
  return `${Array.from({ length: 5 }, () => next() + next() + next()).join(" ")}.`;
}
