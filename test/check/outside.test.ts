import { expect, test } from "vitest";
import { links, redirect, TestClock } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { addresses, checkFolder, checkSite, plain, project } from "./support.js";

const OUTSIDE = { checkExternal: true, allowPrivate: true };

test("outside links are asked once each, under robots.txt", async () => {
  const other = await startSite({
    "/robots.txt": plain("User-agent: *\nDisallow: /private"),
    "/good": links("/not-followed"),
    "/moved": redirect("/lost"),
    "/wall": { status: 403, headers: { "cf-mitigated": "challenge" } },
  });
  const dead = await startSite();
  await dead.stop();
  const urls = ["/good", "/good#any", "/moved", "/private", "/wall", "/silenced"].map((path) => other.url(path));
  const more = `<img src="${other.url("/a.png?a&amp;b")}"><a href="${other.url("/posts/1")}" data-method="delete">x</a>`;
  const cli = project({ "index.html": links(...urls, dead.url()) + more });
  expect((await checkFolder(cli, { allowPrivate: true })).links.outside).toBe(9);
  expect(other.requests).toEqual([]);

  const result = await checkFolder(cli, { ...OUTSIDE, exclude: "/silenced" });
  expect(addresses(result)).toEqual([other.url("/moved"), other.url("/a.png?a&b"), dead.url()].sort());
  expect(addresses(result, "unchecked")).toEqual(["/posts/1", "/private", "/wall"].map((path) => other.url(path)));
  expect(result).toMatchObject({ stoppedBy: "done", links: { ok: 2, excluded: 1 } });
  const asked = other.takePages().filter((path) => path !== "/good");
  expect(asked).toEqual(["/a.png?a&b", "/lost", "/moved", "/wall"]);
});

test("a host that gives 429 is unchecked, and the check passes", async () => {
  const busy = await startSite({ "*": { status: 429, headers: { "retry-after": "3600" } } });
  const cli = project({ "index.html": links(busy.url("/a"), busy.url("/b"), busy.url("/c")) });
  const result = await checkFolder(cli, OUTSIDE);
  expect(result).toMatchObject({ outcome: "clean", links: { unchecked: 3 } });
});

test("outside hosts keep their delay", async () => {
  const clock = new TestClock(20);
  const times: number[] = [];
  const other = await startSite({ "*": () => `Asked at ${times.push(clock.monotonic())}` });
  const cli = project({ "index.html": links(...["/a", "/b", "/c"].map((path) => other.url(path))) });
  expect((await checkFolder(cli, { ...OUTSIDE, delay: "5s", clock })).links.ok).toBe(3);
  // After robots.txt, each waits its turn. A busy machine can only make them later.
  expect(times.at(-1)).toBeGreaterThanOrEqual(15_000);
});

test("neither a folder's pages nor its base URL unlock a private address", async () => {
  const other = await startSite({ "*": "Secret" });
  const cli = project({ "index.html": links(other.url("/admin")) });
  const result = await checkFolder(cli, { checkExternal: true, baseUrl: other.url("/docs/") });
  expect(result.findings).toMatchObject([{ verdict: "unchecked", reason: expect.stringContaining("--allow-private") }]);
  expect(other.connections).toBe(0);
});

test("a site's outside links and assets are asked without its headers, and its own with them", async () => {
  const other = await startSite({ "/good": "Good" });
  const site = await startSite({
    "/": `${links(other.url("/good"), "/away")}<img src="${other.url("/lost.png")}">`,
    "/away": redirect(other.url("/lost")),
  });
  const result = await checkSite(site, { ...OUTSIDE, header: "X-Key: k" });
  expect(addresses(result)).toEqual(["/away", other.url("/lost.png")]);
  expect(other.requests.filter(({ headers }) => "x-key" in headers)).toEqual([]);
  expect(other.takePages()).toEqual(["/good", "/lost", "/lost.png"]);
});

test("an accepted status is good from another host too, whether it is otherwise broken or unchecked", async () => {
  const other = await startSite({
    "/closed": { status: 403 },
    "/wall": { status: 403, headers: { "cf-mitigated": "challenge" } },
    "/no-bots": { status: 999 },
    "/moved": redirect("/closed"),
  });
  const urls = ["/closed", "/wall", "/no-bots", "/moved", "/lost"].map((path) => other.url(path));
  const result = await checkFolder(project({ "index.html": links(...urls) }), { ...OUTSIDE, accept: "403,999" });
  expect(result).toMatchObject({ findings: [{ address: other.url("/lost") }], links: { ok: 4, unchecked: 0 } });
});
