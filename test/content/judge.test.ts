import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contentOf, NO_RULES } from "../../src/parse/content/content.js";
import { parsePage } from "../../src/parse/html/page.js";
import { markdownOf } from "../../src/parse/markdown/markdown.js";
import { busy, FURNITURE, list, mainOf, paragraph, response, sentence } from "./pages.js";

const STORY = ["bridge", "mill", "church", "pier"].map(paragraph);
const PROSE = list(STORY, (line) => `<p>${line}</p>`);
const NAMES = [
  "Brass",
  "Tin",
  "Glass",
  "Copper",
  "Oak",
  "Storm",
  "Anchor",
  "Cabin",
  "Deck",
  "Mast",
  "Harbour",
  "Pilot",
];
const data = (type) => `<script type="application/ld+json">{"@type":"${type}"}</script>`;

describe("a busy page", () => {
  test("an article keeps its shortest lines, and loses comments and teasers", () => {
    const lines = mainOf(
      busy(
        "The town is mended",
        `<article class="post"><h1 class="entry-title">The town is mended</h1>
          <div class="entry-content">${PROSE}<p>Open: Mondays</p><h2>Costs</h2><ul><li>Stone<li>Lime</ul><p>${paragraph("lock")}</p></div>
          <div class="share-buttons"><a href="/x">Share on X</a> <a href="/f">Share on Facebook</a></div></article>
        <div class="related-posts"><h2>Related posts</h2>${list(NAMES.slice(0, 3), (name) => `<div class="card"><h3><a href="/${name}">${name} news</a></h3><p>${sentence("teaser")}</p></div>`)}</div>
        <div id="comments"><h2>3 comments</h2>${list(NAMES.slice(0, 3), (name) => `<div class="comment"><b>${name}</b><p>${paragraph("comment")}</p></div>`)}</div>`,
        data("NewsArticle"),
      ),
      "/2025/03/the-town-is-mended",
    );
    expect(lines).toEqual([
      "The town is mended",
      ...STORY,
      "Open: Mondays",
      "Costs",
      "Stone",
      "Lime",
      paragraph("lock"),
    ]);
  });

  test("a thread keeps every answer, to the last and the shortest", () => {
    const answers = [
      ...Array.from({ length: 40 }, (_, n) => sentence(`${NAMES[n % 12]} seam ${n}`)),
      "Thanks, that did it.",
    ];
    const post = (
      text,
      n,
    ) => `<div class="post"><div class="post-author"><a href="/u/${n}">member${n}</a><span class="stats">Posts: ${n}</span></div>
      <div class="post-meta"><time>May ${1 + (n % 28)}, 2024</time></div><div class="post-body message"><p>${text}</p></div>
      <div class="post-actions"><a href="/r/${n}">Reply</a> <a href="/q/${n}">Quote</a></div></div>`;
    const html = busy(
      "Leaking seam",
      `<h1>Leaking seam</h1><div class="thread">${list(answers, post)}</div>`,
      data("DiscussionForumPosting"),
    );
    const lines = mainOf(html, "/forum/threads/leaking-seam.12");
    expect(lines).toEqual(expect.arrayContaining(answers));
    expect(lines.join("\n")).not.toMatch(FURNITURE);
    expect(lines).not.toContain("Reply Quote");
  });

  test.each([undefined, ""])(
    "a product keeps its price and whether it can be had, and loses other products",
    (about) => {
      const text = mainOf(
        busy(
          "Brass lamp",
          `<div class="product"><div class="product-info"><h1 class="product-title">Brass lamp</h1><div class="price">$64.00</div>
          <form class="cart-form"><button class="btn">Sold out</button></form>
          <div class="product-description"><p>Made of solid brass, this lamp burns for twelve hours on one filling and stays lit in a gale.</p><ul><li>Height: 28 cm<li>Weight: 900 g</ul></div></div></div>
        <div class="section"><h2>You may also like</h2><div class="grid">${list(NAMES.slice(1, 5), (name) => `<div class="card"><h3><a href="/p/${name}">${name} lantern</a></h3><div class="amount">$19.00</div></div>`)}</div></div>`,
          `${data("Product")}<meta property="og:type" content="product">`,
          about,
        ),
        "/products/brass-lamp",
      ).join("\n");
      expect(text).toMatch(/Brass lamp\n\$64.00\nSold out\nMade of solid brass.*\nHeight: 28 cm\nWeight: 900 g/);
      expect(text).not.toMatch(/lantern|19.00/);
      expect(text).not.toMatch(FURNITURE);
    },
  );

  test.each([
    [
      "cards with prices",
      "/collections/lamps",
      (name) =>
        `<div class="product-card"><h3 class="card-title"><a href="/p/${name}">${name} lamp with a wick</a></h3><div class="price">$19.00</div></div>`,
    ],
    [
      "teasers",
      "/news",
      (name) =>
        `<article class="teaser"><h2><a href="/${name}">${name} lamp with a wick</a></h2><p class="excerpt">${sentence(name)}</p></article>`,
    ],
    [
      "nothing but titles",
      "/archive",
      (name) => `<div class="result"><a class="title" href="/${name}">${name} lamp with a wick</a></div>`,
    ],
  ])("a listing of %s keeps all its titles", (_, path, item) => {
    const lines = mainOf(busy("Lamps", `<h1>Lamps</h1><div class="listing">${list(NAMES, item)}</div>`), path);
    expect(lines).toEqual(expect.arrayContaining(NAMES.map((name) => `${name} lamp with a wick`)));
    expect(lines.join("\n")).not.toMatch(FURNITURE);
  });

  test("a landing page keeps all its sections, and its folded answers with their questions", () => {
    const section = (name) =>
      `<section class="feature ${name}"><div class="inner"><h2>${name} repairs</h2><p class="lead">${paragraph(name)}</p></div></section>`;
    const answer = (name) =>
      `<div class="faq-item"><button aria-controls="${name}">Do you mend a ${name}?</button><div id="${name}" hidden><p>${sentence(name)}</p></div></div>`;
    const body = `<div class="hero"><h1>Boat repairs</h1></div>${list(["hull", "keel", "deck"], section)}<div class="faq">${list(["sail", "oar"], answer)}</div>`;
    const lines = mainOf(busy("Boat repairs", body), "/services/repairs");
    const wanted = [
      ...["hull", "keel", "deck"].flatMap((name) => [`${name} repairs`, paragraph(name)]),
      ...["sail", "oar"].flatMap((name) => [`Do you mend a ${name}?`, sentence(name)]),
    ];
    expect(lines).toEqual(["Boat repairs", ...wanted]);
  });
});

describe.each([
  ["plain", (inner) => `<main><h1>Notice</h1>${PROSE}${inner}</main>`],
  ["busy", (inner) => busy("Notice", `<h1>Notice</h1><div class="entry-content">${PROSE}${inner}</div>`)],
  ["manual's", (inner) => `<div class="body" role="main"><h1>Notice</h1>${PROSE}${inner}</div>`],
])("in the midst of a %s page", (_, pageWith) => {
  const long = `<p>Unwanted ${paragraph("box")}</p>`.repeat(12);
  test.each([
    ["a consent box by its role", `<div role="dialog">${long}</div>`],
    ["a consent box by its name", `<div class="cookieBanner">${long}</div>`],
    ["a vendor's consent box", `<div id="onetrust-consent-sdk">${long}</div>`],
    [
      "a consent box by its button",
      '<div class="fixed z-50"><p>Unwanted: we would like to use cookies to remember your choices and count visits.</p><div><button>Accept all</button></div></div>',
    ],
    ["a menu", '<nav><a href="/a">Unwanted</a></nav>'],
    ["a language picker by its name", '<div class="language-switcher"><a href="/de">Unwanted</a></div>'],
    [
      "a language picker by its links",
      '<ul><li><a hreflang="de" href="/de">Unwanted</a><li><a hreflang="fr" href="/fr">Français</a></ul>',
    ],
    ["a comment form", '<div id="respond"><h3>Unwanted</h3><form><p>Unwanted<textarea></textarea></form></div>'],
    ["hidden text", '<p hidden>Unwanted</p><p style="display: none">Unwanted</p><span class="sr-only">Unwanted</span>'],
    ["a plea for scripts", "<noscript><p>Unwanted: please enable JavaScript to see the comments.</p></noscript>"],
  ])("%s is not content", (_name, html) => {
    expect(mainOf(pageWith(html))).toEqual(["Notice", ...STORY]);
  });

  test.each([
    ["", ""],
    ["<div>", "</div>"],
  ])("a picture keeps its caption in Markdown %s", (open, close) => {
    const figure = `<figure>${open}<img src="/pier.jpg" alt="Pier"><figcaption>Photo: <a href="/yard">the yard</a></figcaption>${close}</figure>`;
    const html = pageWith(`${figure}<p>${paragraph("lock")}</p>`);
    expect(markdownOf(contentOf(response(html)))).toContain(
      "pier.jpg)\n\nPhoto: [the yard](https://example.com/yard)\n\n",
    );
  });

  test("a picture stays with the text around it", () => {
    const html = pageWith(
      `<figure><img src="/pier.jpg" alt="Pier"><figcaption>Photo: the yard</figcaption></figure><p>${paragraph("lock")}</p>`,
    );
    expect(markdownOf(contentOf(response(html)))).toContain("![Pier](https://example.com/pier.jpg)");
  });
});

describe("a plain page", () => {
  const menu = `<ul>${list(["Home", "News", "Sport"], (name) => `<li><a href="/${name}">${name}</a>`)}</ul>`;
  test.each([
    [
      "by tags and names",
      `<nav>${menu}</nav><article>${PROSE}<div class="share-buttons">Share this</div></article><aside>${sentence("advert")}</aside><div id=comments><p>${sentence("comment")}</div><footer>Quay</footer>`,
    ],
    ["with neither", `<div>${menu}</div><div>${PROSE}</div><div>${menu}</div>`],
    ["within a menu that lacks its end tag", `<nav><a href="/"><img src="/logo.png"></a><div>${PROSE}</div>`],
    ["within a box whose name misleads", `<div class="sidebar-layout"><div>${PROSE}</div></div>`],
    ["that is hidden until a script has run", `<div style="visibility:hidden">${PROSE}</div>`],
    ["that is there for readers without scripts", `<div id="app"></div><noscript>${PROSE}</noscript>`],
  ])("has its article told %s", (_, html) => {
    expect(mainOf(html)).toEqual(STORY);
  });

  test("loses its comments, unless they are all that it has", () => {
    const comments = `<div id=comments><p>${sentence("comment")}</div>`;
    expect(mainOf(`<p>${sentence("pier")}</p>${comments}`)).toEqual([sentence("pier")]);
    expect(mainOf(`<h1>Thread</h1>${comments}`)).toEqual(["Thread", sentence("comment")]);
  });

  test("of nothing but links keeps them, and a restaurant keeps its menu", () => {
    expect(mainOf(menu)).toEqual(["Home", "News", "Sport"]);
    expect(
      mainOf('<h1>Lunch</h1><ul class="menu"><li><a href="/a">Soup €4</a><li><a href="/b">Fish €9</a></ul>'),
    ).toContain("Soup €4");
  });

  test("about cookies is no consent box", () => {
    expect(mainOf(`<p>Quay</p><div class="cookie-notice"><h1>Cookies</h1>${PROSE}</div>`)).toEqual(
      expect.arrayContaining(STORY),
    );
  });

  test("keeps text on its own lines when what stood between has gone", () => {
    expect(mainOf('<div>One<div class="share">Share</div>Two</div>')).toEqual(["One", "Two"]);
  });
});

test("a manual keeps its lists of links, under the heading that stands outside its written part", () => {
  const links = list(NAMES, (name) => `<li><a href="/${name}">${name}</a>`);
  expect(mainOf(busy("Index", `<h1>Index</h1><div id="mw-content-text"><ul>${links}</ul></div>`))).toEqual([
    "Index",
    ...NAMES,
  ]);
});

test("streamed parts take the place of their fallbacks, and are in the page's text", () => {
  const html = `<main><p>First</p><!--$?--><template id="B:0"></template><p>Loading</p><!--$--><p>Still loading</p><!--/$--><!--/$--><p>Last</p>
    <!--$?--><template id="B:9"></template><p>Never came</p><!--/$--></main>
    <div hidden id="S:0"><p>Second</p><template id="P:1"></template></div><div hidden id="S:1"><p>Third</p></div>`;
  expect(mainOf(html)).toEqual(["First", "Second", "Third", "Last", "Never came"]);
  expect(parsePage({ ...response(html), agent: "" }).mainBlocks).toEqual(expect.arrayContaining(["Second", "Third"]));
});

test.each([
  ["all that it matches, once", ".a, .a b", ["One two", "Three"]],
  ["what would be furniture or hidden", "nav, #off", ["Menu", "Off"]],
  ["rows of a table", "tr.row", ["1", "2"]],
  ["nothing, which leaves it to the judge", ".none", ["One two", "Three", "1", "2"]],
])("a content selector takes %s", (_, selector, lines) => {
  const html =
    "<nav>Menu</nav><p class=a>One <b>two</b><p class=a>Three<p id=off hidden>Off</p><table><tr class=row><td>1<tr class=row><td>2</table>";
  expect(mainOf(html, "/", { ...NO_RULES, selector })).toEqual(lines);
});

test.each([
  ["deep nesting", "<div class=a><b>x".repeat(20_000)],
  [
    "streamed parts in a chain",
    list(
      Array.from({ length: 3000 }),
      (_, n) => `<div hidden id="S:${n}"><p>x<template id="P:${n + 1}"></template></p></div>`,
    ),
  ],
  [
    "streamed parts in a ring",
    '<div hidden id="S:0">x<template id="P:1"></template></div><div hidden id="S:1"><template id="P:0"></template></div>',
  ],
  ["very many blocks", busy("Dump", "<p>x</p>".repeat(200_000))],
])("a page of %s is judged", (_, html) => {
  expect(mainOf(html).join()).toContain("x");
});

test("whatever the markup, the judge invents no text and repeats none", () => {
  const tags = "div p nav main table tr td h1 h2 ul li a pre form aside figure noscript button".split(" ");
  const names = ["", " hidden", ' class="comments"', ' class="sidebar"', ' role="tabpanel"', ' href="/x"'];
  const piece = fc.oneof(
    fc.constant(null),
    fc.tuple(fc.constantFrom(...tags), fc.constantFrom(...names)).map(([tag, name]) => `<${tag}${name}>`),
    fc.constantFrom(...tags).map((tag) => `</${tag}>`),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 80, size: "max" }), fc.boolean(), (pieces, isBusy) => {
      const html = pieces.map((each, n) => each ?? ` word${n} ${sentence("pier")} `).join("");
      const words =
        mainOf(isBusy ? busy("Any", html) : html)
          .join(" ")
          .match(/word\d+/g) ?? [];
      expect(new Set(words).size).toBe(words.length);
      for (const word of words) expect(html).toContain(` ${word} `);
    }),
    { seed: 13, numRuns: 300 },
  );
});
