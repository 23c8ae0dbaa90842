import { describe, expect, test, vi } from "vitest";
import { LeaseLostError } from "../../../src/model/errors.js";
import { emptyTally } from "../../../src/model/run.js";
import { emptyBatch } from "../../../src/store/batch.js";
import { parseAddress } from "../../../src/store/postgres/address.js";
import { connect } from "../../../src/store/postgres/connect.js";
import { PostgresDatabase } from "../../../src/store/postgres/driver.js";
import { seededRandom } from "../../bench/site.mjs";
import { noPostgres, sharedServer } from "../../support/postgres.js";
import { A, B, type Bench, found, NOW, only, timetable, visit } from "../contract/bench.js";
import { startRelay, worker } from "./support.js";

const hosts = (count: number): string[] => Array.from({ length: count }, (_, n) => `http://h${n}.test/`);
const clusterStateOf = (t: Bench) => t.store.frontier.clusterState(t.runId, NOW);

describe.skipIf(noPostgres)("workers on PostgreSQL", () => {
  const server = sharedServer(["fsync = off", "deadlock_timeout = 50ms"]);
  async function pair(): Promise<[Bench, Bench, string]> {
    const url = server().newUrl();
    return [await worker(url), await worker(url), url];
  }

  test("many that start at once on an empty database make one schema and one run", async () => {
    const url = server().newUrl().replace("/postgres?", "/made_on_demand?");
    const workers = await Promise.all([1, 2, 3, 4].map(() => worker(url)));
    expect(workers.map(({ runId }) => runId)).toEqual([1, 1, 1, 1]);
  });

  test("all ports of a host go to one worker, until it has released the last", async () => {
    const [one, other] = await pair();
    await one.seed([`${A}/`, `${A}:81/`]);
    expect([await one.lease(NOW, 1), await other.lease(), await one.lease()]).toEqual([[A], [], [`${A}:81`]]);
    await one.release(A, NOW);
    expect(await other.lease()).toEqual([]);
    await one.release(`${A}:81`, NOW);
    expect(await other.lease()).toHaveLength(2);
  });

  test("workers that ask at the same moment never get the same host", async () => {
    const url = server().newUrl();
    const workers = [await worker(url), await worker(url), await worker(url)];
    await workers[0].seed(hosts(90));
    const leased: string[] = [];
    for (let round = 0; round < 40; round++)
      leased.push(...(await Promise.all(workers.map((t) => t.lease(NOW, 4)))).flat());
    expect([leased.length, new Set(leased).size]).toEqual([90, 90]);
  });

  test("a worker leaves the others their share, and gives it up for one that comes late", async () => {
    const [one, other, url] = await pair();
    await one.seed(hosts(12));
    expect([(await one.lease()).length, (await other.lease()).length]).toEqual([6, 6]);
    expect(await clusterStateOf(one)).toEqual({ others: 1, unfinished: true, surplus: 0 });
    expect(await (await worker(url)).lease()).toEqual([]);
    expect([(await clusterStateOf(one)).surplus, (await clusterStateOf(other)).surplus]).toEqual([2, 2]);
  });

  test("an origin that one worker could not reach is offered to the other, and then to neither", async () => {
    const [one, other] = await pair();
    await one.seed(["/"]);
    for (const t of [one, other]) {
      expect(await t.lease()).toEqual([A]);
      await t.release(A, NOW, { rest: Infinity, failure: { kind: "connect", message: "refused" } });
      expect(await t.lease()).toEqual([]);
    }
    expect([await one.lease(), (await clusterStateOf(one)).unfinished]).toEqual([[], false]);
  });

  test("a worker whose lease has run out loses its hosts and commits nothing", async () => {
    const url = server().newUrl();
    const late = await worker(url);
    await late.seed(["/"]);
    await late.lease();
    const claim = await late.claimOf("/");
    const [{ id }] = await server().query("SELECT id FROM worker", url);
    const other = await worker(url);
    await server().query(`DELETE FROM worker WHERE id = ${id}; UPDATE lease SET worker_id = NULL`, url);
    expect(await other.lease()).toEqual([A]);
    await expect(late.commit({ visits: [visit(claim, NOW, "Late")], found: [found("/link")] })).rejects.toThrow(
      LeaseLostError,
    );
    await expect(late.release(A, NOW)).rejects.toThrow(LeaseLostError);
    expect([late.store.frontier.holdsLeases(), await other.queue()]).toEqual([false, ["/"]]);
    expect([await late.store.runs.begin(NOW + 1, late.runId), await late.lease()]).toEqual([other.runId, []]);
  });

  test("a host's idle time is by the server's clock, whatever the workers' say", async () => {
    const [one, other] = await pair();
    await one.seed(["/"]);
    const { hostId } = only(await one.store.frontier.lease(one.runId, NOW, 1, null));
    await one.commit({
      politenessByHost: [{ hostId, politeness: { pacedAt: NOW - 60_000, waitMs: 0, asked: false, backoffMs: 0 } }],
    });
    await one.release(A, NOW);
    const { idleMs } = only(await other.store.frontier.lease(other.runId, NOW + 10 ** 9, 1, null));
    expect(idleMs).toBeGreaterThanOrEqual(60_000);
    expect(idleMs).toBeLessThan(120_000);
  });

  test("workers that find the same URLs in any order do not deadlock, and a cursor misses no change", async () => {
    const url = server().newUrl();
    const workers = [await worker(url), await worker(url), await worker(url)];
    const reader = await worker(url);
    const random = seededRandom(8);
    const seen: number[] = [];
    const read = async () => {
      const changes = await reader.store.history.changes({
        afterId: seen.at(-1) ?? 0,
        beforeId: Infinity,
        limit: 1000,
      });
      seen.push(...changes.map(({ id }) => id));
    };
    const crawling = { workers: workers.length };
    const logged = server().log.length;
    const crawl = async (t: Bench, n: number) => {
      for (let page = 0; page < 40; page++) {
        await t.find(found(`http://own${n}.test/${page}`));
        const links = hosts(30).filter(() => random() < 0.1 * n);
        const outlinks = links
          .sort(() => random() - 0.5)
          .map((host) => found(host.replace(".test", `-${page % 9}.test`) + page));
        await t.commit({
          found: outlinks,
          visits: [visit(await claimOn(t, `http://own${n}.test/${page}`), NOW, `Text ${page}`)],
        });
      }
      crawling.workers--;
    };
    const follow = async () => {
      while (crawling.workers > 0) await read();
    };
    await Promise.all([...workers.map(crawl), follow()]);
    await read();
    expect([seen.length, await reader.store.upkeep.check()]).toEqual([120, []]);
    expect(server().log.slice(logged)).not.toContain("deadlock");
  });

  test("a change that is slow to commit holds back those with later ids", async () => {
    const [slow, quick, url] = await pair();
    await slow.seed([`${A}/`, `${B}/`]);
    const [first, second] = [await slow.claimOf("/"), await quick.claimOf(`${B}/`)];
    await server().query(
      `CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(1); RETURN NULL; END $$;
       CREATE TRIGGER dawdle AFTER INSERT ON change FOR EACH ROW WHEN (new.url_id = ${first.id}) EXECUTE FUNCTION dawdle()`,
      url,
    );
    const dawdling = slow.commit({ visits: [visit(first, NOW, "Slow")] });
    const asleep = () => server().query("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
    await vi.waitFor(async () => expect(await asleep()).toHaveLength(1), { timeout: 10_000 });
    await quick.commit({ visits: [visit(second, NOW, "Quick")] });
    const changes = await quick.store.history.changes({ afterId: 0, beforeId: Infinity, limit: 9 });
    expect(changes.map((change) => change.url)).toEqual([`${A}/`, `${B}/`]);
    await dawdling;
  });

  test("a writer that stops in the middle of a transaction loses its locks, and starts over when it wakes", async () => {
    const url = server().newUrl();
    const other = await worker(url);
    const address = parseAddress(url, {});
    const database = new PostgresDatabase(address, await connect(address));
    const tries: (string | null)[] = [];
    await database.write(async (sql) => {
      const [row] = await sql.all<{ value: string }>("SELECT value FROM meta WHERE key = 'who'");
      if (tries.push(row?.value ?? null) === 1) await other.store.meta.update("who", () => "the other");
    });
    await database.close();
    expect(tries).toEqual([null, "the other"]);
  });

  test("a run's progress and summary are those of its workers together", async () => {
    const [one, other] = await pair();
    const tally = (visited: number) => ({ ...emptyTally(), visited, queued: 40 });
    const progress = (visited: number) => ({
      ...tally(visited),
      inFlight: 2,
      pagesPerSecond: 5,
      secondsLeft: 8 * visited,
      waitingFor: null,
    });
    const summary = (visited: number) => ({
      ...tally(visited),
      stoppedBy: "done" as const,
      seconds: visited,
      notes: ["Same."],
    });
    const run = async () => only(await one.store.runs.list(9));
    await other.seed(["/"]);
    await other.lease();
    await one.store.runs.beat(one.runId, NOW, progress(1));
    await other.store.runs.beat(one.runId, NOW, progress(2));
    expect((await run()).progress).toMatchObject({ visited: 3, inFlight: 4, pagesPerSecond: 10, secondsLeft: 16 });
    await one.store.runs.end(one.runId, NOW, summary(10), true);
    expect(await run()).toMatchObject({ summary: null, progress: { visited: 12, inFlight: 2 } });
    await other.store.runs.end(one.runId, NOW, summary(20), false);
    expect(await run()).toMatchObject({ progress: null, summary: { visited: 30, seconds: 20, notes: ["Same."] } });
  });

  test("the troubles of a run are those of the workers that are alive", async () => {
    const [one, other] = await pair();
    const progress = {
      ...emptyTally(),
      queued: 1,
      inFlight: 0,
      pagesPerSecond: 0,
      secondsLeft: null,
      waitingFor: null,
    };
    const of = (originId: number) => ({ origins: [{ originId, state: "retried" as const }], retriesAll: false });
    await other.store.runs.beat(one.runId, NOW, progress, of(2));
    await one.store.runs.beat(one.runId, NOW, progress, of(1));
    expect(await one.store.runs.troubles(0)).toMatchObject({ origins: [{ originId: 1 }, { originId: 2 }] });
    await other.store.runs.unlock();
    await one.store.runs.beat(one.runId, NOW, progress, of(1));
    expect(await one.store.runs.troubles(0)).toEqual(of(1));
  });

  test.each(["question", "answer"] as const)("a commit whose %s is lost takes place once", async (lose) => {
    const relay = await startRelay(server().port);
    const t = await worker(server().newUrl().replace(`:${server().port}`, `:${relay.port}`));
    await t.store.meta.update("list", () => "");
    relay.lose = lose;
    await t.store.meta.update("list", (list) => `${list}/lost`);
    expect([relay.lose, await t.store.meta.get("list")]).toEqual([null, "/lost"]);
  });

  test("a commit of forty pages takes a handful of round trips", async () => {
    const relay = await startRelay(server().port);
    const t = await worker(server().newUrl().replace(`:${server().port}`, `:${relay.port}`));
    await t.seed(Array.from({ length: 41 }, (_, n) => `/${n}`));
    const { queued } = await t.claim({ timetable: timetable(NOW) });
    const batch = { ...emptyBatch(t.runId), visits: queued.map((claim) => visit(claim, NOW, claim.url)) };
    relay.trips = 0;
    await t.store.frontier.commit({ ...batch, found: queued.map(({ url }) => found(`${url}/link`)) });
    // A heartbeat may fall in between.
    expect(relay.trips).toBeLessThan(20);
  });
});

async function claimOn(t: Bench, url: string) {
  const originId = (await t.store.urls.url(url))?.originId;
  return only((await t.claim({ originId })).queued);
}
