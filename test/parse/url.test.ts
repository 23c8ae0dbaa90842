import { expect, test } from "vitest";
import { domainOf, subdomainLevel } from "../../src/parse/domain.js";
import { normalizeUrl, redirectTarget, splitUrl } from "../../src/parse/url.js";

const A = "https://a.test";

test.each([
  ["HTTPS://me:secret@A.Test:443#top", `${A}/`],
  [`${A}/Doc/%7e?b=2&a=1&&`, `${A}/Doc/%7e?b=2&a=1&&`],
  [`${A}/?UTM_Source=x&gclid=1&fbclid`, `${A}/`],
  [`${A}/?a=1&utm_medium=x&b=%20`, `${A}/?a=1&b=%20`],
  [`${A}/?xutm_a=1&gclids=2&q=utm_source=3&ref=4`, `${A}/?xutm_a=1&gclids=2&q=utm_source=3&ref=4`],
  [`${A}/?PHPSESSID=x&sid=${"0f".repeat(16)}&sid=42`, `${A}/?sid=42`],
  [`${A}/cart;JSESSIONID=1A.node;v=2?x`, `${A}/cart;v=2?x`],
  [`${A}/a/..;jsessionid=1/b`, `${A}/b`],
  ["http://0x7f.1/", "http://127.0.0.1/"],
  ["http://[0:0::1]:81", "http://[::1]:81/"],
  ["http://Faß.test", "http://xn--fa-hia.test/"],
  ["ftp://a.test/", null],
  ["http://a b/", null],
  ["/relative", null],
])("%s is normalised to %s", (input, url) => {
  expect(normalizeUrl(input)).toBe(url);
});

test.each([
  [`${A}/a:b?c=//d`, A, "a.test", "/a:b?c=//d"],
  [`${A}:8443/`, `${A}:8443`, "a.test", "/"],
  ["http://[::1]:81/?", "http://[::1]:81", "[::1]", "/?"],
  ["http://[::1]/", "http://[::1]", "[::1]", "/"],
])("%s splits", (url, origin, host, target) => {
  expect(splitUrl(url)).toEqual({ origin, host, target });
});

test.each([
  ["tea/#top", `${A}/shop/tea/`],
  ["?page=2", `${A}/shop/tea?page=2`],
  ["//b.test", "https://b.test/"],
  ["/caf\xc3\xa9 noir", `${A}/caf%C3%A9%20noir`],
  ["/caf\xe9?\xe9", `${A}/caf%E9?%E9`],
  ["http://b\xc3\xbccher.test/", "http://xn--bcher-kva.test/"],
  [" ", null],
  ["app://open", null],
  ["http://", null],
])("Location %j leads to %s", (location, url) => {
  expect(redirectTarget(location, `${A}/shop/tea`)).toBe(url);
});

test.each([
  ["example.com", "example.com", 0],
  ["www.example.com.", "example.com", 0],
  ["www.shop.example.co.uk", "example.co.uk", 1],
  ["a.b.example.com", "example.com", 2],
  ["me.github.io", "me.github.io", 0],
  ["www.com", "www.com", 0],
  ["co.uk", "co.uk", 0],
  ["localhost", "localhost", 0],
  ["127.0.0.1", "127.0.0.1", 0],
  ["[::1]", "[::1]", 0],
])("%s is in the domain %s at level %i", (host, domain, level) => {
  expect([domainOf(host), subdomainLevel(host)]).toEqual([domain, level]);
});

test("a name that is too long for DNS is no host", () => {
  const labels = "abcdefghi.".repeat(25);
  expect([normalizeUrl(`http://${labels}com/`), normalizeUrl(`http://${labels}museum/`)]).toEqual([
    `http://${labels}com/`,
    null,
  ]);
});
