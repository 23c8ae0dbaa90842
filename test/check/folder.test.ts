import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { check, UsageError } from "../../src/index.js";
import { links } from "../support/crawl.js";
import { neededBrowser } from "../support/needs.js";
import { addresses, checkFolder, places, project } from "./support.js";

test("a folder is served as a static host would", async () => {
  const good = ["guide", "guide/", "/guide/index.html?x=1#set-up", "guide?x#set-up", "about", "about.html#team"];
  const escaped = ["a%20b%23c%25.html#x", "caf%C3%A9.pdf", "café.pdf#page=2", "old/", "both", "../../about", "", "?q"];
  const broken = ["About.html", "GUIDE/", "about/", "empty", "empty/", "guide%2Findex.html", "guide#setup", "100%"];
  const result = await checkFolder(
    project({
      "index.html": links(...good, ...escaped, ...broken),
      "guide/index.html": '<h2 id="set-up">Set-up</h2>',
      "about.html": '<a name="team"></a>',
      "a b#c%.html": `<p id="x">${links("#x", "about")}`,
      "café.pdf": "%PDF-",
      "old/index.htm": "Old",
      "both.html": "A page",
      "both/picture.png": "",
      "empty/picture.png": "",
    }),
  );
  expect(addresses(result)).toEqual(broken.sort());
  expect(result).toMatchObject({ outcome: "broken", pages: 6, links: { ok: 16, broken: 8, unchecked: 0 } });
  expect(result.findings[0]).toEqual({
    verdict: "broken",
    page: "site/index.html",
    line: 15,
    address: "About.html",
    kind: "link",
    url: "/About.html",
    status: 404,
    reason: "no such file; it is spelled about.html",
  });
});

test("no path leads out of the folder, and what a symbolic link leads to there is not read", async () => {
  const paths = ["../secret.html", "%2e%2e/secret.html", "..%2Fsecret.html", "..%5Csecret.html", "dangling.js"];
  const cli = project({
    "index.html": links(...paths, "out.html#x", "up/secret.html", "latest/#v", "latest/#w", "loop/loop/v2/"),
    "v2/index.html": '<p id="v">',
  });
  cli.write("secret.html", links("lost"));
  const targets = { "out.html": "../secret.html", up: "..", "dangling.js": "none.js", latest: "v2", loop: "." };
  for (const [name, target] of Object.entries(targets)) symlinkSync(target, cli.path(`site/${name}`));
  const result = await checkFolder(cli);
  expect(addresses(result)).toEqual([...paths, "latest/#w"].sort());
  expect(addresses(result, "unchecked")).toEqual(["out.html#x", "up/secret.html"]);
  expect(result.pages).toBe(2);
});

test("every page is checked, and each asset is found on its line", async () => {
  const cli = project({
    "index.html": `<link rel="stylesheet" href="css/main.css">
      <img src="there.png"
        srcset="there.png 1x,
          lost-2x.png 2x">
      <style>
        p { background: url(lost-style.png) }
      </style><script src="lost.js"></script>
      <a class="long"
        href="lost.html?a=1&amp;b=2" style="background: url('lost-inline.png')">é</a>
      <video src="lost.mp4"></video><template><a href="inert"></a></template><!-- <a href="comment"> -->
      <a href="after-template"></a>`,
    "css/main.css": '@import "more.css";\n/* url(comment.png) */\na { background: url(../there.png) }',
    "css/more.css": '@import "main.css";\r\n\r\n@font-face { src: url("lost.woff2") }',
    "there.png": "",
    "orphan/page.html": '<base href="/css/">\n<a href="main.css">ok</a><a href="page.html">lost</a>',
  });
  expect(places(await checkFolder(cli), "site/")).toEqual([
    "css/more.css:3 lost.woff2",
    "index.html:4 lost-2x.png",
    "index.html:6 lost-style.png",
    "index.html:7 lost.js",
    "index.html:9 lost-inline.png",
    "index.html:9 lost.html?a=1&b=2",
    "index.html:10 lost.mp4",
    "index.html:11 after-template",
    "orphan/page.html:2 page.html",
  ]);
});

test("malformed addresses are broken, and other schemes are not", async () => {
  const web = ["htp://x.org", "htps://x.org", "ttps://x.org", "http:/x.org", "https:x.org", "http//x.org", "http://"];
  const other = ["https:///x.org", "http://a b/", "//[x", "https://https://x.org", "localhost:3000/a", "C:\\a.png"];
  const fine = ["mailto:a@x.org", "tel:+1", "vscode://a b", "ssh://x.org", "ftp://x.org", "javascript:void(0)"];
  const cli = project({ "index.html": links(...web, ...other, "mailo:a@x.org", ...fine, "data:,x", "HTTPS://x.org") });
  const result = await checkFolder(cli);
  expect(addresses(result)).toEqual([...web, ...other, "mailo:a@x.org"].sort());
  expect(new Set(result.findings.map(({ kind }) => kind))).toEqual(new Set(["malformed"]));
});

test("a base URL makes absolute links resolve in the folder", async () => {
  const good = ["https://me.test/docs", "http://me.test/docs/a#x", "//me.test/docs/a.html", "/docs/"];
  const broken = ["https://me.test/docs/lost", "https://me.test/docs/a#y"];
  const cli = project({
    "index.html": links(...good, ...broken, "/a.html", "https://me.test/blog/", "https://me.test/docs2"),
    "a.html": '<p id="x">',
  });
  const result = await checkFolder(cli, { baseUrl: "https://me.test/docs" });
  expect([addresses(result), addresses(result, "unchecked")]).toEqual([broken.sort(), ["/a.html"]]);
  expect(result.links).toMatchObject({ ok: 4, outside: 2 });
  expect((await checkFolder(cli, { baseUrl: "/docs/" })).links).toMatchObject({ ok: 1, unchecked: 1, outside: 7 });
});

test("links, anchors and malformed addresses can be silenced, and pages left unread", async () => {
  const cli = project({
    "index.html": `${links("api/lost", "htp://x", "a.html#made-by-script", "a.html#lost")}<img src="api/a.png">`,
    "a.html": "A",
    "api/index.html": links("lost"),
  });
  const result = await checkFolder(cli, { exclude: ["/api/", "*htp:"], ignoreAnchor: "#made-by-*" });
  expect(addresses(result)).toEqual(["a.html#lost"]);
  expect(result).toMatchObject({ pages: 2, links: { excluded: 4 } });
  expect(places(await checkFolder(cli, { include: "/api/" }))).toEqual(["site/api/index.html:1 lost"]);
});

test("a single file is checked within its site", async () => {
  const cli = project({
    "index.html": `<p id="x">${links("lost-elsewhere")}`,
    "guide/a.html": links("../#x", "/index.html#y", "b.html"),
    "guide/b.html": "B",
  });
  const cwd = cli.folder;
  expect(places(await check("site/guide/a.html", { cwd }))).toEqual(["site/guide/a.html:2 /index.html#y"]);
  expect(addresses(await check("site/guide/a.html", { cwd, root: "site/guide" }))).toEqual(["../#x", "/index.html#y"]);
});

test("a budget makes it incomplete, and no page makes it empty", async () => {
  const cli = project({ "a.html": "A", "b.html": "B" });
  expect(await checkFolder(cli, { maxPages: 1 })).toMatchObject({ outcome: "incomplete", stoppedBy: "max-pages" });
  expect(await checkFolder(cli, { maxPages: 2 })).toMatchObject({ outcome: "clean", stoppedBy: "done" });
  expect(await checkFolder(cli, { signal: AbortSignal.abort() })).toMatchObject({ stoppedBy: "signal", pages: 0 });
  const empty = await checkFolder(project({ "notes.txt": "" }));
  expect(empty).toMatchObject({ outcome: "empty", notes: ["no page was checked. site has no HTML file"] });
});

test.each([
  ["build", {}, /no folder or file build/],
  ["site/notes.txt", {}, /neither a folder nor an HTML file/],
  ["site", { accept: "4x" }, /--accept takes/],
  ["site", { accept: "500-400" }, /--accept takes/],
  ["site", { baseUrl: "me.test" }, /--base-url takes/],
  ["site", { ignoreAnchor: "" }, /--ignore-anchor takes/],
  ["site", { root: "." }, /--root is for a single file/],
  ["site/index.html", { root: "other" }, /not in --root/],
  ["site", { watch: true }, /no option "watch"/],
  ["http://127.0.0.1:1/", { baseUrl: "/" }, /--base-url is for files/],
])("%s with %j is refused", async (target, options, message) => {
  const checking = check(target, { cwd: project({ "index.html": "", "notes.txt": "" }).folder, ...options });
  await expect(checking).rejects.toThrow(message);
  await expect(checking).rejects.toBeInstanceOf(UsageError);
});

test.skipIf(!neededBrowser())("a page that is rendered has the links and anchors that its scripts make", async () => {
  const cli = project({
    "index.html": links("app/#made", "app/#never"),
    "app/index.html": '<title>App</title><div id="app"></div><script src="https://me.test/docs/app.js"></script>',
    "app.js": `app.innerHTML = '<h1 id="made">Made by a script</h1><a href="lost">Lost</a>'`,
  });
  const result = await checkFolder(cli, { render: "/docs/app/", baseUrl: "https://me.test/docs/" });
  expect(places(result, "site/")).toEqual(["app/index.html:null lost", "index.html:2 app/#never"]);
});

test.each(["\n", "\r\n", "\r"])("lines may end in %j", async (end) => {
  const page = ['<link rel="stylesheet" href="a.css">', "", '<img srcset="a.css 1x,', 'b.png 2x"><a href="c">c</a>'];
  const cli = project({ "index.html": page.join(end), "a.css": `a {${end}background: url(d.png) }` });
  expect(places(await checkFolder(cli), "site/")).toEqual(["a.css:2 d.png", "index.html:4 b.png", "index.html:4 c"]);
});

// Other systems refuse such names.
test.runIf(process.platform === "linux")("a name need not be UTF-8", async () => {
  const cli = project({ "index.html": links("d%E9/caf%E9.html#menu", "d%E9/caf%E9.html#wine") });
  const pathOf = (name: string) => Buffer.concat([Buffer.from(cli.path("site")), Buffer.from(`/${name}`, "latin1")]);
  mkdirSync(pathOf("dé"));
  writeFileSync(pathOf("dé/café.html"), `<p id="menu">${links("lost")}`);
  expect(addresses(await checkFolder(cli))).toEqual(["d%E9/caf%E9.html#wine", "lost"]);
});

test("a file: link to someone's own disk is malformed", async () => {
  const own = ["file:///C:/a.html", "file:///home/me/a.html", "file://localhost/a.html", "file:/a.html"];
  const cli = project({ "index.html": links(...own, "file://server/share", "file://///server/share") });
  expect(addresses(await checkFolder(cli))).toEqual(own.sort());
});
