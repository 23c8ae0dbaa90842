import fc from "fast-check";
import { expect, test } from "vitest";
import { textSplices } from "../../src/parse/html/splice-places.js";
import { spliced, splicesBetween } from "../../src/parse/patch.js";

test("the splices between two responses give the second back, byte for byte", () => {
  const piece = fc
    .uint8Array({ maxLength: 700 })
    .map((bytes) => bytes.filter((byte) => !Buffer.from("<>\"'").includes(byte)));
  const part = fc.tuple(
    fc.constantFrom("<", ">", '"', "'"),
    piece,
    fc.option(
      piece.map((bytes) => bytes.slice(0, 30)),
      { freq: 2 },
    ),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 30 }), (parts) => {
      const base = Buffer.concat(parts.flatMap(([mark, old]) => [Buffer.from(mark), old]));
      const next = Buffer.concat(parts.flatMap(([mark, old, fresh]) => [Buffer.from(mark), fresh ?? old]));
      const splices = JSON.parse(JSON.stringify(splicesBetween(base, next)));
      expect(spliced(base, splices).equals(next)).toBe(true);
    }),
    { seed: 14 },
  );
});

test("other markup, or too much other text, needs a copy", () => {
  expect(splicesBetween(Buffer.from("<p>a"), Buffer.from("<p>a<p>b"))).toBeNull();
  expect(splicesBetween(Buffer.from("<p>a"), Buffer.from(`<p>${"b".repeat(2000)}`))).toBeNull();
});

/** `@` is where the two differ. Gives the text that does, or null if something else that is read does. */
function differing(html: string, [old, fresh] = ["a1", "b2"], checksAddresses = false): string[] | null {
  const [base, next] = [Buffer.from(html.replaceAll("@", old)), Buffer.from(html.replaceAll("@", fresh))];
  const splices = splicesBetween(base, next);
  expect(splices?.length).toBeGreaterThan(0);
  return textSplices(base, splices ?? [], checksAddresses)?.map(({ after }) => after) ?? null;
}

test.for<[string, string[] | null]>([
  ["<p>x<!-- @ --><p>y", []],
  ['<script nonce="@">go("@")</script>\n<p>y', []],
  ['<script type="application/json">{"at":"@"}</script>', []],
  ["<style>.@{}</style>", []],
  ['<meta name="csrf-token" content="@"><input type=hidden value="@"><div data-request="@">', []],
  ['<link rel="stylesheet" href="/@.css"><script src="/@.js"></script>', []],
  ["<p>é @<p>y", ["é b2"]],
  ['<a title="<!--">@ --></a>', ["b2 --"]],
  ['<a title="<script>">@</a></script>', ["b2"]],
  ["<svg><style/></svg><p>@</p></style>", null],
  ["<title>@</title>", null],
  ["<textarea><!-- @ --></textarea>", null],
  ['<script type="application/ld+json">{"price":"@"}</script>', null],
  ['<script type="math/tex">@</script>', null],
  ['<meta name="description" content="@">', null],
  ['<link rel="canonical" href="/@">', null],
  ['<a href="/@">x</a>', null],
  ['<img data-src="/@.png">', null],
  ['<p class="@">x', null],
  ['<input type=submit value="@">', null],
  ["<p @>x", null],
  ["<@>x", null],
])("in %s the text that differs is %j", ([html, texts]) => {
  expect(differing(html)).toEqual(texts);
});

test.for<[string, boolean]>([
  ['<a href="/out?page=2&amp;_wpnonce=@">x</a><form action="/go?token=@"></form>', true],
  ['<a href="/cdn-cgi/l/email-protection#@">x</a><p id="box-@" aria-controls="@">', true],
  ['<a href="/get?id=@">x</a>', false],
  ['<a href="/files/@.zip">x</a>', false],
  ['<link rel="canonical" href="/?token=@">', false],
])("a token in %s is idle: %s, unless addresses are checked", ([html, isIdle]) => {
  const tokens: [string, string] = ["3fa9c2d17be0", "80c1e6f3a92d"];
  expect([differing(html, tokens), differing(html, tokens, true)]).toEqual([isIdle ? [] : null, null]);
});

test("a link to another anchor, or another id, is read", () => {
  expect(differing('<a href="/a#@">x</a>', ["install", "upgrade"])).toBeNull();
  expect(differing('<h2 id="@">x</h2>', ["installing", "upgrading"])).toBeNull();
});

test("a splice that would end a comment or a script, or fill an empty element, is not passed over", () => {
  expect(differing("<!-- @>x<!-- y -->", ["a", "a --"])).toBeNull();
  expect(differing("<script>a<@>x</script>", ["b", "/script"])).toBeNull();
  expect(differing("<p>@</p>", ["", "Closed"])).toEqual(["Closed"]);
  expect(differing('<script src="/@.js"></script>', ["a", "b"], true)).toBeNull();
});
