import type { Reply, Route } from "../support/site.js";

/** Answers 304 to whoever has this body already. */
export function cached(body: string, type = "text/html"): Route {
  const etag = `"${Buffer.from(body).toString("base64url")}"`;
  return ({ headers }) =>
    headers["if-none-match"] === etag ? { status: 304 } : { headers: { etag, "content-type": type }, body };
}

export function json(value: unknown): Reply {
  return { headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

export async function all<Row>(rows: AsyncIterable<Row>): Promise<Row[]> {
  const list: Row[] = [];
  for await (const row of rows) list.push(row);
  return list;
}

export function pathOf(url: string): string {
  const { pathname, search } = new URL(url);
  return pathname + search;
}
