import type { Actions, Query, Reads } from "../routes.js";

export type Answer<Name extends keyof Reads> = Awaited<ReturnType<Reads[Name]>>;

const token = new URLSearchParams(location.search).get("token") ?? "";

function encoded(query: Query): string {
  return new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  ).toString();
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
    throw new Error("The dashboard does not answer. If crawlite ui has stopped, start it and open its new address.");
  });
  if (response.ok) return (await response.json()) as Value;
  throw new Error(
    response.status === 403 ? await response.text() : ((await response.json()) as { error: string }).error,
  );
}

export function read<Name extends keyof Reads>(name: Name, query: Query = {}): Promise<Answer<Name>> {
  return call(name, query, {});
}

export function act<Name extends keyof Actions>(name: Name, query: Query): Promise<Awaited<ReturnType<Actions[Name]>>> {
  return call(name, query, { method: "POST" });
}
