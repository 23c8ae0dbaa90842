import { splitUrl } from "../../parse/url.js";

/** All but what RFC 3986 allows in a path, a query and a fragment (sections 3.3 to 3.5), and a `%` that starts no escape. */
const FORBIDDEN = /[^\w.~!$&'()*+,;=:@/?%-]|%(?![\da-f]{2})/giu;

function escaped(text: string): string {
  return text.replace(FORBIDDEN, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

/** A normalised URL as RFC 3986 wants it. Browsers leave characters such as `|[]^{}` as they are, and so does a crawl. */
export function strictUri(url: string): string {
  const { origin, host, target } = splitUrl(url);
  const mark = target.indexOf("#");
  const parts = mark < 0 ? [target] : [target.slice(0, mark), target.slice(mark + 1)];
  // The brackets of an IPv6 address belong there.
  return (host.startsWith("[") ? origin : escaped(origin)) + parts.map(escaped).join("#");
}
