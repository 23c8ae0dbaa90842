import { describe, expect, test, vi } from "vitest";
import { Cli, FAST } from "../support/cli.js";
import { neededBrowser } from "../support/needs.js";
import { pdf, pdfOf } from "../support/pdf.js";
import { startSite } from "../support/site.js";
import { app, descendantsOf } from "./support.js";

const SIGNALS = ["SIGTERM", "SIGHUP", "SIGINT"] as const;

function signalChildren(parent: number | undefined, signal: NodeJS.Signals): void {
  for (const pid of descendantsOf(parent ?? -1)) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended with the one before it.
    }
  }
}

// Here and with the browser, the crawl itself hears nothing, which is the latest that it could hear of a signal to the whole job.
test("no signal to stop makes a good PDF fail, as its reader starts or as it reads", async () => {
  const cli = new Cli();
  const long = pdfOf(`${"q Q ".repeat(1_000_000)} BT /F1 12 Tf 50 700 Td (Last words) Tj ET`);
  const site = await startSite({ "/first.pdf": pdf("First", "Short") });
  site.serve({ "/long.pdf": { headers: { "content-type": "application/pdf" }, body: long } });
  const run = cli.start("crawl", FAST, "--pdf", "--retries", 0, site.url("/first.pdf"), site.url("/long.pdf"));
  const { pid } = run.child;
  await vi.waitFor(() => expect(descendantsOf(pid ?? -1)).not.toEqual([]), { timeout: 30_000, interval: 1 });
  signalChildren(pid, "SIGTERM");
  await vi.waitFor(async () => expect(await cli.records()).not.toEqual([]), 30_000);
  for (const signal of SIGNALS) signalChildren(pid, signal);
  expect((await run.ended).code).toBe(0);
  expect((await cli.records()).map(({ text }) => text)).toEqual(["Short", "Last words"]);
});

test.for(["kill -TERM $$", "exit 143"])(
  "a signal that ends --login-command first (%s) stops the run, and is no refusal to sign in",
  async (ending) => {
    const cli = new Cli();
    const site = await startSite({ "/": "Members" });
    const login = ["--cookies", "jar", "--login-command", `(sleep 0.3; kill -TERM $PPID) & ${ending}`];
    const { code, stdout } = await cli.run("crawl", FAST, site.url(), login, "--json");
    expect([code, JSON.parse(stdout)]).toMatchObject([143, { stoppedBy: "signal", failed: 0 }]);
    expect(stdout).not.toContain("--login-command");
    expect(site.pageRequests).toEqual([]);
  },
);

describe.skipIf(!neededBrowser())("a browser that is told to stop", () => {
  test.for(SIGNALS)("by %s does not make its page fail", async (signal) => {
    const cli = new Cli();
    const site = await startSite({
      "/": app('fetch("/data").then((r) => r.text()).then((text) => { app.textContent = text })'),
      "/data": (_, __, nth) => (nth === 1 ? signalChildren(run.child.pid, signal) : "Built"),
    });
    const run = cli.start("crawl", FAST, site.url(), "--render", "/", "--retries", 0);
    expect((await run.ended).code).toBe(0);
    expect(await cli.records()).toMatchObject([{ state: "ok", text: "Built" }]);
  });
});
