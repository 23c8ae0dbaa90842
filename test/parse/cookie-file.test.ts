import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCookieFile } from "../../src/parse/http/cookie-file.js";
import { fuzzing, textOf } from "./fuzz-settings.js";

const cookie = {
  domain: "a.example",
  subdomains: true,
  path: "/",
  secure: false,
  expiresAt: null,
  name: "id",
  value: "s3cret",
};

test.each([
  [".a.example\tTRUE\t/\tFALSE\t0\tid\ts3cret", {}],
  ["#HttpOnly_.A.Example\ttrue\t/\tfalse\t\tid\ts3cret\t", { httpOnly: true }],
  ["  .a.example  TRUE  /  FALSE  -1  id  two words ", { value: "two words" }],
  [".a.example\tTRUE\t/\tFALSE\t0\tid\t", { value: "" }],
  [".a.example\tTRUE\t/\tFALSE\t0\tid", { value: "" }],
  [".a.example\tTRUE\t/\tFALSE\t0\t\ts3cret", { name: "" }],
  ['.a.example\tTRUE\t/\tFALSE\t0\tid\t"a=#b"', { value: '"a=#b"' }],
  [
    "bücher.example\tFALSE\t/x\tTRUE\t1900000000.5\tid\ts3cret",
    { domain: "xn--bcher-kva.example", subdomains: false, path: "/x", secure: true, expiresAt: 1_900_000_000_500 },
  ],
  ["127.0.0.1:8080\tTRUE\t/\tFALSE\t0\tid\ts3cret", { domain: "127.0.0.1" }],
  ["::1\tTRUE\t/\tFALSE\t0\tid\ts3cret", { domain: "[::1]" }],
])("reads %j", (line, differences) => {
  const file = parseCookieFile(`# Netscape HTTP Cookie File\r\n\r\n${line}\r\n`);
  expect(file).toEqual({ cookies: [{ ...cookie, ...differences }], problems: [] });
});

test.each([
  ["Cookie: id=s3cret", /seven fields/],
  ["https://a.example/\tTRUE\t/\tFALSE\t0\tid\ts3cret", /domain/],
  ["a.example\ts3cret\t/\tFALSE\t0\tid\tx", /subdomains/],
  ["a.example\tTRUE\ts3cret\tFALSE\t0\tid\tx", /path/],
  ["a.example\tTRUE\t/\ts3cret\t0\tid\tx", /secure/],
  ["a.example TRUE / FALSE id s3cret", /expiry/],
  ["a.example\tTRUE\t/\tFALSE\t0\tid=s3cret", /name/],
  ["a.example\tTRUE\t/\tFALSE\t0\tid\ts3cret; admin=1", /semicolon/],
])("%j is reported without its value", (line, cause) => {
  const { cookies, problems } = parseCookieFile(`.a.example\tTRUE\t/\tFALSE\t0\tid\ts3cret\r${line}`);
  expect([cookies, problems]).toEqual([[cookie], [{ line: 2, problem: expect.stringMatching(cause) }]]);
  expect(problems[0].problem).not.toContain("s3cret");
});

test.each([
  ['[\n {"name": "id",\n "value": "s3cret"}]', /JSON.*Netscape/],
  ["SQLite format 3\0\n\n\x01", /binary/],
])("%j gets one problem", (text, cause) => {
  expect(parseCookieFile(text)).toEqual({
    cookies: [],
    problems: [{ line: 1, problem: expect.stringMatching(cause) }],
  });
});

test("no text gives a cookie that would break a header, or a problem that quotes it", () => {
  const text = textOf(["\n.a.example\tTRUE\t/\tFALSE\t0\t", "\t", " ", "\r", "TRUE", "s3cret", ";", "=", "#", "0"]);
  fc.assert(
    fc.property(text, (file) => {
      const { cookies, problems } = parseCookieFile(file);
      expect(cookies.map(({ name, value }) => name + value).join("")).not.toMatch(/[;\p{Cc}]/u);
      expect(JSON.stringify(problems)).not.toContain("s3cret");
    }),
    fuzzing,
  );
});

test("a file whose every cell a spreadsheet has quoted gives the same cookies", () => {
  const plain = "# Netscape HTTP Cookie File\n#HttpOnly_.a.example\tTRUE\t/\tFALSE\t0\tlogin\tsesame\n";
  expect(parseCookieFile(plain.replace(/[^\t\n]+/g, '"$&"'))).toEqual({
    cookies: [expect.objectContaining({ domain: "a.example", name: "login", value: "sesame" })],
    problems: [],
  });
});
