import { Routes } from "../parse/routes.js";
import { hasWebScheme } from "../parse/seeds/seed-url.js";
import { unpasted } from "../parse/typed-text.js";
import { dropParameters, routeIn, splitUrl } from "../parse/url.js";
import type { StoredOrigin } from "../store/pages.js";
import { checkUrl } from "./input.js";
import type { Source } from "./source.js";

/** Origins on one host differ in their ports, so few hold the name of another. */
const LIKE_ORIGINS = 1000;

/** A typed URL as it would be stored. It keeps a hash route if that is a page, or has been one. */
export async function typedUrl(source: Source, typed: string): Promise<string> {
  const text = unpasted(typed);
  const url = await storedForm(source, checkUrl(typed) + routeIn(text));
  if (hasWebScheme(text) || (await source.store.urls.url(url))) return url;
  // An address bar hides either scheme.
  const overHttp = await storedForm(source, url.replace(/^https/, "http"));
  if (await source.store.urls.url(overHttp)) return overHttp;
  return (await siteOf(source, overHttp)) && !(await siteOf(source, url)) ? overHttp : url;
}

/** The origin of a URL that need not be known itself. */
export async function siteOf({ store }: Source, url: string): Promise<StoredOrigin | undefined> {
  const { origin } = splitUrl(url);
  return (await store.pages.origins(LIKE_ORIGINS, { part: origin })).find((one) => one.origin === origin);
}

async function storedForm({ store, settings }: Source, url: string): Promise<string> {
  const page = new Routes(settings.render).pageOf(url);
  return page === url || (await store.urls.url(url)) ? url : page;
}

/** The URL that stands for a typed one in this crawl: without its dropped parameters, unless it is in use with them. */
export async function standingFor(source: Source, typed: string): Promise<string> {
  const { store, settings } = source;
  const url = await typedUrl(source, typed);
  const plain = dropParameters(url, settings.dropParams);
  const record = plain === url ? null : await store.urls.url(url);
  return record && record.role !== "variant" ? url : plain;
}
