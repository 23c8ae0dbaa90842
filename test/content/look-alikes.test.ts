// Content that has the tag or the name of furniture, and furniture that has neither.
import { describe, expect, test } from "vitest";
import { busy, list, mainOf, paragraph, sentence } from "./pages.js";

const PROSE = list(["bridge", "mill", "pier"], (subject: string) => `<p>${paragraph(subject)}</p>`);
const TITLE = "<h1>Brass lamp</h1>";
const each = (write: (name: string) => string): string => list(["Tin", "Oak", "Glass", "Copper"], write);
const LANGUAGES = list(["English", "Deutsch", "日本語"], (name: string) => `<a href="/${name}">${name}</a> | `);
const NOTICE = "<p>We use cookies to measure visits, and to remember what you have chosen.</p>";
const FORM = "<form><label>Comment <textarea></textarea></label><button>Post</button></form>";

const LAYOUTS: [string, (body: string) => string][] = [
  ["plain", (body) => `<title>Brass lamp</title><header><a href="/">Quayside</a></header>${body}<footer>©</footer>`],
  ["marked", (body) => `<title>Brass lamp</title><nav><a href="/">Quayside</a></nav><main>${body}</main>`],
  ["busy", (body) => busy("Brass lamp", body)],
];
const card = (name: string, inner: string): string => `<div class="card">${inner}<p>${sentence(name)}</p></div>`;

const CONTENT: [name: string, body: string, wanted: string][] = [
  ["a card's footer", TITLE + each((name) => card(name, `<h2>${name}</h2><footer>£12.00</footer>`)), "£12.00"],
  ["a card's header", TITLE + each((name) => card(name, `<header><h2>${name} lamp</h2></header>`)), "Oak lamp"],
  ["small ads", TITLE + each((name) => `<div class="ad"><h2><a href="/1">${name} boat</a></h2>£90</div>`), "Oak boat"],
  ["boxes of cookies", TITLE + each((name) => `<div class="cookie-box"><h2>${name} box</h2>£9</div>`), "Oak box"],
  ["an order with a message", `${TITLE}<form><p>£19.00</p><textarea></textarea></form>${PROSE}`, "£19.00"],
  ["a reduced price", `${TITLE}<div class="promo-price">£19.00</div>${PROSE}`, "£19.00"],
  ["a price at the side", `${TITLE}${PROSE}<aside><p>£19.00</p><button>Buy</button></aside>`, "£19.00"],
  ["a price in the header", `<header>${TITLE}<p>£19.00</p></header>${PROSE}`, "£19.00"],
  ["a price in yen", `${TITLE}<div class="kakaku">1,980円</div><div class="setsumei">${PROSE}</div>`, "1,980円"],
  ["an event's date", `${TITLE}<div class="event-meta"><div class="date">12 June</div></div>${PROSE}`, "12 June"],
  [
    "plans",
    `${TITLE}<div class="pricing">${each((name) => `<div class="plan"><h3>${name}</h3><div>$19/mo</div></div>`)}</div>${PROSE}`,
    "$19/mo",
  ],
  ["a hero", `<section role="banner">${TITLE}<p>Berths from £30 a night, all year.</p></section>${PROSE}`, "£30"],
  ["text beside a `titlepage`", `<div><h1 class="titlepage">Brass lamp</h1></div>${PROSE}`, "The mill"],
  [
    "what comes before a lone chapter",
    `${TITLE}<div><div id="preamble">${PROSE}</div><div class="sect1"><h2>More</h2><p>Soon.</p></div></div>`,
    "The mill",
  ],
  ["a section's id", `${TITLE}${PROSE}<div id="filters"><h2>Filters</h2><p>Change them yearly.</p></div>`, "yearly"],
  ["a warning aside", `${TITLE}${PROSE}<aside class="warning"><p>Never open the valve.</p></aside>${PROSE}`, "valve"],
  ["an alert", `${TITLE}<div role="alert" class="red">No sailings today</div>${PROSE}`, "No sailings"],
  ["a figure between paragraphs", `${TITLE}${PROSE}<div class="info-box">Fee: 12</div>${PROSE}`, "Fee: 12"],
  ["footnotes", `<div>${TITLE}${PROSE}<footer class="footnotes"><p>See the minutes.</p></footer></div>`, "minutes"],
  [
    "a section of links",
    `${TITLE}<div>${PROSE}</div><div><h2>Open roles</h2><ul>${each((name) => `<li><a href="/1">${name} engineer</a>`)}</ul></div>`,
    "Oak engineer",
  ],
  ["languages that are taught", `${TITLE}${PROSE}<ul class="language-list"><li>French: Mondays</ul>`, "Mondays"],
  [
    "a folded answer with no name",
    `${TITLE}${PROSE}<div><h3>Can I sleep on board?</h3><div hidden><p>Yes, for three nights.</p></div></div>`,
    "three nights",
  ],
  [
    "an answer about cookies",
    `${TITLE}${PROSE}<div><h3><button>Accepted cards</button></h3><p>We take any card for the cookies and cakes that you pick up at the shop on the quay.</p></div>`,
    "any card",
  ],
  [
    "the word for a cell's icon",
    `${TITLE}${PROSE}<table><tr><th>Part<th>Included<tr><td>Wick<td><i></i><span class="sr-only">Yes</span></table>`,
    "Yes",
  ],
];

const FURNITURE: [name: string, part: string, unwanted: RegExp][] = [
  ["consent by a link", `<div>${NOTICE}<a href="#">Akzeptieren</a></div>`, /cookies/],
  ["consent by a field", `<div>${NOTICE}<input type="submit" value="Accept all"></div>`, /cookies/],
  ["consent in a few words", "<div><p>Сайт использует cookie.</p><button>Принять</button></div>", /cookie/],
  [
    "consent to partners",
    "<div><h2>Before you go on</h2><div><p>We and our 812 partners store data.</p><button>Agree</button></div></div>",
    /partners|go on/,
  ],
  ["consent named in one word", `<div id="cookiebar">${NOTICE}</div>`, /cookies/],
  ["consent with a label", `<section aria-label="Cookie banner">${NOTICE}</section>`, /cookies/],
  ["languages with no name", `<div>${LANGUAGES}</div>`, /Deutsch/],
  [
    "a form's invitation",
    `<div><h2>Leave a reply</h2><p>Your address stays private.</p>${FORM}</div>`,
    /reply|private/,
  ],
  ["a link for skipping", '<a href="#main">Skip to content</a>', /Skip/],
];

test.each([
  ["a form", "<form><h2>Contact</h2><p>Call 555 0100.</p><textarea></textarea></form>"],
  ["a dialog", '<div role="dialog"><h1>Contact</h1><p>Call 555 0100.</p></div>'],
  ["a box that makes room for the menu", '<div class="navbar-offset"><h2>Contact</h2><p>Call 555 0100.</p></div>'],
])("a short page is not lost for being within %s", (_, body) => {
  expect(mainOf(`<nav><a href="/">Home</a></nav>${body}`)).toEqual(["Contact", "Call 555 0100."]);
});

test("text that a menu stood between does not run together", () => {
  expect(mainOf("<div>High<nav>Home</nav><b>Low</b><div hidden>No</div>er</div>")).toEqual(["High", "Lower"]);
});

describe.each(LAYOUTS)("on a %s page", (_, layout) => {
  const textOf = (body: string, path?: string): string => mainOf(layout(body), path).join("\n");

  test.each(CONTENT)("content: %s", (_name, body, wanted) => expect(textOf(body)).toContain(wanted));

  test.each(FURNITURE)("not content: %s", (_name, part, unwanted) => {
    const text = textOf(`<article>${TITLE}${PROSE}${part}${PROSE}</article>`);
    expect(text).toContain("The pier");
    expect(text).not.toMatch(unwanted);
  });

  test.each(['<dl class="facts"><dt>Fee<dd>12</dl>', '<details class="more"><summary>Fee</summary>12</details>'])(
    "%s within an article is content",
    (part) => {
      const article = `<article class="post">${TITLE}<div class="entry-content">${PROSE}${part}${PROSE}</div></article>`;
      expect(textOf(article, "/2025/03/news")).toContain("Fee\n12");
    },
  );

  test("a thread keeps its shortest post", () => {
    const post = (text: string): string => `<div class="post"><b>Ann</b><div class="post-body">${text}</div></div>`;
    const posts = each((name) => post(`<p>${paragraph(name)}</p>`)) + post("Thanks, fixed.");
    expect(textOf(TITLE + posts, "/thread/12")).toContain("Thanks, fixed.");
  });

  test("a thread's replies are content, though they are named comments", () => {
    const replies = each((name) => `<div class="comment"><p>${paragraph(name)}</p></div>`);
    expect(textOf(`${TITLE}${PROSE}<div class="comments">${replies}</div>`, "/thread/12")).toContain("The Copper");
  });
});
