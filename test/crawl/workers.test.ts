import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Summary } from "../../src/model/run.js";
import { Cli, type Running } from "../support/cli.js";
import { links, paths, redirect, startCrawler } from "../support/crawl.js";
import { PostgresServer } from "../support/postgres-server.mjs";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { type Site, startSite } from "../support/site.js";

const DELAY_MS = 300;
/** A busy machine is late to note one arrival, and so shortens the gap to the next. */
const LEAST_GAP_MS = DELAY_MS / 2;
const until = (check: () => unknown) => vi.waitFor(check, { timeout: 40_000, interval: 50 });

/** Sites that link to each other, and workers that each say in a header who they are. */
async function crawlOn(server: PostgresServer, hosts: number, pages: number) {
  const url = server.newUrl();
  const cli = new Cli();
  const sites = await Promise.all(Array.from({ length: hosts }, () => startSite()));
  sites.forEach((site, n) => {
    const next = sites[(n + 1) % hosts];
    site.serve({
      "/": links(...paths(pages - 2)),
      "/p0": links(next.url("/from-next-door")),
      "*": ({ url: path }) => `<p>${path} of ${n}`,
    });
  });
  cli.env.CRAWLITE_DB = url;
  cli.write("seed.txt", sites.map((site) => site.url()).join("\n"));
  const requestsOf = (name: string, site: Site) => site.requests.filter(({ headers }) => headers["x-worker"] === name);
  return {
    cli,
    sites,
    start: (name: string, ...flags: string[]) =>
      cli.start("crawl", "--json", "--delay", `${DELAY_MS}ms`, "--header", `X-Worker: ${name}`, flags),
    sitesOf: (name: string) => sites.filter((site) => requestsOf(name, site).length > 0),
    /** Every page is stored and recorded once, and no host was hurried. */
    async expectWhole(...workers: Running[]): Promise<Summary[]> {
      const ends = await Promise.all(workers.map(({ ended }) => ended));
      expect(ends.map(({ code, stderr }) => code && stderr)).toEqual(workers.map(() => 0));
      const hurried = sites.flatMap(({ requests }) =>
        requests
          .slice(1)
          .flatMap((request, n) => (request.at - requests[n].at < LEAST_GAP_MS ? [[requests[n], request]] : [])),
      );
      expect(hurried).toEqual([]);
      const counts =
        "SELECT (SELECT count(*) FROM change) AS changes, count(*) AS pages, max(visits) AS visits FROM crawled WHERE state = 'ok'";
      const all = String(hosts * pages);
      expect(await server.query(counts, url)).toEqual([{ changes: all, pages: all, visits: "1" }]);
      await cli.ok("verify");
      return ends.map(({ stdout }) => JSON.parse(stdout) as Summary);
    },
  };
}

describe.skipIf(noPostgres)("several workers", () => {
  const server = sharedServer();

  test("hosts spread to those that come late, and the run is the sum of their work", async () => {
    const crawl = await crawlOn(server(), 9, 24);
    const hook = ["--on-change", "cat >> told.jsonl"];
    const first = crawl.start("first", ...hook);
    await until(() => expect(crawl.sitesOf("first")).toHaveLength(9));
    const summaries = await crawl.expectWhole(first, crawl.start("second", ...hook), crawl.start("third", ...hook));
    expect(Math.min(...["second", "third"].map((name) => crawl.sitesOf(name).length))).toBeGreaterThanOrEqual(2);
    expect(summaries.reduce((sum, { visited }) => sum + visited, 0)).toBe(216);
    expect(crawl.sites.flatMap((site) => site.pageRequests)).toHaveLength(216);
    expect(await crawl.cli.json("status")).toMatchObject({
      running: false,
      lastRun: { visited: 216, stoppedBy: "done" },
    });
    expect(crawl.cli.read("told.jsonl").trim().split("\n")).toHaveLength(216);
  });

  test("of three, one is killed and one is stopped past its lease, and the third takes their hosts", async () => {
    const crawl = await crawlOn(server(), 6, 30);
    const names = ["killed", "stopped", "steady"];
    const [killed, stopped, steady] = names.map((name) => crawl.start(name));
    const lastOn = (site: Site) => site.requests.at(-1)?.headers["x-worker"];
    await until(() => expect(new Set(crawl.sites.map(lastOn))).toEqual(new Set(names)));
    // It is stopped with a page in hand, which it has every reason to commit when it wakes.
    await new Promise<void>((done) => {
      for (const site of crawl.sites) {
        site.serve({
          "*": ({ headers, url }) => {
            if (headers["x-worker"] !== "stopped" || killed.child.killed) return `<p>${url} of ${site.host}`;
            stopped.child.kill("SIGSTOP");
            killed.child.kill("SIGKILL");
            done();
            return "<title>Stale</title>";
          },
        });
      }
    });
    await vi.waitFor(() => expect(new Set(crawl.sites.map(lastOn))).toEqual(new Set(["steady"])), { timeout: 20_000 });
    stopped.child.kill("SIGCONT");
    await crawl.expectWhole(stopped, steady);
    expect(stopped.output.stderr).toMatch(/others have taken its hosts.*joins again/);
    expect((await crawl.cli.records()).filter(({ title }) => title === "Stale")).toEqual([]);
  });

  test("a crash and restart of the server is waited out", async () => {
    const own = await PostgresServer.start();
    onTestFinished(() => own.remove());
    const crawl = await crawlOn(own, 6, 14);
    const workers = ["a", "b", "c"].map((name) => crawl.start(name));
    await until(() => expect(["a", "b", "c"].map((name) => crawl.sitesOf(name).length)).not.toContain(0));
    await own.stop("SIGQUIT");
    await until(() =>
      expect(workers.map(({ output }) => output.stderr.includes("does not answer"))).not.toContain(false),
    );
    await own.start();
    await crawl.expectWhole(...workers);
    expect(workers[0].output.stderr).toMatch(/answers again/);
  });

  test("a worker gives up on a server that stays away for longer than --patience, or at Ctrl-C", async () => {
    const own = await PostgresServer.start();
    onTestFinished(() => own.remove());
    const crawl = await crawlOn(own, 2, 40);
    const [hasty, patient] = [crawl.start("hasty", "--patience", "2s"), crawl.start("patient", "--patience", "1h")];
    await until(() => expect(["hasty", "patient"].map((name) => crawl.sitesOf(name).length)).not.toContain(0));
    await own.stop();
    expect(await hasty.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("cannot reach postgres:") });
    expect(patient.child.exitCode).toBeNull();
    patient.child.kill("SIGINT");
    expect((await patient.ended).stderr).toContain("All that was committed is safe");
  });

  test("a worker stays while another holds work, and takes on what that one leaves", async () => {
    const site = await startSite({ "/": links(...paths(20)), "*": ({ url }) => `<p>${url}` });
    const db = server().newUrl();
    const [leaving, staying] = [await startCrawler({ db, delay: 100 }), await startCrawler({ db, delay: 100 })];
    const left = leaving.crawl({ seeds: [site.url()], maxPages: 12 });
    await until(() => expect(site.pageRequests).not.toEqual([]));
    expect([await staying.crawl(), await left]).toMatchObject([
      { stoppedBy: "done", visited: 9 },
      { stoppedBy: "max-pages", visited: 12 },
    ]);
  });

  test("a link that one worker skips is crawled once another finds that a seed leads there", async () => {
    const target = await startSite({ "*": ({ url }) => `<p>${url}` });
    const linking = await startSite({ "/": links(target.url("/early"), "/late") });
    const moved = await startSite();
    // The second link is read when the other worker has swept already, by rules that have the target out of scope.
    const asked = (path: string) => until(() => expect(target.pageRequests).toContain(path));
    moved.serve({
      "/": () => until(() => expect(linking.pageRequests).toContain("/late")).then(() => redirect(target.url(), 301)),
    });
    linking.serve({ "/late": () => asked("/early").then(() => links(target.url("/late"))) });
    const db = server().newUrl();
    const [one, other] = [await startCrawler({ db, allowPrivate: true }), await startCrawler({ db })];
    const first = one.crawl({ seeds: [linking.url()] });
    await until(() => expect(linking.pageRequests).toContain("/late"));
    await Promise.all([first, other.crawl({ seeds: [moved.url()] })]);
    expect(target.takePages()).toEqual(["/", "/early", "/late"]);
  });

  test("the settings of the worker that starts last hold for all", async () => {
    const site = await startSite({ "/": links(...paths(10), ...paths(30, "/tag/")), "*": ({ url }) => `<p>${url}` });
    const db = server().newUrl();
    const first = (await startCrawler({ db, delay: 400 })).crawl({ seeds: [site.url()] });
    await until(() => expect(site.pageRequests).toContain("/p0"));
    const last = await startCrawler({ db, delay: 50, exclude: ["/tag/*"] });
    await Promise.all([first, last.crawl()]);
    expect(site.takePages()).toEqual(["/", ...paths(10)]);
  });
});
