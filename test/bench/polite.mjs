// Many slow hosts: how near a crawl comes to the rate that politeness allows, and whether it ever passes it.
import { once } from "node:events";
import { createServer } from "node:http";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { builds, crawlite, emptyFolder, median, printTable } from "./measure.mjs";
import { seededRandom, writer } from "./site.mjs";

/** Serves `pages` linked pages on each of `hosts` loopback addresses. `arrivals` has the times of each host's requests. */
export async function slowHosts({ hosts, pages, latencyMs }) {
  const text = writer(seededRandom(2));
  const links = Array.from({ length: pages - 1 }, (_, n) => `<a href="/${n + 1}">more</a>`).join("");
  const bodies = Array.from({ length: pages }, () => `<title>${text(4)}</title><p>${text(300)}</p>${links}`);
  const arrivals = Array.from({ length: hosts }, () => []);
  const servers = arrivals.map((log, n) =>
    createServer((request, response) => {
      log.push({ at: performance.now(), path: request.url });
      const body = bodies[Number(request.url.slice(1))];
      setTimeout(() => response.writeHead(body ? 200 : 404, { "content-type": "text/html" }).end(body), latencyMs);
    }).listen(0, `127.0.${10 + Math.floor(n / 250)}.${1 + (n % 250)}`),
  );
  await Promise.all(servers.map((server) => once(server, "listening")));
  return {
    seeds: servers.map((server) => `http://${server.address().address}:${server.address().port}/`).join("\n"),
    /** What has arrived since the last call. */
    take() {
      const logs = arrivals.map((log) => log.splice(0));
      const gaps = logs.flatMap((log) => log.slice(1).map(({ at }, n) => at - log[n].at));
      const served = logs.reduce(
        (sum, log) => sum + new Set(log.map(({ path }) => path).filter((path) => /^\/\d*$/.test(path))).size,
        0,
      );
      return {
        served,
        mostRequests: Math.max(...logs.map((log) => log.length)),
        shortestGapMs: gaps.reduce((a, b) => Math.min(a, b)),
        firstAt: Math.min(...logs.map((log) => log[0]?.at ?? Infinity)),
        lastHostBeganAt: Math.max(...logs.map((log) => log[0]?.at ?? 0)),
        lastAt: Math.max(...logs.map((log) => log.at(-1)?.at ?? 0)),
      };
    },
    close: () => servers.forEach((server) => server.close().closeAllConnections()),
  };
}

export async function polite(options) {
  const [hosts, pages, latencyMs, delayMs] = [200, 40, 80, 500];
  const sites = await slowHosts({ hosts, pages, latencyMs });
  const contenders = builds(options).map((build) => ({ ...build, results: [] }));
  try {
    for (const { root, results } of Array.from({ length: options.runs }, () => contenders).flat()) {
      const cwd = emptyFolder(join(options.scratch, "work"));
      writeFileSync(join(cwd, "seed.txt"), sites.seeds);
      const startedAt = performance.now();
      const result = await crawlite(["crawl", "--delay", `${delayMs}ms`, "--concurrency", "128"], { cwd, root });
      const { served, mostRequests, shortestGapMs, firstAt, lastHostBeganAt, lastAt } = sites.take();
      if (served !== hosts * pages) throw new Error(`crawlite got ${served} of ${hosts * pages} pages`);
      // robots.txt and the guess at a sitemap are requests too.
      const gapsMs = (mostRequests - 1) * delayMs;
      results.push({
        ...result,
        shortestGapMs,
        idealSeconds: (gapsMs + latencyMs) / 1000,
        startMs: firstAt - startedAt,
        openingMs: lastHostBeganAt - firstAt,
        lateMs: lastAt - lastHostBeganAt - gapsMs,
        endMs: startedAt + 1000 * result.seconds - lastAt - latencyMs,
      });
    }
  } finally {
    sites.close();
  }
  for (const { suffix, results } of contenders) {
    const middle = (key) => median(results.map((result) => result[key]));
    printTable(`${hosts} hosts of ${pages} pages, ${latencyMs} ms latency, --delay ${delayMs}ms${suffix}`, [
      ["seconds", middle("seconds").toFixed(2)],
      ["seconds that politeness requires", middle("idealSeconds").toFixed(2)],
      ["share of the allowed rate", `${((100 * middle("idealSeconds")) / middle("seconds")).toFixed(1)}%`],
      ["ms lost before the first request", middle("startMs").toFixed(0)],
      ["ms lost until every host has had one", middle("openingMs").toFixed(0)],
      ["ms lost from then to the last request", middle("lateMs").toFixed(0)],
      ["ms lost after the last answer", middle("endMs").toFixed(0)],
      ["shortest gap at a server, ms", Math.min(...results.map((result) => result.shortestGapMs)).toFixed(0)],
      ["CPU s", middle("cpuSeconds").toFixed(2)],
    ]);
  }
}
