import type { Query } from "../routes/query.js";
import type { Actions, Reads } from "../routes/routes.js";

export type ReadName = keyof Reads;
export type Answer<Name extends ReadName> = Awaited<ReturnType<Reads[Name]>>;

/** The server has stopped, or has been started anew with another token. */
export class OfflineError extends Error {}

const token = new URLSearchParams(location.search).get("token") ?? "";

function encoded(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return new URLSearchParams(given).toString();
}

/** An address on the server. */
export function address(path: string, query: Query = {}): string {
  return `${path}?${encoded({ ...query, token })}`;
}

/** The address of a view. */
export function href(view: string, query: Query = {}): string {
  return `#/${view}?${encoded(query)}`.replace(/\?$/, "");
}

async function call<Value>(name: string, query: Query, init: RequestInit): Promise<Value> {
  const response = await fetch(address(`/api/${name}`, query), init).catch(() => {
    throw new OfflineError(
      "The dashboard does not answer. If crawlite ui has stopped, start it and open its new address.",
    );
  });
  if (response.ok) return (await response.json()) as Value;
  if (response.status === 403) throw new OfflineError(await response.text());
  throw new Error(((await response.json()) as { error: string }).error);
}

export function read<Name extends ReadName>(name: Name, query: Query = {}): Promise<Answer<Name>> {
  return call(name, query, {});
}

export function act<Name extends keyof Actions>(name: Name, query: Query): Promise<Awaited<ReturnType<Actions[Name]>>> {
  return call(name, query, { method: "POST" });
}
