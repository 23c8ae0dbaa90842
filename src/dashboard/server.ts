import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import {
  checkReport,
  type Crawler,
  reportColumns,
  type ReportName,
  ROW_FORMATS,
  UsageError,
  writeOutput,
} from "../index.js";
import { codeOf, messageOf } from "../model/errors.js";
import { withBom } from "../report/output/rows.js";
import { assetsFor } from "./assets.js";
import { type CommandOptions, commandsFor } from "./commands.js";
import { refusalOf, SAFE_HEADERS } from "./guard.js";
import { Jobs } from "./jobs.js";
import { Looks } from "./looks.js";
import type { Query } from "./routes/query.js";
import { routesOf } from "./routes/routes.js";

export interface Dashboard {
  /** With the token that every request needs. */
  readonly url: string;
  close(): Promise<void>;
}

export interface DashboardOptions extends CommandOptions {
  /** By default any that is free. */
  port?: number | undefined;
}

const ALL_ROWS = 10 ** 14;

type Route = (query: Query) => Promise<unknown>;

/** Serves the dashboard of a crawl on loopback. */
export async function serveDashboard(
  crawler: Crawler,
  { port = 0, ...options }: DashboardOptions = {},
): Promise<Dashboard> {
  const token = randomBytes(18).toString("base64url");
  const assets = assetsFor(token);
  const jobs = new Jobs();
  const routes = new Map<string, Route>();
  const { reads, actions } = routesOf(crawler, jobs, new Looks(crawler), commandsFor(crawler.name, options));
  for (const [name, read] of Object.entries<Route>(reads)) routes.set(`GET /api/${name}`, read);
  for (const [name, act] of Object.entries<Route>(actions)) routes.set(`POST /api/${name}`, act);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, path = "", search = ""] = /^([^?]*)(.*)$/s.exec(request.url ?? "") ?? [];
    const query = new URLSearchParams(search);
    const refusal = refusalOf(request, query, token);
    if (refusal !== null) return send(response, 403, "text/plain; charset=utf-8", refusal);
    const route = routes.get(`${request.method} ${path}`);
    const given: Query = Object.fromEntries([...query].filter(([, value]) => value !== ""));
    if (route) return sendJson(response, 200, await route(given));
    const asset = request.method === "GET" ? assets.get(path) : undefined;
    if (asset) return send(response, 200, asset.type, asset.body);
    const report = request.method === "GET" ? /^\/(\w+)\.csv$/.exec(path)?.[1] : undefined;
    if (report === undefined) return sendJson(response, 404, { error: "there is no such address." });

    await sendReport(response, crawler, checkReport(report), given);
  }

  const server = createServer({ maxHeaderSize: 128 * 1024 }, (request, response) => {
    answer(request, response).catch((error: unknown) => {
      // A download that is cut short must not look whole.
      if (response.headersSent) response.destroy();
      else sendJson(response, error instanceof UsageError ? 400 : 500, { error: messageOf(error) });
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    const cause = codeOf(error) === "EADDRINUSE" ? "is in use" : `cannot be used (${codeOf(error)})`;
    throw new UsageError(`port ${port} ${cause}. Name another with --port, or leave that out.`, { cause: error });
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      jobs.clear();
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

/** A whole report as a CSV file to download. */
async function sendReport(response: ServerResponse, crawler: Crawler, name: ReportName, given: Query): Promise<void> {
  const flat = given.flat === "1";
  const limit = name === "slow" ? ALL_ROWS : undefined;
  const download = {
    "content-type": "text/csv; charset=utf-8",
    "content-disposition": `attachment; filename="${name}.csv"`,
  };
  response.writeHead(200, { ...SAFE_HEADERS, ...download });
  const csv = ROW_FORMATS.csv(crawler.report(name, { flat, limit, reason: given.reason }), reportColumns(name, flat));
  await writeOutput(withBom(csv), response);
  response.end();
}

function send(response: ServerResponse, status: number, type: string, body: string | Buffer): void {
  response.writeHead(status, { ...SAFE_HEADERS, "content-type": type }).end(body);
}

function sendJson(response: ServerResponse, status: number, value: unknown): void {
  send(response, status, "application/json", JSON.stringify(value));
}
