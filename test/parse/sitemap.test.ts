import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/model/limits.js";
import { parseSitemap } from "../../src/parse/sitemaps/sitemap.js";
import { normalizeUrl } from "../../src/parse/url.js";
import { fuzzing, textOf } from "./fuzz-settings.js";

const SITE = "https://a.example";
const read = (file: string | Buffer, headers = {}) => parseSitemap(Buffer.from(file), `${SITE}/maps/list`, headers);
const pathsOf = (sitemap) => sitemap?.entries.map(({ url }) => url.replace(SITE, ""));
const paths = async (file: string | Buffer, headers = {}) => pathsOf(await read(file, headers));
const entry = (path: string) => `<url><loc>${SITE}${path}</loc></url>`;
const urlset = (...list: string[]) => `<urlset>${list.map(entry).join("")}</urlset>`;
const rss = (items: string) => `<rss version="2.0"><channel><link>${SITE}/home</link>${items}</channel></rss>`;
const atom = (entries: string) =>
  `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><link href="/home"/>${entries}</feed>`;
const jsonFeed = (items: unknown[]) => JSON.stringify({ items, version: "https://jsonfeed.org/version/1.1" });
const numbered = (count: number) => Array.from({ length: count }, (_, n) => `/${n}`);

describe("reads", () => {
  test.each([
    [
      "padding and a prolog",
      `\ufeff${" ".repeat(100_000)}<?xml version="1.0"?><!-- x --><?xml-stylesheet href="x"?>${urlset("/a")}`,
      ["/a"],
    ],
    ["repeats and fragments", urlset("/a#x", "/b", "/a"), ["/a", "/b"]],
    ["references", urlset("/?a=1&amp;b=&#50;&#x33;", "/caf&eacute;"), ["/?a=1&b=23", "/caf%C3%A9"]],
    ["bare ampersands", urlset("/?a=1&copy=2&print", "/b?x&"), ["/?a=1&copy=2&print", "/b?x&"]],
    ["CDATA", urlset("/a<![CDATA[?b&amp;c]]>&amp;d\n "), ["/a?b&amp;c&d"]],
    ["prefixes", `<s:urlset><s:url><image:loc>${SITE}/i</image:loc><s:loc>/a</s:loc></s:url></s:urlset>`, ["/a"]],
    [
      "no extension",
      `<urlset><url><image:image><loc>/i</loc></image:image><xhtml:link href="/de"/><loc>/a</loc></url></urlset>`,
      ["/a"],
    ],
    ["missing end tags", "<urlset><url><loc>/a</loc><url><loc>/b</url></urlset>", ["/a", "/b"]],
    ["only web URLs", "<urlset><url><loc/></url><url><loc>ftp://a.example/</loc></url></urlset>", []],
    ["past a long comment", `<urlset><!--${entry("/old").repeat(5000)}-->${entry("/a")}</urlset>`, ["/a"]],
    [
      "past an inline image",
      atom(`<entry><content><img src="data:${"A".repeat(300_000)}"/></content><link href="a"/></entry>`),
      ["/blog/a"],
    ],
    [
      "no entity of a DTD",
      `<!DOCTYPE urlset [<!ENTITY x "boom"><!ENTITY y SYSTEM "y.txt">]>${urlset("/&x;", "/&y;", "/a?b&amp;c")}`,
      ["/a?b&c"],
    ],
    ["plain text", `# pages\r\n${SITE}/a\r\n\r\n ${SITE}/b \rjunk\n${SITE}/c`, ["/a", "/b", "/c"]],
    ["layers of gzip", gzipSync(gzipSync(urlset("/a"))), ["/a"]],
    [
      "joined gzip members and trailing bytes",
      Buffer.concat([gzipSync(`${SITE}/a\n`), gzipSync(`${SITE}/b\n`), Buffer.alloc(9000)]),
      ["/a", "/b"],
    ],
    ["UTF-16", Buffer.from(`\ufeff${urlset("/é")}`, "utf16le").swap16(), ["/%C3%A9"]],
    [
      "a declared encoding",
      Buffer.from(`<?xml version="1.0" encoding="windows-1251"?>${urlset("/\xff")}`, "latin1"),
      ["/%D1%8F"],
    ],
    ["a wrongly declared encoding", `<?xml version="1.0" encoding="utf-16"?>${urlset("/é")}`, ["/%C3%A9"]],
    [
      "RSS 2.0",
      rss(
        `<item><guid>${SITE}/no</guid><link>/a</link></item><item><guid>${SITE}/b</guid></item><item><guid>7</guid></item>`,
      ),
      ["/a", "/b"],
    ],
    [
      "atom:link in RSS",
      rss('<item><atom:link href="/no"/><link>/a</link></item><item><atom:link href="/b"/></item>'),
      ["/a", "/b"],
    ],
    [
      "RSS 1.0",
      `<rdf:RDF xmlns="http://purl.org/rss/1.0/"><channel/><item><link>/a</link></item><item rdf:about="${SITE}/b"/></rdf:RDF>`,
      ["/a", "/b"],
    ],
    [
      "Atom",
      atom(
        '<entry xml:base="2024/"><source><link href="/no"/></source><link rel="edit" href="/no"/><link href="a?x&y"/><link href="b"/></entry>',
      ),
      ["/blog/2024/a?x&y"],
    ],
    [
      "JSON Feed",
      jsonFeed([
        { author: { url: "/no" }, title: 'x\\", "url": "/no', url: "/a" },
        { id: `${SITE}/b` },
        { id: "7", url: null },
      ]).replaceAll("/", "\\/"),
      ["/a", "/b"],
    ],
  ])("%s", async (_, file, expected) => {
    const sitemap = await read(file);
    expect([pathsOf(sitemap), sitemap?.problem]).toEqual([expected, null]);
  });

  test("the charset of the response", async () => {
    const file = Buffer.from(urlset("/\x80"), "latin1");
    expect(await paths(file, { "content-type": "text/html; charset=ISO-8859-1" })).toEqual(["/%E2%82%AC"]);
  });

  test("an index", async () => {
    const file = `<sitemapindex><sitemap><loc>a.xml</loc><lastmod>2024-03-05</lastmod></sitemap><sitemap> ${SITE}/b </sitemap></sitemapindex>`;
    const children = [
      { url: `${SITE}/maps/a.xml`, modifiedAt: Date.UTC(2024, 2, 5) },
      { url: `${SITE}/b`, modifiedAt: null },
    ];
    expect(await read(file)).toEqual({ kind: "sitemap", entries: [], children, problem: null });
  });

  test.each([
    rss("<item><link>/a</link><pubDate>Tue, 05 Mar 2024 00:00:00 GMT</pubDate></item>"),
    rss(
      "<item><link>/a</link><dc:date>2020-01-01</dc:date></item><item><link>/a</link><dc:date>2024-03-05</dc:date></item>",
    ),
    atom('<entry><updated>2024-03-05</updated><published>2020-01-01</published><link href="/a"/></entry>'),
    jsonFeed([{ url: "/a", date_modified: "2024-03-05", date_published: "2020-01-01" }]),
  ])("the latest date in %s", async (file) => {
    expect(await read(file)).toMatchObject({
      kind: "feed",
      entries: [{ url: `${SITE}/a`, modifiedAt: Date.UTC(2024, 2, 5) }],
    });
  });
});

test.each([
  ["nothing", ""],
  ["a page", `<!doctype html><html><body>${urlset("/a")}`],
  ["an image", Buffer.from("\x89PNG\r\n\x1a\n\0\0", "latin1")],
  ["prose", `${SITE}/a\nis where we keep it.\nDo visit.`],
  ["a sentence", `${SITE}/a is our site`],
  ["other XML", "<svg><feed/></svg>"],
  ["other RDF", '<rdf:RDF xmlns="http://xmlns.com/foaf/0.1/"/>'],
  ["another <feed>", "<feed><product/></feed>"],
  ["other JSON", '{"items": [{"url": "/a"}]}'],
  ["a gzipped page", gzipSync("<html>")],
  ["broken gzip", Buffer.from([0x1f, 0x8b, 1, 2, 3])],
])("%s is no listing", async (_, file) =>
  expect(await read(file, { "content-type": "application/rss+xml" })).toBeNull(),
);

describe("keeps what came before", () => {
  const start = `<urlset>${entry("/a")}`;
  test.each([
    ["the end of cut XML", `${start}<url><loc>${SITE}/b`, /ends before/],
    [
      "the end of cut JSON",
      '{"version": "https://jsonfeed.org/version/1", "items": [{"url": "/a"}, {"url": "/b',
      /ends before/,
    ],
    ["the end of cut gzip", gzipSync(`${SITE}/a\n${SITE}/bcdefgh`).subarray(0, -11), /gzip/],
    ["the end of a cut outer layer", gzipSync(gzipSync(`${SITE}/a\n${SITE}/b`)).subarray(0, -4), /gzip/],
    ["endless nesting", start + "<x>".repeat(1000), /limit of 256 levels/],
    [
      "endless attributes",
      `${start}<x ${numbered(2000)
        .map((n) => `a${n.slice(1)}="" `)
        .join("")}>`,
      /limit of 1000 attributes/,
    ],
    ["an endless tag", `${start}<${"x".repeat(200_000)}`, /damaged/],
    [
      "the size limit",
      Buffer.concat([gzipSync(`${SITE}/a\n`), ...Array(1000).fill(gzipSync(Buffer.alloc(2 ** 20, "x")))]),
      /limit of 50MB/,
    ],
  ])("%s", async (_, file, problem) => {
    const sitemap = await read(file);
    expect([pathsOf(sitemap), sitemap?.problem]).toEqual([["/a"], expect.stringMatching(problem)]);
  });

  test("a long base under endless repeats of one link", async () => {
    const entries = '<entry><link href="a"/></entry>'.repeat(3000);
    const sitemap = await read(atom(entries).replace("/blog/", `/${"b".repeat(30_000)}/`));
    expect([sitemap?.entries.length, sitemap?.problem]).toEqual([1, expect.stringMatching(/add up to/)]);
  });

  test("the limit on entries", async () => {
    const lines = numbered(LIMITS.sitemapEntries + 1).map((path) => SITE + path);
    const [full, over] = [await read(lines.slice(1).join("\n")), await read(lines.join("\n"))];
    expect([full?.problem, over?.problem, over?.entries.length]).toEqual([
      null,
      expect.stringMatching(/100,000/),
      LIMITS.sitemapEntries,
    ]);
  });
});

test("a chunk may end anywhere", async () => {
  const path = fc
    .string({ unit: fc.constantFrom(...Array.from("aé日😀&?=;")), maxLength: 8 })
    .map((text) => `/${text}`);
  await fc.assert(
    fc.asyncProperty(
      fc.array(path, { minLength: 1 }),
      fc.nat(200),
      fc.nat(2),
      fc.boolean(),
      async (list, shift, format, gzip) => {
        const padding = " ".repeat(65_536 - shift);
        const file = [
          urlset(...list.map((each) => each.replaceAll("&", "&amp;"))).replace(">", `>${padding}`),
          list
            .map((each) => SITE + each)
            .join("\n")
            .replace(/\n|$/, `\n${padding}`),
          jsonFeed(list.map((url) => ({ url })))
            .replace("[", `[${padding}`)
            .replaceAll("é", "\\u00e9"),
        ][format];
        const expected = new Set(list.map((each) => normalizeUrl(SITE + each)?.replace(SITE, "")));
        expect(await paths(gzip ? gzipSync(file) : file)).toEqual([...expected]);
      },
    ),
    fuzzing,
  );
});

test("any bytes give null or distinct, normalised URLs", async () => {
  const starts = fc.constantFrom(
    "<urlset>",
    "<rss><channel>",
    "<feed>",
    '{"version":"jsonfeed.org","items":[',
    `${SITE}/\n`,
    "<!DOCTYPE x [",
  );
  const rest = textOf([
    ...["url", "loc", "item", "link", "entry", "urlset"].flatMap((name) => [`<${name}>`, `</${name}>`]),
    entry("/a"),
    '<link href="',
    ' xml:base="',
    SITE,
    '{"url":"/',
    "<![CDATA[",
    "]]>",
    "<!--",
    "-->",
    "<!",
    "&#",
    "<?",
    ...Array.from('<>/&;"{}[]:,\\\n'),
  ]);
  await fc.assert(
    fc.asyncProperty(starts, rest, fc.option(fc.nat(), { freq: 2 }), async (start, text, damageAt) => {
      const file = damageAt === null ? Buffer.from(start + text) : gzipSync(start + text);
      if (damageAt !== null) file[damageAt % file.length] ^= 0x10;
      const urls = (await read(file))?.entries.map(({ url }) => url) ?? [];
      expect(urls).toEqual([...new Set(urls.map((url) => normalizeUrl(url)))]);
    }),
    fuzzing,
  );
});
