// The web that the PostgreSQL dumps were crawled from. A dump is resumed against it, so what it says must not change.
export const DAY = 86_400_000;
export const FIRST_DAY = Date.UTC(2026, 0, 1);

/** Starts at noon, so many days after the first, and runs at the speed of the real one. */
export function clockOn(day) {
  const start = performance.now();
  return {
    now: () => FIRST_DAY + (day + 0.5) * DAY + performance.now() - start,
    monotonic: () => performance.now() - start,
    after(ms, wake) {
      const timer = setTimeout(() => wake(), Math.min(ms, 2 ** 31 - 1));
      return () => clearTimeout(timer);
    },
  };
}

const reply = (status, headers = {}, body = "") => ({
  kind: "response",
  status,
  headers: { "content-type": "text/html; charset=utf-8", ...headers },
  body: Buffer.from(body),
});
const fail = (code, message) => ({ kind: "failure", code, message });
const page = (title, text, hrefs = [], headers = {}) =>
  reply(
    200,
    headers,
    `<title>${title}</title><p>${text}</p>${hrefs.map((href) => `<a href="${href}">more</a>`).join("")}`,
  );

const HOME = `/news /same /gone /moved /error /slow /huge /loop /secret /tag/x /list?page=1
  http://out.test/ok http://out.test/lost http://out.test/secret http://dead.test/x`.split(/\s+/);
const ROBOTS = reply(200, { "content-type": "text/plain" }, "User-agent: *\nDisallow: /secret");

function answer(url, day, headers) {
  const { host, pathname, searchParams } = new URL(url);
  if (host === "dead.test") return fail("dns", "no such host (ENOTFOUND)");
  if (host === "unwell.test") return reply(500);
  if (pathname === "/robots.txt") return ROBOTS;
  if (host === "old.test") return reply(301, { location: `http://new.test${pathname}` });
  if (host !== "a.test") return ["/", "/ok", "/about"].includes(pathname) ? page(host, url, ["/about"]) : reply(404);
  switch (pathname) {
    case "/":
      return page("Grüße 🙂", `It's home? <img src="/absent.png">`, HOME, {
        "set-cookie": "visitor=7; Max-Age=9999999",
      });
    case "/sitemap.xml":
      return reply(
        200,
        { "content-type": "application/xml" },
        "<urlset><url><loc>http://a.test/listed</loc></url></urlset>",
      );
    case "/news":
      return page("News", day === 0 ? "The walrus sleeps." : "The walrus wakes up.");
    case "/same":
      return headers["if-none-match"] === '"1"' ? reply(304) : page("Same", "As ever.", [], { etag: '"1"' });
    case "/gone":
      return day === 0 ? page("Gone", "Not for long.") : reply(410);
    case "/moved":
      return day === 0 ? page("Moved", "Packing.") : reply(301, { location: "/news" });
    case "/list":
      return page("List", "Nothing here.", [`/list?page=${Math.min(3, Number(searchParams.get("page")) + 1)}`]);
    case "/listed":
    case "/later":
      return page(pathname, `No page links to ${pathname}.`);
    case "/error":
      return reply(500);
    case "/slow":
      return fail("timeout", "no answer in time");
    case "/huge":
      return fail("too-large", "over the limit");
    case "/loop":
      return reply(302, { location: "/loop" });
    default:
      return reply(404);
  }
}

/** A fetcher for that web as it is on a day. It changed once, after day 0. */
export function webOn(day) {
  const requests = [];
  return {
    requests,
    async fetch({ url, headers, onSent }) {
      requests.push({ url, headers });
      onSent?.();
      return answer(url, day, headers);
    },
  };
}

/** All that a crawl tells its user, by the same calls in every release. */
export async function readOut(crawler) {
  const all = async (rows) => {
    const list = [];
    for await (const row of rows) list.push(row);
    return list;
  };
  const reports = {};
  for (const name of ["broken", "redirects", "errors", "skipped"]) reports[name] = await all(crawler.report(name));
  return {
    pages: await all(crawler.pages({ history: true, columns: ["html"] })),
    changes: await all(crawler.changes({ cursor: "mail", peek: true, diff: true })),
    seeds: await all(crawler.seeds.list()),
    ...reports,
  };
}
