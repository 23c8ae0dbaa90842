// What is kept of a page that is watched, and what is told of a site.
import { hash } from "node:crypto";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { links, paths } from "../support/crawl.js";
import { all, article, crawledSite, wordOf } from "../support/history.js";
import type { Handler } from "../support/site.js";

const PROSE =
  "<p>Every hull is stripped, dried and measured before any plank of it is replaced, in winter as in summer.";
const NOTICE = "The yard is closing down for good at the end of the month.";
const tokenOf = (nth: number, url = ""): string => hash("sha256", url + nth, "hex").slice(0, 32);
const pageOf = (name: string, main: string, around = ""): string =>
  `<title>${wordOf(name)}</title><nav><a href=/>Home</a></nav>${around}<main><h1>${wordOf(name)}</h1>${PROSE}${main}</main>`;
const each =
  (make: (url: string, nth: number) => string): Handler =>
  ({ url = "" }, _response, nth) =>
    make(url, nth);

test.for(["html", "text"] as const)(
  "with --store %s, a version stays as it was and its latest response is beside it",
  async (store) => {
    let [views, word] = [10, "free"];
    const { site, crawler, changes, nextDay } = await crawledSite(
      ["/a"],
      { "/a": () => pageOf("a", `<p>${views} views<p>The berth is ${word}.`) },
      { store },
    );
    const history = () => all(crawler.pages({ history: true, include: ["/a"], columns: ["html", "markdown"] }));
    const [first] = await history();
    expect((await crawler.show(site.url("/a"))).setAside).toBeNull();
    for (views of [11, 12]) expect((await nextDay()).news).toEqual([]);
    const shown = await crawler.show(site.url("/a"));
    expect([shown.version, shown.text, shown.setAside]).toEqual([
      1,
      expect.stringContaining("12 views"),
      expect.stringContaining("\n-10 views\n+12 views\n"),
    ]);
    const kept = ({ text, html, markdown }: NonNullable<typeof first>) => ({ text, html, markdown });
    expect((await history()).map(kept)).toEqual([first && kept(first)]);

    [views, word] = [13, "taken"];
    expect((await nextDay()).news).toEqual(["changed /a"]);
    const [change] = await changes({ kind: "changed", diff: true });
    expect(change?.diff).toContain("-12 views\n-The berth is free.\n+13 views\n+The berth is taken.\n");
    expect(change?.noise).toEqual(["-12 views", "+13 views"]);
    expect((await history()).map(({ text }) => /\d+ views/.exec(text ?? "")?.[0])).toEqual(["10 views", "13 views"]);
    expect(await crawler.prune({ keepVersions: 1 })).toMatchObject({ versions: 1 });
    expect(await crawler.verify()).toEqual([]);
  },
);

test.for([
  ["a meta tag", (token: string) => `<meta name=csrf-token content="${token}">`],
  ["a comment", (token: string) => `<!-- ${token} -->`],
  ["a script", (token: string) => `<script nonce="${token}">go('${token}')</script>`],
  ["a link", (token: string) => `<a href="mailto:a@b.example?subject=${token}">Write</a>`],
  ["the footer", (token: string) => `<footer>Served as ${token}</footer>`],
] as const)("a token in %s costs no copy, and the latest response comes back whole", async ([, holding]) => {
  const sent = new Map<string, string>();
  let word = "free";
  const serve = each((url, nth) => {
    sent.set(url, pageOf(url, `<p>Berth ${url} is ${url === "/p5" ? word : "free"}.`, holding(tokenOf(nth, url))));
    return sent.get(url) ?? "";
  });
  const { site, crawler, nextDay } = await crawledSite(paths(6), { "*": serve }, { perHost: 1 });
  for (let night = 0; night < 3; night++) expect((await nextDay()).news).toEqual([]);
  for (const path of paths(6))
    expect((await crawler.show(site.url(path), { columns: ["html"] })).html).toBe(sent.get(path));
  const database = new Database(crawler.db, { readonly: true });
  expect(database.prepare("SELECT count(*) FROM body").pluck().get()).toBe(7);
  database.close();
  word = "taken";
  expect((await nextDay()).news).toEqual(["changed /p5"]);
  expect(await crawler.verify()).toEqual([]);
});

test("a field reads even a token", async () => {
  const serve = each((url, nth) => pageOf(url, "", `<input type=hidden value="${tokenOf(nth)}">`));
  const { nextDay } = await crawledSite(["/a"], { "/a": serve }, { extract: ["token=input@value"] });
  expect((await nextDay()).news).toEqual(["changed /a"]);
});

test("a selector sees the attribute that it tests", async () => {
  let isFree = "yes";
  const serve = () => pageOf("a", `<p data-free="${isFree}">Berth A<p data-free="yes">Berth B`);
  const { nextDay } = await crawledSite(["/a"], { "/a": serve }, { changeSelector: "[data-free=yes]" });
  isFree = "no";
  expect((await nextDay()).news).toEqual(["changed /a"]);
});

test("a piece of a sentence is not taken for an age unread", async () => {
  let days = 30;
  const serve = () => pageOf("a", `<p>Orders placed more than <b>${days} days ago</b> cannot be returned.`);
  const { nextDay } = await crawledSite(["/a"], { "/a": serve });
  days = 14;
  expect((await nextDay()).news).toEqual(["changed /a"]);
});

test.for([
  ["in the content", (url: string) => pageOf(url, `<p>${NOTICE}`)],
  ["in a banner", (url: string) => pageOf(url, "", `<header><div class=banner>${NOTICE}</div></header>`)],
] as const)("a notice %s of every page is one sitewide change, however many runs see it", async ([, noticed]) => {
  const { site, changes, nextDay } = await crawledSite(paths(14), { "*": each((url) => pageOf(url, "")) });
  site.serve({
    "*": each((url) =>
      noticed(url).replace(
        "</h1>",
        url === "/p2" ? "</h1><p>This berth is now for sale to the highest bidder." : "</h1>",
      ),
    ),
  });
  const nights = [await nextDay({ maxPages: 9 }), await nextDay({ maxPages: 9 }), await nextDay()];
  expect(nights.flatMap(({ news }) => news)).toEqual(["changed /p2"]);
  expect(await changes({ kind: "sitewide", diff: true })).toMatchObject([
    { pages: 8, diff: expect.stringMatching(new RegExp(`@@\n\\+${NOTICE}\n$`)) },
  ]);
  const [own] = await changes({ kind: "changed", diff: true });
  expect(own?.diff?.match(/^\+[^+].*/gm)?.filter((line) => !own.noise?.includes(line))).toEqual([
    "+This berth is now for sale to the highest bidder.",
  ]);
});

test("a new banner on a site of one page is told, and a slogan or a comment is not", async () => {
  const home = (banner: string, comment = "") =>
    `${pageOf("home", "", `<header><div class=banner>${banner}</div></header>`)}<aside id=comments>${comment}</aside>`;
  const { site, changes, nextDay } = await crawledSite([], { "/": home("") });
  const slogan = "We have mended boats here since the war.";
  for (const route of [home(NOTICE), home(slogan), home(slogan, "Thank you for this fine article.")]) {
    site.serve({ "/": route });
    expect((await nextDay()).news).toEqual([]);
  }
  expect(await changes({ kind: "sitewide", diff: true })).toMatchObject([
    { pages: 1, diff: expect.stringContaining(NOTICE) },
  ]);
});

test("a line that comes above the heading is all that a diff adds", async () => {
  const { site, changes, nextDay } = await crawledSite([], { "/": `<title>Mill</title><h1>Mill</h1>${PROSE}` });
  site.serve({ "/": `<title>Mill</title><p>${NOTICE}<h1>Mill</h1>${PROSE}` });
  await nextDay({ contentSelector: "body" });
  const [change] = await changes({ kind: "changed", diff: true });
  expect(change?.diff?.match(/^[-+](?![-+]).*/gm)).toEqual([`+${NOTICE}`]);
});

test("a notice that goes and comes again is told each time", async () => {
  const { site, changes, nextDay } = await crawledSite(paths(8), { "*": each((url) => pageOf(url, "")) });
  for (const notice of [NOTICE, "", NOTICE]) {
    site.serve({ "*": each((url) => pageOf(url, `<p>${notice}`)) });
    expect((await nextDay()).news).toEqual([]);
  }
  const told = await changes({ kind: "sitewide", diff: true });
  expect(told.map(({ diff, pages }) => `${diff?.split("\n").at(-2)?.[0]}${pages}`)).toEqual(["+8", "-8", "+8"]);
});

test("a notice on every other page is the site's too", async () => {
  const { site, changes, nextDay } = await crawledSite(
    paths(40),
    { "*": each((url) => pageOf(url, "")) },
    { perHost: 1 },
  );
  site.serve({ "*": each((url) => pageOf(url, Number(url.slice(2)) % 2 ? `<p>${NOTICE}` : "")) });
  expect((await nextDay()).news).toEqual([]);
  expect(await changes({ kind: "sitewide" })).toMatchObject([{ pages: 20 }]);
});

test.for([
  ["<p>In stock", "<p>Sold out"],
  ["<p>£10", "<p>£10<p>Sold out"],
  ["<p>£10", "<p>£10<p>This lamp is sold out and will not be made again."],
  ["<p>£10", ""],
  ["", "<p>Cancelled"],
  [
    "<p>Booking is open until the last of the berths is let",
    "<p>Booking is closed until the last of the berths is let",
  ],
  ["<p>Dues are 30 a night for boats of any length", "<p>Dues are now 35 a night for boats of any length"],
  [
    "<p>£10<p>Usually ships within a day or two of your order",
    "<p>£10<p>We will write to you when it is back in stock",
  ],
  [
    "<p>The harbour dues for this berth come to 30 a night in summer.",
    "<p>The harbour dues for this berth come to 35 a night in summer.",
  ],
] as const)("%s turning into %s on thirty pages is a change of each", async ([before, after]) => {
  const { site, changes, nextDay } = await crawledSite(paths(30), { "*": each((url) => pageOf(url, before)) });
  site.serve({ "*": each((url) => pageOf(url, after)) });
  expect((await nextDay()).news).toHaveLength(30);
  expect(await changes({ kind: "sitewide" })).toEqual([]);
});

const far = (address: string): string =>
  `<p>Before you book, do read <a href="https://files.example${address}">the terms</a> of mooring.`;
const picture = (address: string): string => `<p><img alt="The menu" src="${address}">`;

// biome-ignore format: a table
test.for<[string, string, string | null]>([
  [far("/app-1.2.zip"), far("/app-1.3.zip"), "+[the terms](https://files.example/app-1.3.zip)"],
  [far("/get?v=1.2"), far("/get?v=1.3"), "+[the terms](https://files.example/get?v=1.3)"],
  [far("/watch?v=dQw4w9WgXcQ"), far("/watch?v=9bZkp7q19f0"), "+[the terms](https://files.example/watch?v=9bZkp7q19f0)"],
  [far("/terms"), far("/terms").replace("files", "other"), "+[the terms](https://other.example/terms)"],
  [far("/terms"), far("/terms").replace("example", "invalid"), "+[the terms](https://files.invalid/terms)"],
  [far("/d?policy=privacy"), far("/d?policy=cookies"), "+[the terms](https://files.example/d?policy=cookies)"],
  [far("/d?ref=v1.2"), far("/d?ref=v1.3"), "+[the terms](https://files.example/d?ref=v1.3)"],
  [far(`/d?uuid=${tokenOf(1)}`), far(`/d?uuid=${tokenOf(2)}`), `+[the terms](https://files.example/d?uuid=${tokenOf(2)})`],
  [far("/#/form/1"), far("/#/form/2"), "+[the terms](https://files.example/#/form/2)"],
  [`${far("/a")} Posted 6 days ago`, `${far("/b")} Posted 1 hour ago`, "+[the terms](https://files.example/b)"],
  [picture("https://a.example/m-20300601.jpg"), picture("https://a.example/m-20300608.jpg"), "+![The menu](https://a.example/m-20300608.jpg)"],
  ["<p>Fed.", '<p>Fed.<img alt=Menu width=50% src="https://a.example/may.jpg">', "+![Menu](https://a.example/may.jpg)"],
  [far("/share?link=https://b.example/?sid=1"), far("/share?link=https://b.example/?sid=2"), null],
  [picture("https://a.example/may.jpg"), picture("https://a.example/june.jpg"), "+![The menu](https://a.example/june.jpg)"],
  ["<h2>Fees</h2><p>Few.<h2>Winter</h2><p>Fewer.", "<h2>Fees</h2><p>Few.<h3>Winter</h3><p>Fewer.", "+### Winter"],
  ["<h2>Fees</h2><p>Few.<h3>Winter</h3><p>Fewer.", "<h3>Fees</h3><p>Few.<h4>Winter</h4><p>Fewer.", null],
  [far("/a.pdf?v=1700000000&utm_source=a"), far("/a.pdf?v=1700000999&utm_source=b#page=2"), null],
  [far(`/a.pdf?X-Amz-Signature=1&x=${tokenOf(1)}`), far(`/a.pdf?X-Amz-Signature=2&x=${tokenOf(2)}`), null],
  [far("/out?u=https://b.example/&h=1"), far("/out?u=https://b.example/&h=2"), null],
  [far("/terms/"), far("/terms").replace("https://", "http://www."), null],
  [picture("/1.4.0/menu-300x200.jpg?v=1"), picture("https://cdn.example/1.5.2/menu.3fa9c2d1.webp?w=600"), null],
])("%s turning into %s gives %s", async ([before, after, line]) => {
  const { site, changes, nextDay } = await crawledSite(["/a"], { "/a": pageOf("a", before) }, { maxDepth: 1 });
  site.serve({ "/a": pageOf("a", after) });
  await nextDay();
  const diffs = (await changes({ kind: "changed", diff: true })).map(({ diff }) => diff?.split("\n").at(-2));
  expect(diffs).toEqual(line ? [line] : []);
});

test("the date above a text counts, though it is no main content", async () => {
  const dated = (date: string) => pageOf("a", "", `<header><p>Last updated: ${date}</header>`);
  const { site, changes, nextDay } = await crawledSite(["/a"], { "/a": dated("June 4, 2019") });
  site.serve({ "/a": dated("January 8, 2020") });
  expect((await nextDay()).news).toEqual(["changed /a"]);
  expect((await changes({ kind: "changed", diff: true }))[0]?.diff).toContain(
    "-Last updated: June 4, 2019\n+Last updated: January 8, 2020\n",
  );
});

test("a new theme is no change of a post, and hides no word", async () => {
  const body = (url: string, day: string) =>
    `${PROSE}<p>Berth ${wordOf(url)} is cleaned on ${day}.<p>Owners are welcome to help with berth ${wordOf(url)}, and many of them stay on to learn how to caulk.`;
  const old = (url: string) =>
    `<title>${url}</title><main class="site-main"><article class="post hentry"><h1 class="entry-title">${url}</h1><p class="meta">By ${wordOf(url)}, 3 May 2020</p>${body(url, "Tuesday")}<p>Filed under ${wordOf(url)}</article></main>`;
  const fresh = (url: string) =>
    `<title>${url}</title><main class="wp-block"><div class="layout flow"><h2 class="has-large">${url}</h2>${body(url, url === "/p4" ? "Friday" : "Tuesday")}<p class="byline">Posted 03/05/2020 under ${wordOf(url)}<p>by ${wordOf(url)}</div></main>`;
  const { site, changes, nextDay } = await crawledSite(paths(10), { "*": each(old) });
  site.serve({ "*": each(fresh) });
  expect((await nextDay()).news).toEqual(["changed /p4"]);
  expect(await changes({ kind: "sitewide" })).toMatchObject([{ pages: 10 }]);
});

test("a file that is not read changes by its length and validators", async () => {
  const zip = (body: string, headers = {}) => ({
    headers: { "content-type": "application/zip", "content-length": body.length, ...headers },
    body,
  });
  const { site, changes, nextDay } = await crawledSite(["/a.zip"], { "/a.zip": zip("PK 1", { etag: '"1"' }) });
  const after = async (route: ReturnType<typeof zip>) => (
    site.serve({ "/a.zip": route }), (await nextDay()).news.length
  );
  expect(await after(zip("PK 1", { etag: 'W/"1-gzip"' }))).toBe(0);
  expect(await after(zip("PK 2", { etag: '"2"' }))).toBe(1);
  expect(await after(zip("PK three"))).toBe(1);
  expect(await after(zip("PK three"))).toBe(0);
  expect((await changes({ kind: "changed", diff: true })).at(-1)?.diff).toContain(
    '-Length: 4\n-ETag: "2"\n+Length: 8\n',
  );
  // A tag that is new at every visit says nothing.
  const restless = [];
  for (const n of [3, 4, 5, 6, 7]) restless.push(await after(zip("PK three", { etag: `"${n}"` })));
  expect(restless).toEqual([0, 1, 1, 0, 0]);
  expect(await after(zip("PK the fourth", { etag: '"8"' }))).toBe(1);
});

test("a selector that matches nothing is named at every run, even by a 304, and the page is still watched", async () => {
  let text = "<p>Open on Monday.";
  const serve: Handler = ({ headers }) => {
    const etag = `"${text.length}"`;
    return headers["if-none-match"] === etag
      ? { status: 304 }
      : { headers: { etag }, body: article("home", text + links()) };
  };
  const { changes, nextDay } = await crawledSite([], { "/": serve });
  const named = [
    expect.stringContaining("--change-selector .huors matches nothing on 1 page"),
    expect.stringContaining("--ignore-selector .tpi matches nothing"),
  ];
  expect(await nextDay({ changeSelector: ".huors", ignoreSelector: ".tpi" })).toMatchObject({
    news: [],
    summary: { notes: named },
  });
  expect(await nextDay()).toMatchObject({ news: [], summary: { notes: named } });
  text = "<p>Closed on Monday.";
  expect((await nextDay()).news).toEqual(["changed /"]);
  text += "<p class=huors>9 to 5<p class=tpi>Oil your blocks.";
  expect(await nextDay()).toMatchObject({ news: ["changed /"], summary: { notes: [] } });
  expect((await changes({ kind: "changed", diff: true })).at(-1)?.diff).toMatch(/@@\n\+9 to 5\n$/);
});
