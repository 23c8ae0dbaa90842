import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { BIN, Cli, FAST } from "../support/cli.js";
import { type Handler, startSite } from "../support/site.js";
import { tree } from "./outages-network.js";

test("--min-free stops a run before any request, and says what to do", async () => {
  const site = await startSite({ "*": tree(3) });
  const cli = new Cli();
  const { code, stdout, stderr } = await cli.run("crawl", "--min-free", "900000GB", "--json", site.url());
  expect([code, site.requests]).toEqual([1, []]);
  expect(JSON.parse(stdout)).toMatchObject({ stoppedBy: "disk", queued: 1 });
  expect(stderr).toMatch(/is free .* under --min-free/);
  expect(await cli.crawl()).toMatchObject({ added: 3 });
});

/** Pages that do not compress. */
const heavy: Handler = (request, response, nth) => {
  const noise = createHash("shake256", { outputLength: 30_000 }).update(String(request.url)).digest("base64");
  return `${tree(60)(request, response, nth) as string}<p>${noise}</p>`;
};

test.skipIf(process.platform === "win32").each([0, 40, 700, 2000])(
  "a disk that takes %i blocks a file stops the run, and the database resumes",
  async (blocks) => {
    const site = await startSite({ "*": heavy });
    const cli = new Cli();
    const limited = ["-c", `ulimit -f ${blocks} && exec "$@"`, "sh", process.execPath, BIN];
    const { code, stderr } = await cli.spawn("sh", limited, "crawl", FAST, site.url()).ended;
    expect(code, stderr).toBe(1);
    expect(stderr).toContain("no disk space");
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(await cli.crawl(site.url())).toMatchObject({ stoppedBy: "done", failed: 0 });
    expect(await cli.records()).toHaveLength(60);
    await cli.ok("verify");
  },
);
