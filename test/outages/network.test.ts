import { expect, test } from "vitest";
import type { FetchResult } from "../../src/index.js";
import { DAY, HOUR, MINUTE } from "../support/crawl.js";
import { htmlResponse } from "../support/web.js";
import {
  broken,
  EXPIRED,
  type Fault,
  HOME,
  MISMATCH,
  NO_HOST,
  pages,
  quiet,
  REFUSED,
  SEEDS,
  status,
  TIMEOUT,
  watched,
  whole,
  YARD,
} from "./support.js";

const DOWN = `down site network ${HOME}`;
const OFFLINE: Fault = () => broken("dns", "no answer from the name server (EAI_AGAIN)");
const UNREACHABLE = broken("connect", "the network is unreachable (ENETUNREACH)");
const NO_PROXY = broken("proxy", "proxy proxy.test:3128: connection refused (ECONNREFUSED)");
const SIGN_IN = htmlResponse(
  '<title>Sign in</title><form method="post"><input name="room"><input type="password" name="code"></form>',
);

function portal(http: FetchResult, https: FetchResult): Fault {
  return ({ protocol }) => (protocol === "http:" ? http : https);
}

const OUR_OWN: [string, Fault][] = [
  ["no name server", OFFLINE],
  ["no such host, as macOS says offline", () => NO_HOST],
  ["no route", () => UNREACHABLE],
  ["a firewall that refuses", () => REFUSED],
  ["a link that hangs", () => TIMEOUT],
  ["a dead proxy", () => NO_PROXY],
  ["a portal with 511", portal(status(511), MISMATCH)],
  ["a portal with a sign-in page", portal(SIGN_IN, MISMATCH)],
  ["a portal that redirects", portal(status(302, { location: "http://portal.test/welcome" }), REFUSED)],
  ["a portal with 403", portal(status(403), TIMEOUT)],
];

test.each(OUR_OWN)("%s is told of no site", async (_name, fault) => {
  const { nights } = await watched([...SEEDS, "http://forge.test/"]);
  expect([await nights(5, fault), await nights(1)].flat()).toEqual(quiet(6));
});

test.each(OUR_OWN)("%s neither counts towards an outage nor ends it", async (_name, fault) => {
  const { nights } = await watched(SEEDS);
  const dead = whole(NO_HOST);
  expect([await nights(1, dead), await nights(3, fault), await nights(2, dead)].flat()).toEqual([...quiet(5), DOWN]);
  expect([await nights(2, fault), await nights(1, dead)].flat()).toEqual(quiet(3));
  expect(await nights(1)).toEqual([`up site network ${HOME}`]);
});

test.each([
  ["this machine", "http://127.0.0.1:8080"],
  ["the local network", "http://printer.local"],
  ["an address, which needs no name server", "http://93.184.216.34"],
])("a site on %s is no witness to a name that is gone", async (_name, origin) => {
  const { nights } = await watched([HOME, `${origin}/`]);
  expect(await nights(4, whole(NO_HOST))).toEqual(quiet(4));
});

test("a site that needs no proxy is no witness to those behind a dead one", async () => {
  const { nights } = await watched(SEEDS);
  expect(await nights(4, whole(NO_PROXY))).toEqual(quiet(4));
  const noTunnel = whole(broken("proxy", "proxy proxy.test:3128: no tunnel to mill.test:443 (502)"));
  expect(await nights(3, noTunnel)).toEqual(["", "", DOWN]);
});

test.each([
  ["a refusal", whole(REFUSED), "network"],
  ["an expired certificate", whole(EXPIRED), "network"],
  ["502", whole(status(502)), "http"],
  ["403", pages(status(403)), "http"],
  ["pages that hang", pages(TIMEOUT), "network"],
])("in a crawl of one site, %s shows that there is a network", async (_name, fault, cause) => {
  const { nights } = await watched([HOME]);
  expect([await nights(1, fault), await nights(3, OFFLINE), await nights(2, fault)].flat()).toEqual([
    ...quiet(5),
    `down site ${cause} ${HOME}`,
  ]);
});

test.each([NO_HOST, TIMEOUT, MISMATCH, UNREACHABLE, status(511)])(
  "in a crawl of one site, %o shows nothing",
  async (answer) => {
    const { nights } = await watched([HOME]);
    expect(await nights(4, whole(answer))).toEqual(quiet(4));
  },
);

test("a 5xx that may be a proxy's own needs a witness", async () => {
  const { nights } = await watched([HOME], { proxy: "http://proxy.test:3128" });
  expect(await nights(4, whole(status(503)))).toEqual(quiet(4));
});

test("sites that all fail under their own certificates are all down", async () => {
  const { nights } = await watched(["https://mill.test/", `${YARD}/`]);
  const told = await nights(3, () => status(503));
  expect(told[2].split(", ").sort()).toEqual(["down site http https://mill.test/", `down site http ${YARD}/`]);
});

test("the last site that was up is told too", async () => {
  const { nights } = await watched(SEEDS);
  expect(await nights(3, whole(NO_HOST))).toEqual(["", "", DOWN]);
  expect(await nights(3, whole(NO_HOST), whole(REFUSED, YARD))).toEqual(["", "", `down site network ${YARD}/`]);
});

test("many sites that die together are told, if one answers meanwhile", async () => {
  const dead = Array.from({ length: 8 }, (_, n) => `https://dead${n}.test/`);
  const { nights } = await watched([...dead, `${YARD}/`], { retries: 1 });
  const told = await nights(3, ({ hostname }) => (hostname.startsWith("dead") ? NO_HOST : undefined));
  expect(told.map((night) => night.match(/down/g)?.length ?? 0)).toEqual([0, 0, 8]);
});

test("a network that goes in the middle of every run is told of no site", async () => {
  const seeds = Array.from({ length: 8 }, (_, n) => `https://site${n}.test/`);
  const { nights } = await watched(seeds, { concurrency: 1, maxDepth: 0 });
  for (let night = 0; night < 4; night++) {
    let left = 3;
    expect(await nights(1, () => (left-- > 0 ? undefined : NO_HOST))).toEqual([""]);
  }
});

test("a dead site that is tried more often than its witness is told after two days", async () => {
  const { after, nights } = await watched(SEEDS);
  const dead = [whole(NO_HOST)];
  const told = await nights(1, ...dead);
  for (let run = 0; run < 6; run++) told.push(await after(8 * HOUR + MINUTE, dead));
  expect(told).toEqual([...quiet(6), DOWN]);
});

test("a portal is not taken for two outages when the sites fall due in turn", async () => {
  const { after, crawler } = await watched([HOME]);
  await after(DAY / 2, [], { seeds: ["http://forge.test/"] });
  const told: string[] = [];
  while (told.length < 8) told.push(await after(DAY / 2 + MINUTE, [() => status(403)]));
  expect((await crawler.status()).failed).toBe(10);
  expect(told).toEqual(quiet(8));
});

test("a network that comes late in two runs, days apart, is no outage", async () => {
  const { after } = await watched([`${HOME} priority=1`, `${YARD}/`], { concurrency: 1, maxDepth: 0 });
  expect([await after(DAY + MINUTE, [whole(NO_HOST)]), await after(3 * DAY, [whole(NO_HOST)])]).toEqual(quiet(2));
});

test("sites on plain http that share a failing server are all told, with no other site to vouch", async () => {
  const { nights } = await watched([HOME, "http://forge.test/"]);
  const told = await nights(3, () => status(503));
  expect(told.map((night) => night.match(/down site http/g)?.length ?? 0)).toEqual([0, 0, 2]);
});
