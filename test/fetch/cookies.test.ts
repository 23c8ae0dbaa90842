import { describe, expect, test } from "vitest";
import { CookieJar } from "../../src/fetch/cookies.js";
import { LIMITS } from "../../src/model/limits.js";
import type { FileCookie } from "../../src/parse/http/cookie-file.js";

const START = Date.UTC(2001, 0, 1);
const HOME = "https://www.example.com/";
const jarOf = (stored: string | null = null, file: FileCookie[] = [], now = START) =>
  new CookieJar(stored, file, () => now);

function fileCookie(fields: Partial<FileCookie> = {}): FileCookie {
  const scope = { domain: "example.com", subdomains: true, path: "/", secure: false };
  return { ...scope, expiresAt: null, name: "login", value: "sesame", ...fields };
}

test.each([
  [HOME, "a=1", HOME, "a=1"],
  [HOME, "a=1", "https://sub.www.example.com/", undefined],
  [HOME, "a=1; Domain=.Example.com", "http://shop.example.com:81/", "a=1"],
  [HOME, "a=1; Domain=shop.example.com", "https://shop.example.com/", undefined],
  [HOME, "a=1; Domain=com", HOME, undefined],
  ["https://me.github.io/", "a=1; Domain=github.io", "https://me.github.io/", undefined],
  [`${HOME}dir/page`, "a=1", `${HOME}dir`, "a=1"],
  [`${HOME}dir/page`, "a=1", `${HOME}directory`, undefined],
  [`${HOME}dir/page`, "a=1; Path=/", HOME, "a=1"],
  [HOME, "a=1; Secure", "http://www.example.com/", undefined],
  ["http://www.example.com/", "a=1; Secure", HOME, undefined],
  [HOME, "__Host-a=1; Secure; Path=/", HOME, "__Host-a=1"],
  [HOME, "__Host-a=1; Secure; Path=/; Domain=example.com", HOME, undefined],
  [HOME, "__Secure-a=1", HOME, undefined],
  [HOME, "a=1; HttpOnly; SameSite=Strict; Expires=never; Max-Age=soon", HOME, "a=1"],
  [HOME, "a=1; Expires=Thu, 01-Jan-1970 00:00:00 GMT", HOME, undefined],
  [HOME, "a=1; Max-Age=9; Expires=Thu, 01 Jan 1970 00:00:00 GMT", HOME, "a=1"],
  [HOME, ' a = "x=y, z" ', HOME, 'a="x=y, z"'],
  [HOME, "bare", HOME, "bare"],
  [HOME, "a=voil\xc3\xa0", HOME, "a=voil\xc3\xa0"],
  [HOME, "a=1\r\nX: y", HOME, undefined],
  [HOME, "a=\u20ac", HOME, undefined],
  [HOME, "", HOME, undefined],
  ["http://127.0.0.1:81/", "a=1; Domain=127.0.0.1", "http://127.0.0.1:82/", "a=1"],
  ["http://127.0.0.1/", "a=1; Domain=0.0.1", "http://127.0.0.1/", undefined],
  ["http://[::1]/", "a=1", "http://[::1]/", "a=1"],
  ["http://localhost/", "a=1; Domain=localhost; Secure", "http://localhost/", "a=1"],
  ["http://intranet/", "a=1; Domain=intranet", "http://intranet/", "a=1"],
  [`${HOME}caf%C3%A9/%zz`, "a=1", `${HOME}caf%C3%A9/100%`, "a=1"],
  [`${HOME}caf%C3%A9/a`, "a=1; Path=/caf%C3%A9", `${HOME}caf%C3%A9/b`, "a=1"],
  ["http://a_b.example.com./", "a=1", "http://a_b.example.com./", "a=1"],
  ["http://a.site.test/", "a=1; Domain=site.test", "http://b.site.test/", "a=1"],
])("from %s, %j gives %s the header %j", (from, setCookie, to, expected) => {
  const jar = jarOf();
  jar.accept(from, [setCookie]);
  expect(jar.header(to)).toBe(expected);
});

test("scripts get no cookie that is HttpOnly, another host's, or stored before that was noted", () => {
  const jar = jarOf(JSON.stringify([fileCookie({ name: "early" })]));
  jar.accept(HOME, ["open=1; Path=/deep", "shut=1; HttpOnly"]);
  jar.accept("https://shop.example.com/", ["other=1"]);
  jar.acceptFromScript(HOME, "shut=; Max-Age=0");
  const later = jarOf(jar.takeChanges());
  expect(later.forScripts(HOME).map(({ name }) => name)).toEqual(["open"]);
  expect(later.header(HOME)).toBe("early=sesame; shut=1");
});

test("longer paths go first, then older cookies", () => {
  const jar = jarOf();
  jar.accept(HOME, ["a=1", "b=1", "c=1; Path=/x", "a=2"]);
  expect(jar.header(`${HOME}x`)).toBe("c=1; a=2; b=1");
});

test("a page over http cannot replace a Secure cookie, and one over https can", () => {
  const jar = jarOf();
  jar.accept(HOME, ["a=login; Secure"]);
  jar.accept("http://www.example.com/", ["a=guest"]);
  expect(jar.header(HOME)).toBe("a=login");
  jar.accept(HOME, ["a=; Max-Age=-1"]);
  expect(jar.header(HOME)).toBeUndefined();
});

test("a jar that version 0.1.0 stored is read", () => {
  const jar = jarOf(`[
    {"domain":"example.com","subdomains":true,"path":"/","secure":true,"expiresAt":${START + 1},"name":"a","value":"1"},
    {"domain":"[::1]","subdomains":false,"path":"/x","secure":false,"expiresAt":null,"name":"","value":"bare"}
  ]`);
  const urls = [HOME, "http://www.example.com/", "http://[::1]/x/y", "http://[::1]/"];
  expect(urls.map((url) => jar.header(url))).toEqual(["a=1", undefined, "bare", undefined]);
  expect(jarOf(jar.takeChanges()).header("http://[::1]/x")).toBe("bare");
});

test.each(["Max-Age=99999999999", `Max-Age=${"9".repeat(400)}`, "Expires=Fri, 01 Jan 2100 00:00:00 GMT"])(
  "a cookie lives no longer than the limit (%#)",
  (lifetime) => {
    const jar = jarOf();
    jar.accept(HOME, [`a=1; ${lifetime}`]);
    const stored = jar.takeChanges();
    const end = START + LIMITS.cookieLifetimeDays * 86_400_000;
    expect([end - 1, end].map((now) => jarOf(stored, [], now).header(HOME))).toEqual(["a=1", undefined]);
  },
);

test("cookies outlast a run, and expire by the given clock", () => {
  const jar = jarOf();
  expect(jar.takeChanges()).toBeNull();
  jar.accept(HOME, ["session=1", "minute=1; Max-Age=60", "day=1; Expires=Tue, 02 Jan 2001 00:00:00 GMT"]);
  const stored = jar.takeChanges();
  jar.accept(HOME, ["session=1"]);
  expect(jar.takeChanges()).toBeNull();
  expect(jarOf(stored).takeChanges()).toBeNull();
  const later = [59_000, 60_000, 86_400_000].map((ms) => jarOf(stored, [], START + ms).header(HOME));
  expect(later).toEqual(["session=1; minute=1; day=1", "session=1; day=1", "session=1"]);
});

test.each(["", "{", "{}", "[null, 1, {}]"])("the damaged stored text %j is an empty jar", (stored) => {
  expect(jarOf(stored).header(HOME)).toBeUndefined();
});

test("a jar is bounded, and drops what was set longest ago but never the user's", () => {
  const jar = jarOf(null, [fileCookie()]);
  jar.accept(HOME, [`big=${"x".repeat(4094)}`]);
  expect(jar.header(HOME)).toBe("login=sesame");
  for (let i = 0; i < 500; i++) jar.accept(HOME, [`c${i}=1`, "fresh=1"]);
  const sent = jar.header(HOME)?.split("; ");
  expect(sent).toHaveLength(LIMITS.cookiesPerDomain + 1);
  expect(sent).toEqual(expect.arrayContaining(["login=sesame", "fresh=1", "c499=1"]));
  expect(sent).not.toContain("c0=1");
});

describe("cookies from the user's file", () => {
  test("are sent where they apply", () => {
    const jar = jarOf(null, [
      fileCookie(),
      fileCookie({ name: "exact", subdomains: false }),
      fileCookie({ name: "safe", secure: true }),
      fileCookie({ name: "old", expiresAt: START }),
      fileCookie({ name: "broken", value: "a\nb" }),
      fileCookie({ name: "text", value: "€" }),
    ]);
    expect(jar.header("http://www.example.com/")).toBe("login=sesame; text=\xe2\x82\xac");
    expect(jar.header("http://notexample.com/")).toBeUndefined();
  });

  test("are never stored, nor is what a site puts in their place", () => {
    const jar = jarOf(null, [fileCookie()]);
    jar.accept(HOME, ["login=; Domain=example.com; Max-Age=0"]);
    jar.accept(HOME, ["login=renewed; Domain=example.com"]);
    expect(jar.takeChanges()).toBeNull();
    jar.accept(HOME, ["theme=dark"]);
    expect(jar.header(HOME)).toBe("login=renewed; theme=dark");
    expect(jarOf(jar.takeChanges()).header(HOME)).toBe("theme=dark");
  });

  test("are not stored when a site sets them again under another scope", () => {
    const jar = jarOf(null, [fileCookie()]);
    jar.accept(HOME, ["login=sesame; Path=/", "theme=dark"]);
    expect(jar.takeChanges()).not.toContain("sesame");
  });

  test("leave a site no way around the limit", () => {
    const jar = jarOf(null, [fileCookie({ path: "/account" })]);
    for (let n = 0; n <= LIMITS.cookiesPerDomain; n++) jar.accept(HOME, [`login=${n}; Path=/${n}`]);
    expect(["0", "1", "account"].map((path) => jar.header(HOME + path))).toEqual([
      undefined,
      "login=1",
      "login=sesame",
    ]);
  });

  test.each(["login=guest; Domain=example.com", "login=guest"])("win over a stored %s", (setCookie) => {
    const first = jarOf();
    first.accept(HOME, [setCookie]);
    expect(jarOf(first.takeChanges(), [fileCookie()]).header(HOME)).toBe("login=sesame");
  });
});
