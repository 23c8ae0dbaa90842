import { expect, test } from "vitest";
import { DAY, HOUR, links, MINUTE, paths } from "../support/crawl.js";
import { article } from "../support/history.js";
import { htmlResponse } from "../support/web.js";
import {
  EXPIRED,
  type Fault,
  HOME,
  INNER,
  MAINTENANCE,
  MILL,
  MISMATCH,
  NO_HOST,
  outagesOf,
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

test.each<[string, Fault, string]>([
  ["a refused connection", whole(REFUSED), "network"],
  ["a name that is gone", whole(NO_HOST), "network"],
  ["an expired certificate", whole(EXPIRED), "network"],
  ["another host's certificate", whole(MISMATCH), "network"],
  ["timeouts", whole(TIMEOUT), "network"],
  ["timeouts of pages alone", pages(TIMEOUT), "network"],
  ["500 for every page", pages(status(500)), "http"],
  ["503 for every page", pages(status(503)), "http"],
  ["502 for robots.txt", pages(status(502), "/robots.txt"), "http"],
  ["403", whole(status(403)), "http"],
  ["a bot wall", pages(status(403, { "cf-mitigated": "challenge" })), "blocked"],
  ["401", pages(status(401)), "sign-in"],
  ["a redirect to sign in", pages(status(302, { location: "/login?next=/" }), "/", ...INNER), "sign-in"],
  ["a parked domain", pages(htmlResponse("<h1>This domain is for sale!</h1>")), "placeholder"],
])("%s is told once after two days, and once when it is over", async (_name, fault, cause) => {
  const { nights } = await watched(SEEDS);
  expect(await nights(4, fault)).toEqual(["", "", `down site ${cause} ${HOME}`, ""]);
  expect(await nights(2)).toEqual([`up site ${cause} ${HOME}`, ""]);
});

test("the changes say what failed and since when, and so does the summary", async () => {
  const { crawler, nights, notes } = await watched(SEEDS);
  const start = crawler.clock.now() + DAY;
  await nights(4, whole(REFUSED));
  await nights(1);
  const [down, up] = await outagesOf(crawler);
  const error = "connect: connection refused (ECONNREFUSED)";
  expect(down).toMatchObject({ kind: "down", error, baseline: false });
  expect(Math.floor((Date.parse(down.failingSince ?? "") - start) / HOUR)).toBe(0);
  expect(up).toMatchObject({ kind: "up", error, failingSince: down.failingSince });
  expect(notes).toEqual([`newly down: ${MILL} for 2d (${error})`, `up again: ${MILL} after 4d`]);
  expect(await crawler.verify()).toEqual([]);
});

test("a seed that lacks the required selector is down", async () => {
  const { nights } = await watched(SEEDS, { requireSelector: "a", maxDepth: 0 });
  const bare = pages(htmlResponse(article("mill.test/")));
  expect(await nights(3, bare)).toEqual(["", "", `down site selector ${HOME}`]);
});

test.each([whole(REFUSED), pages(status(403))])("a site with 50 seeds is told once", async (fault) => {
  const { nights } = await watched([...paths(50).map((path) => MILL + path), `${YARD}/`]);
  expect(await nights(4, fault)).toEqual(["", "", expect.stringMatching(/^down site \w+ http:\/\/mill.test\/p0$/), ""]);
  expect(await nights(1)).toEqual([expect.stringMatching(/^up site \w+ http:\/\/mill.test\/p0$/)]);
});

test("a seed that fails for good is told by itself, and hides no outage of its site", async () => {
  const { nights } = await watched([...paths(5).map((path) => MILL + path), `${YARD}/`]);
  const one = pages(status(500), "/p0");
  expect(await nights(4, one)).toEqual(["", "", `down seed http ${MILL}/p0`, ""]);
  expect(await nights(3, whole(REFUSED))).toEqual(["", "", `down site network ${MILL}/p1`]);
  expect(await nights(2, one)).toEqual([`up site network ${MILL}/p1`, ""]);
  expect(await nights(1)).toEqual([`up seed http ${MILL}/p0`]);
});

test("an outage that changes its scope and its cause is one outage", async () => {
  const { nights } = await watched(SEEDS);
  const home = pages(status(500), "/");
  expect(await nights(1, whole(REFUSED))).toEqual([""]);
  expect(await nights(2, home)).toEqual(["", `down seed http ${HOME}`]);
  expect([await nights(3, whole(NO_HOST)), await nights(3, pages(status(401))), await nights(1, home)].flat()).toEqual(
    quiet(7),
  );
  expect(await nights(1)).toEqual([`up seed http ${HOME}`]);
});

test.each(["https://mill.test", "https://www.mill.test", "https://new-mill.test"])(
  "a seed that redirects to %s is down with its target",
  async (target) => {
    const moved: Fault = (url) => (url.origin === MILL ? status(301, { location: target + url.pathname }) : undefined);
    const { nights } = await watched(SEEDS, {}, moved);
    for (const [answer, cause] of [
      [EXPIRED, "network"],
      [status(403), "http"],
    ] as const) {
      expect(await nights(3, whole(answer, target))).toEqual(["", "", `down site ${cause} ${HOME}`]);
      expect(await nights(1)).toEqual([`up site ${cause} ${HOME}`]);
    }
  },
);

test("a seed that is sent to a failing page for the time being is down", async () => {
  const { nights } = await watched(SEEDS, { maxDepth: 0 });
  const faults = [pages(status(302, { location: "/sorry" }), "/"), pages(status(500), "/sorry")];
  expect(await nights(3, ...faults)).toEqual(["", "", `down site http ${HOME}`]);
  expect(await nights(1, faults[1])).toEqual([`up site http ${HOME}`]);
});

test("seeds on http, https and www of one site are told as one", async () => {
  const { nights } = await watched([...SEEDS, "https://mill.test/", "https://www.mill.test/"]);
  const told = await nights(4, (url) => (url.hostname.endsWith("mill.test") ? NO_HOST : undefined));
  expect(told).toEqual(["", "", expect.stringMatching(/^down site network \S+$/), ""]);
  expect(await nights(1)).toEqual([told[2].replace("down", "up")]);
});

test.each([
  ["a notice of maintenance", pages(MAINTENANCE)],
  ["404 throughout", pages(status(404))],
  ["404 behind a cached home page", pages(status(404), ...paths(12))],
  ["a notice behind a cached home page", pages(MAINTENANCE, ...paths(12))],
])("%s is no good news once it is taken for the truth", async (_name, fault) => {
  const { crawler, nights } = await watched(SEEDS, {}, pages(htmlResponse(article("home", links(...paths(12)))), "/"));
  const told = await nights(6, fault);
  expect((await crawler.status()).failed).toBe(0);
  expect(told).toEqual(["", "", `down site placeholder ${HOME}`, ...quiet(3)]);
  expect(await nights(1)).toEqual([`up site placeholder ${HOME}`]);
});

test.each([MAINTENANCE, status(404)])("a placeholder goes on counting after it has been accepted", async (answer) => {
  const { nights } = await watched(SEEDS, { downAfter: "5d" });
  expect(await nights(6, pages(answer))).toEqual([...quiet(5), `down site placeholder ${HOME}`]);
});

const EDITED: Fault = (url) =>
  pages(htmlResponse(article(url.pathname, `<p>We have a new oven.${links(...INNER)}`)))(url);
const MESSAGE = pages(htmlResponse(`<title>Mill</title><p>Wir sind gleich wieder da.${links("/")}`));

test.each([[[]], [[EDITED]]])(
  "a site that is back in the night in which its notice would have been accepted is up",
  async (edits) => {
    const { nights } = await watched(SEEDS);
    await nights(3, pages(MAINTENANCE));
    expect(await nights(1, ...edits)).toEqual([`up site placeholder ${HOME}`]);
  },
);

test("a notice that is reworded after it was accepted is no return", async () => {
  const { nights } = await watched(SEEDS, { maxDepth: 0 });
  await nights(4, pages(MAINTENANCE));
  const later = htmlResponse("<title>We are down for maintenance</title><p>Back in spring.</p>");
  expect(await nights(2, pages(later))).toEqual(quiet(2));
});

test("one message throughout, in words that are not known, is over when the pages change again", async () => {
  const { nights } = await watched(SEEDS);
  expect(await nights(5, MESSAGE)).toEqual(["", "", `down site placeholder ${HOME}`, "", ""]);
  expect(await nights(1)).toEqual([`up site placeholder ${HOME}`]);
});

test.each([pages(MAINTENANCE), MESSAGE])(
  "a placeholder in one week and an edit in the next is no outage",
  async (fault) => {
    const { after } = await watched(SEEDS);
    expect([await after(7 * DAY, [fault]), await after(7 * DAY, [EDITED])]).toEqual(quiet(2));
  },
);

test("a seed that is gone is told as that alone", async () => {
  const { nights } = await watched([...SEEDS, `${MILL}/offer`]);
  expect(await nights(4, pages(status(404), "/offer"))).toEqual(quiet(4));
});

test("seeds that never worked are down", async () => {
  const typos = [pages(status(404), "/prodcts"), whole(NO_HOST, "https://mil.test")];
  const { nights } = await watched([...SEEDS, `${MILL}/prodcts`, "https://mil.test/"], {}, ...typos);
  const told = await nights(3);
  expect(told.map((night) => night.split(", ").sort())).toEqual([
    [""],
    [`down seed http ${MILL}/prodcts`, "down site network https://mil.test/"],
    [""],
  ]);
});

test("a site whose home page alone answers is down", async () => {
  const { nights } = await watched(SEEDS);
  expect(await nights(4, pages(status(500), ...INNER.slice(2)))).toEqual(quiet(4));
  expect(await nights(4, pages(status(500), ...INNER))).toEqual(["", "", `down site http ${HOME}`, ""]);
  expect(await nights(1, pages(status(500), "/rye"))).toEqual([`up site http ${HOME}`]);
});

test("a site that serves pages each night before it falls silent is not down", async () => {
  const { nights } = await watched(SEEDS, { perHost: 1 });
  for (let night = 0; night < 4; night++) {
    let left = 5;
    expect(await nights(1, (url) => (url.origin === MILL && left-- <= 0 ? REFUSED : undefined))).toEqual([""]);
  }
});

test("a feed that is a seed is down when it cannot be read", async () => {
  const body = Buffer.from(`<rss version="2.0"><channel><item><link>${MILL}/rye</link></item></channel></rss>`);
  const feed = pages(
    { kind: "response", status: 200, headers: { "content-type": "application/rss+xml" }, body },
    "/feed",
  );
  const { nights } = await watched([`${MILL}/feed`, `${YARD}/`], {}, feed);
  expect(await nights(3, pages(status(403), "/feed"))).toEqual(["", "", `down seed http ${MILL}/feed`]);
  expect(await nights(1)).toEqual([`up seed http ${MILL}/feed`]);
});

test("one failure is no duration, however long ago it was", async () => {
  const { after } = await watched(SEEDS, { recrawlAfter: "7d" });
  const fault = [pages(status(403))];
  expect(await after(7 * DAY + MINUTE, fault)).toBe("");
  expect(await after(3 * DAY, fault)).toBe("");
  expect(await after(4 * DAY + MINUTE, fault)).toBe(`down site http ${HOME}`);
});

test("a site that is good every third night is never down", async () => {
  const { nights } = await watched(SEEDS);
  for (const fault of [whole(REFUSED), pages(status(403)), whole(NO_HOST)])
    expect([await nights(2, fault), await nights(1)].flat()).toEqual(quiet(3));
});

test("runs that are a little less than a day apart tell on the third night", async () => {
  const { after, nights } = await watched(SEEDS, { recrawlAfter: "12h" });
  await nights(1, whole(REFUSED));
  await after(DAY - 5 * MINUTE, [whole(REFUSED)]);
  expect(await after(DAY - 5 * MINUTE, [whole(REFUSED)])).toBe(`down site network ${HOME}`);
});

test("a clock that goes back neither hastens nor holds up the news", async () => {
  const { after, crawler, nights } = await watched(SEEDS);
  await nights(2, whole(REFUSED));
  expect(await after(-400 * DAY, [whole(REFUSED)])).toBe("");
  expect(await nights(1, whole(REFUSED))).toEqual([`down site network ${HOME}`]);
  const [{ at, failingSince }] = await outagesOf(crawler);
  expect(Math.round((Date.parse(at) - Date.parse(failingSince ?? "")) / DAY)).toBe(2);
});

test("with --down-after never nothing is told, and with 0 the first failure is", async () => {
  const { after, nights } = await watched(SEEDS, { downAfter: "never" });
  expect(await nights(4, whole(REFUSED))).toEqual(quiet(4));
  expect(await nights(1)).toEqual([""]);
  expect(await after(DAY + MINUTE, [whole(REFUSED)], { downAfter: 0 })).toBe(`down site network ${HOME}`);
});
