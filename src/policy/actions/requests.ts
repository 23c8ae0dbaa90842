import { basename } from "node:path/posix";
import { wordSet, wordsIn } from "../../parse/address.js";
import { actionIn } from "./address.js";

/** A request that the scripts of a rendered page want to make. */
interface ScriptRequest {
  url: string;
  method: string;
  body: Uint8Array | null;
}

const READS = /^(?:GET|HEAD|OPTIONS)$/;
const MOST_BODY_CHARS = 20_000;
const GRAPHQL = /"query"\s*:\s*"(?:\s|\\[nrt])*(mutation\b|query\b|fragment\b|\{)/g;
const ASKS = wordSet("search query queries list get fetch load find lookup");

/** Why such a request would alter something; null if it would not. Many pages fetch their text with a POST. */
export function actionInRequest({ url, method, body }: ScriptRequest, isStrict: boolean): string | null {
  const rule = actionIn(url, isStrict);
  if (rule !== null || READS.test(method)) return rule;
  if (method !== "POST") return `the method ${method}`;
  const text = Buffer.from(body ?? []).toString("utf8", 0, MOST_BODY_CHARS);
  const operations = Array.from(text.matchAll(GRAPHQL), ([, operation]) => operation);
  if (operations.length > 0) return operations.includes("mutation") ? "a GraphQL mutation" : null;
  // The fields of a form, or the strings of a JSON object, are judged as a query would be.
  const strings = Array.from(
    text.matchAll(/"([\w-]{1,40})"\s*:\s*"([\w./-]{1,80})"/g),
    ([, name, value]) => `${name}=${value}`,
  );
  const fields = /^[\w%[\].-]+=/.test(text) ? text : strings.join("&");
  const { origin, pathname } = new URL(url);
  return (
    actionIn(`${origin}${pathname}?${fields || "id"}`, isStrict) ??
    (isStrict && !wordsIn(basename(pathname)).some((word) => ASKS.has(word)) ? "the method POST" : null)
  );
}
