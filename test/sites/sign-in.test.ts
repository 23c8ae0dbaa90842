import { readdirSync, readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { expect, test } from "vitest";
import { changeLines } from "../admin/support.js";
import { Cli, FAST } from "../support/cli.js";
import { DAY, links, paths, redirect, startCrawler } from "../support/crawl.js";
import { type Route, startSite } from "../support/site.js";
import { a, page, SIGN_IN_FORM } from "./support.js";

const PASSWORD = "bowline & höitch";
const PAGES = paths(12);
const LOGIN_PAGE = `<title>Sign in</title>${SIGN_IN_FORM}`;

/** A site for members. `forGuest` is what anybody else gets in place of a page. */
async function club(forGuest: (path: string) => Route = () => LOGIN_PAGE, nav = a("/logout", "Log out")) {
  const sessions = new Set<string>();
  const posts: Record<string, string>[] = [];
  const isMember = ({ headers }: IncomingMessage): boolean =>
    sessions.has(/sid=([\w-]+)/.exec(headers.cookie ?? "")?.[1] ?? "");
  const site = await startSite({
    "/login": async (request) => {
      if (request.method === "GET") return { headers: { "set-cookie": "guest=1" }, body: LOGIN_PAGE };
      const fields = Object.fromEntries(new URLSearchParams(Buffer.concat(await request.toArray()).toString()));
      posts.push(fields);
      if (fields.pass !== PASSWORD || request.headers.cookie !== "guest=1")
        return `${LOGIN_PAGE}<p>${fields.pass} is wrong</p>`;
      sessions.add(`secret-session-${posts.length}`);
      return redirect("/welcome", 303, { "set-cookie": `sid=secret-session-${posts.length}` });
    },
    "/welcome": "Welcome",
    "*": (request) => {
      const path = request.url ?? "";
      return isMember(request) ? page(path, { nav, main: path === "/" ? links(...PAGES) : "" }) : forGuest(path);
    },
  });
  const jar = (sid: string): string => `${site.hostname}\tFALSE\t/\tFALSE\t0\tsid\t${sid}\n`;
  return { site, sessions, posts, jar, isMember };
}

async function byForm({ site }: Awaited<ReturnType<typeof club>>, password = PASSWORD) {
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 1, speed: 10, timeout: "1h" });
  await crawler.config.set("password-file", crawler.write("secret", `\ufeff${password}\r\n`));
  return { crawler, crawl: () => crawler.crawl({ loginUrl: site.url("/login"), loginUser: "ann" }) };
}

const GUEST_ANSWERS: [string, (path: string) => Route][] = [
  ["a form", () => LOGIN_PAGE],
  ["a redirect", (path) => redirect(`/ingia?next=${path}`)],
  ["a 401", () => ({ status: 401 })],
  ["a 403 with a form", () => ({ status: 403, body: LOGIN_PAGE })],
];

test("the command signs in by a form with its hidden fields, and neither stores nor prints a secret", async () => {
  const { site, posts } = await club();
  const cli = new Cli();
  const login = ["--login-url", site.url("/login"), "--login-user", "ann"];
  expect(await cli.run("crawl", site.url(), FAST, login)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("CRAWLITE_PASSWORD"),
  });
  cli.env.CRAWLITE_PASSWORD = PASSWORD;
  const { code, stdout, stderr } = await cli.run("crawl", site.url(), FAST, login, "-v", "--on-change", "env");
  expect([code, posts]).toEqual([0, [{ token: "a&b", go: "1", user: "ann", pass: PASSWORD }]]);
  expect((await cli.records()).map(({ title }) => String(title)).sort()).toEqual(["/", ...PAGES].sort());

  cli.env.CRAWLITE_PASSWORD = "bowline the second";
  const wrong = await cli.run("crawl", FAST, "--recrawl-after", "0");
  expect([wrong.code, wrong.stderr, posts.length]).toEqual([
    6,
    expect.stringContaining("did not accept the password of ann"),
    2,
  ]);
  const files = readdirSync(cli.path("data")).map((name) => readFileSync(cli.path(`data/${name}`), "latin1"));
  expect([stdout, stderr, wrong.stdout, wrong.stderr, ...files].join()).not.toMatch(/bowline|secret-session/);
});

test.each(GUEST_ANSWERS)(
  "a session that ends in the middle of a first crawl, with %s, is renewed",
  async (_, forGuest) => {
    const members = await club(forGuest, "");
    members.site.serve({
      "/p5": (request, _response, nth) => (
        nth === 1 && members.sessions.clear(), members.isMember(request) ? page("/p5") : forGuest("/p5")
      ),
    });
    const { crawl } = await byForm(members);
    expect(await crawl()).toMatchObject({ stoppedBy: "done", added: 13, failed: 0 });
    expect(members.posts).toHaveLength(2);
  },
);

test.each<[string, (path: string) => Route]>([
  ...GUEST_ANSWERS,
  ["a bare 403", () => ({ status: 403 })],
  [
    "a guest's taste of each page",
    (path) => `<title>${path}</title><nav>${a("/login")}</nav><p>${"The start of it. ".repeat(60)}</p>`,
  ],
])("cookies that no longer work, with %s, replace nothing however long that lasts", async (_, forGuest) => {
  const { site, sessions, jar } = await club(forGuest);
  const crawler = await startCrawler({ seeds: [site.url()] });
  sessions.add("one");
  await crawler.crawl({ cookies: crawler.write("jar", jar("one")) });
  await changeLines(crawler, { cursor: "test" });
  sessions.clear();
  for (const days of [1, 0, 5]) {
    crawler.clock.skip(days * DAY);
    site.takePages();
    expect(await crawler.crawl()).toMatchObject({
      stoppedBy: "signed-out",
      notes: expect.arrayContaining([expect.stringMatching(/renew the --cookies file/)]),
    });
    expect(site.takePages().length).toBeLessThan(5);
  }
  sessions.add("two");
  crawler.write("jar", jar("two"));
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", unchanged: 13 });
  expect(await changeLines(crawler, { cursor: "test" })).toEqual([]);
});

test.each(["", a("/logout")])(
  "one page that the account may no longer see is no lost sign-in, with the menu %j",
  async (nav) => {
    const members = await club(undefined, nav);
    const { crawler, crawl } = await byForm(members);
    await crawl();
    members.site.serve({ "/p3": LOGIN_PAGE });
    crawler.clock.skip(DAY);
    expect(await crawl()).toMatchObject({ stoppedBy: "done", unchanged: 12, failed: 1 });
    expect([members.posts.length, (await crawler.records(members.site))["/p3"]?.cause]).toEqual([2, "sign-in"]);
  },
);

test("a session that ends on a site that is partly public and has no menu is renewed", async () => {
  const members = await club(
    (path) =>
      path === "/" ? page(path, { main: links(...PAGES) }) : PAGES.indexOf(path) % 2 ? LOGIN_PAGE : page(path),
    "",
  );
  members.site.serve({ "/p4": () => (members.sessions.delete("secret-session-1"), page("/p4")) });
  expect(await (await byForm(members)).crawl()).toMatchObject({ stoppedBy: "done", added: 13, failed: 0 });
  expect(members.posts).toHaveLength(2);
});

test("a wrong password that is answered with a redirect to a public page is sent once", async () => {
  const members = await club((path) => (path === "/" ? page(path, { main: links(...PAGES) }) : LOGIN_PAGE), "");
  let posts = 0;
  const form = { headers: { "set-cookie": "guest=1" }, body: LOGIN_PAGE };
  members.site.serve({ "/login": ({ method }) => (method === "GET" ? form : (posts++, redirect("/"))) });
  expect([await (await byForm(members, "wrong")).crawl(), posts]).toMatchObject([{ stoppedBy: "signed-out" }, 1]);
});

test("the password does not go to a form for registering", async () => {
  const members = await club();
  const register = "<form method=post action=/register><input name=user><input type=password name=new></form>";
  members.site.serve({ "/both": { headers: { "set-cookie": "guest=1" }, body: register + LOGIN_PAGE } });
  const { crawler } = await byForm(members);
  expect(await crawler.crawl({ loginUrl: members.site.url("/both"), loginUser: "ann" })).toMatchObject({ added: 13 });
  expect(members.site.pageRequests).not.toContain("/register");
});

test("a site that takes the password and still turns us away gets it once", async () => {
  const members = await club();
  members.site.serve({ "*": LOGIN_PAGE });
  expect(await (await byForm(members)).crawl()).toMatchObject({ stoppedBy: "signed-out" });
  expect(members.posts).toHaveLength(1);
});

test.each<[string, (elsewhere: string) => Route, RegExp]>([
  ["posts elsewhere", (to) => LOGIN_PAGE.replace("/login", to), /goes only to the origin of --login-url/],
  ["redirects elsewhere", (to) => redirect(to), /goes only to the origin of --login-url/],
  [
    "passes the post on",
    (to) =>
      ({ method }) =>
        method === "GET" ? LOGIN_PAGE : redirect(to, 307),
    /did not accept/,
  ],
  ["uses GET", () => LOGIN_PAGE.replace("post", "get"), /into a URL/],
  ["has no form", () => "<div id=app></div>", /--login-command/],
])("a login page that %s gives the password to nobody else", async (_, route, why) => {
  const [members, other] = [await club(), await club()];
  members.site.serve({ "/login": route(other.site.url("/login")) });
  const { crawler, crawl } = await byForm(members);
  await crawler.config.set("allow-private", "true");
  expect(await crawl()).toMatchObject({ stoppedBy: "signed-out", notes: [expect.stringMatching(why)] });
  expect([other.posts, members.site.pageRequests.join()]).toEqual([[], expect.not.stringContaining("bowline")]);
});

test("a login page that is down is an outage, and other sites are crawled when a password is refused", async () => {
  const [members, other] = [await club(), await startSite({ "/": page("other") })];
  const { crawler, crawl } = await byForm(members, "wrong");
  await crawler.seeds.add([other.url()]);
  expect(await crawl()).toMatchObject({ stoppedBy: "signed-out", added: 1 });
  members.site.serve({ "/login": { status: 502 } });
  expect(await crawl()).toMatchObject({ stoppedBy: "offline", visited: 0 });
  expect(members.posts).toHaveLength(1);
});

test("--login-command runs when there are no cookies and when they fail, and not otherwise", async () => {
  const { site, sessions, jar } = await club();
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  const crawl = (loginCommand = "cp fresh jar && echo >> ran") => crawler.crawl({ loginCommand, cookies: "jar" });
  const runs = (): number => readFileSync(`${crawler.cwd}/ran`).length;
  for (const [sid, expected] of [
    ["one", 1],
    ["one", 1],
    ["two", 2],
  ] as const) {
    sessions.clear();
    sessions.add(sid);
    crawler.write("fresh", jar(sid));
    expect([await crawl(), runs()]).toMatchObject([{ stoppedBy: "done", visited: 13, failed: 0 }, expected]);
  }
  sessions.clear();
  expect(await crawl("exit 3")).toMatchObject({
    stoppedBy: "signed-out",
    notes: expect.arrayContaining([expect.stringContaining("exited with 3")]),
  });
});

test("a watch ends when the sign-in is lost", async () => {
  const { site, jar } = await club();
  const crawler = await startCrawler({ seeds: [site.url()], watch: true });
  expect(await crawler.crawl({ cookies: crawler.write("jar", jar("stale")) })).toMatchObject({
    stoppedBy: "signed-out",
  });
});

test("a guest is told how to sign in, and doing so makes the walled pages due", async () => {
  const members = await club();
  const crawler = await startCrawler({ seeds: [members.site.url()] });
  expect(await crawler.crawl()).toMatchObject({
    stoppedBy: "done",
    notes: [expect.stringMatching(/behind a sign-in.*--login-url/)],
  });
  members.sessions.add("one");
  expect(await crawler.crawl({ header: "Cookie: sid=one" })).toMatchObject({ added: 13 });
});

test.each([
  [{}, {}, true],
  [{ header: "Cookie: a=1" }, { header: "Cookie: a=1" }, true],
  [{ header: "Cookie: a=1" }, { header: "Cookie: a=2" }, false],
  [{}, { header: "Accept-Language: de" }, false],
  [{}, { userAgent: "other/1" }, false],
])("from %j to %j, validators are reused: %j", async (first, second, isReused) => {
  const site = await startSite({ "/": { headers: { etag: '"1"' }, body: page("home") } });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  for (const options of [first, second, second]) await crawler.crawl(options);
  const sent = site.requests.filter(({ path }) => path === "/").map(({ headers }) => "if-none-match" in headers);
  expect(sent).toEqual([false, isReused, true]);
});

test("a password in a seed is refused with the way to give it, and in a seed file is warned of", async () => {
  const site = await startSite({ "/": page("home") });
  const cli = new Cli();
  const seed = `http://ann:bowline@${site.host}/`;
  cli.write("sites.txt", seed);
  const runs = [
    await cli.run("crawl", seed),
    await cli.run("seed", "add", seed),
    await cli.run("crawl", FAST, "--seeds", "sites.txt"),
  ];
  expect(runs.map(({ code }) => code)).toEqual([2, 2, 0]);
  for (const { stderr } of runs) expect(stderr).toMatch(/^(?!.*bowline).*--header "Authorization: Basic/s);
});
