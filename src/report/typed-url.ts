import { dropParameters } from "../parse/url.js";
import { checkUrl, type Source } from "./source.js";

/** The URL that stands for a typed one in this crawl: without its dropped parameters, unless it is in use with them. */
export async function standingFor({ store, settings }: Source, typed: string): Promise<string> {
  const url = checkUrl(typed);
  const plain = dropParameters(url, settings.dropParams);
  const record = plain === url ? null : await store.urls.url(url);
  return record && record.role !== "variant" ? url : plain;
}
