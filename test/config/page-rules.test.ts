import { expect, onTestFinished, test, vi } from "vitest";
import { CONTENT_VERSION } from "../../src/parse/content/content.js";
import { shortHash } from "../../src/parse/hash.js";
import { Extractions } from "../../src/policy/extraction-rules.js";
import { Project, refusal } from "./support.js";

const rulesOf = (project: Project, options: object = {}) => new Extractions(project.crawl(options).settings);

test("the most specific selector holds, and what is ignored adds up", () => {
  const project = new Project(`
    ignore-selector = [".ad", ".promo"]
    [hosts."*.a.org"]
    change-selector = ".wild"
    ignore-text = ["Tip:*", "/shop/ * left"]
    [hosts."a.org"]
    change-selector = [".exact", "/shop/ .own"]
    ignore-selector = ".tip"
    require-selector = "#app"
    content-selector = "article"
    delay = "2s"`);
  const rules = rulesOf(project, {
    changeSelector: ["main", "/shop/ .shop", "https://a.org/shop/lamp .lamp"],
    ignoreSelector: ["/shop/ .basket", "/shop/ .seen"],
  });
  const urls = ["b.org/", "b.org/shop/", "x.a.org/", "www.a.org:8/", "a.org/shop/", "a.org/shop/lamp"];
  expect(urls.map((url) => rules.for(`https://${url}`).changeSelector)).toEqual([
    "main",
    ".shop",
    ".wild",
    ".exact",
    ".own",
    ".lamp",
  ]);
  expect(rules.for("https://a.org/shop/")).toMatchObject({
    ignoreSelector: ".ad, .promo, .tip, .basket, .seen",
    ignoreText: ["Tip:*", "* left"],
    requireSelector: "#app",
    contentSelector: "article",
  });
  expect(rules.for("https://b.org/")).toMatchObject({
    ignoreSelector: ".ad, .promo",
    ignoreText: [],
    requireSelector: null,
    contentSelector: null,
  });
  expect(project.read().settings.hosts.at(-1)).toEqual({ rule: "a.org", value: { delayMs: 2000 } });
  expect(project.rows('hosts."a.org".ignore-selector')).toEqual([[".tip", "file"]]);
});

test.each(["main p", "* p", "div.w-1\\/2 p", "p.x:contains(24/7 help)", 'a.b[href="/x y"] i', "/* hours */ .hours"])(
  "a database that remembers the selector %s keeps it, and the name of its rules",
  (css) => {
    const project = new Project();
    project.remembered = JSON.stringify({ flags: { changeSelector: [css], ignoreSelector: [css] } });
    const suffix = shortHash(JSON.stringify([css, css, []]));
    expect(rulesOf(project, { ignoreText: "Tip", requireSelector: null }).for("https://a.org/")).toMatchObject({
      name: `${CONTENT_VERSION}-${suffix}`,
      formerName: `1-${suffix}`,
    });
    expect(project.rows("change-selector")).toEqual([[css, "remembered"]]);
  },
);

test("a rule for other pages leaves a page's rules as they were", () => {
  const rules = rulesOf(new Project(), { changeSelector: "/shop/ .price", ignoreSelector: "b.org/ .ad" });
  expect(rules.for("https://a.org/")).toEqual(rulesOf(new Project()).for("https://a.org/"));
});

test("of selectors without a pattern, the last flag holds", () => {
  const project = new Project();
  expect(rulesOf(project, { ignoreSelector: [".a", ".b"] }).for("https://a.org/").ignoreSelector).toBe(".b");
  expect(rulesOf(project, { ignoreSelector: ".c" }).for("https://a.org/").ignoreSelector).toBe(".c");
});

test.each([
  ["* people are viewing", null],
  ["*/day", null],
  ["*/day for members", null],
  ["4.5/5 stars", null],
  ["Node.js/Deno tip:*", null],
  ["// a comment", null],
  ["*https://t.co/* was shared", null],
  ["/shop/ * left", "/shop/"],
  ["*/shop/ * left", "*/shop/"],
  ["a.org/shop Tip", "a.org/shop"],
  ["*.a.org/ Tip", "*.a.org/"],
  ["http://[::1]:8080/it's?a[]=1$ Tip", "http://[::1]:8080/it's?a[]=1$"],
])("--ignore-text %j has the pattern %j", (typed, pattern) => {
  const text = typed.slice(pattern ? pattern.length + 1 : 0);
  expect(new Project().crawl({ ignoreText: typed }).settings.ignoreTexts).toEqual([{ pattern, text }]);
});

test.each([
  [{ ignoreText: " " }, "--ignore-text needs a value"],
  [{ ignoreText: "/shop/ \u200b" }, "needs some text"],
  [{ ignoreText: "https://a.org/" }, "is a URL with no text after it"],
  [{ ignoreText: "/a/.* Tip" }, "looks like a regular expression"],
  [{ changeSelector: "/shop/ .a >" }, "ends in a combinator"],
  [{ requireSelector: "/shop/" }, "--require-selector"],
])("%j is refused", (options, message) => {
  expect(refusal(() => new Project().crawl(options))).toContain(message);
});

test("a rule is unset in full or by its pattern", () => {
  const project = new Project();
  project.crawl({ ignoreSelector: [".ad", "/a/ .x", "/a/ .y", "/b/ .x", "/b/ .y"], ignoreText: ["*/day", "/a/ Tip"] });
  project.unset("ignore-selector", "/a/");
  project.unset("ignore-selector", "/b/ .x");
  project.unset("ignore-text", "*/day");
  expect(refusal(() => project.unset("ignore-selector", "/c/"))).toContain('has no entry "/c/"');
  expect(project.rows("ignore-selector").map(([value]) => value)).toEqual([".ad", "/b/ .y"]);
  expect(project.rows("ignore-text")).toEqual([["/a/ Tip", "remembered"]]);
});

test("no part of a webhook's URL is stored or shown, and a later run may go without it", () => {
  const project = new Project('webhook = "https://secret.example/file"');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(project.crawl().settings.webhook).toBe("https://secret.example/file");
  expect(project.rows("webhook")).toEqual([["***", "file"]]);
  vi.stubEnv("CRAWLITE_WEBHOOK", "https://secret.example/variable");
  expect(project.crawl().settings.webhook).toBe("https://secret.example/variable");
  expect(project.rows("webhook")).toEqual([["*** (from CRAWLITE_WEBHOOK)", "default"]]);
  expect(project.crawl({ webhook: "https://secret.example/flag" }).settings.webhook).toBe(
    "https://secret.example/flag",
  );
  expect(project.remembered).not.toContain("secret");

  vi.stubEnv("CRAWLITE_WEBHOOK", "secret.example/variable");
  expect(refusal(() => project.crawl())).toMatch(/^CRAWLITE_WEBHOOK is not a whole http or https URL(?!.*secret)/);
  expect(refusal(() => project.crawl({ webhook: "ftp://secret" }))).not.toContain("secret");
  expect(project.read().warnings).toEqual([]);

  vi.stubEnv("CRAWLITE_WEBHOOK", "");
  project.write("");
  expect(project.crawl().settings.webhook).toBeNull();
});
