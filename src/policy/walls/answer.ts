// The walls that are told from an answer before it is taken for a page.
import type { Failure } from "../../model/failure.js";
import type { FetchResult } from "../../model/fetcher.js";
import type { Headers } from "../../model/page.js";
import { parsePage } from "../../parse/html/page.js";
import { declaredType, isHtml } from "../../parse/http/media-type.js";
import { isCommand } from "../actions/links.js";
import { errorOf, failure, isSuccess } from "../outcome.js";
import { vendorInHeaders } from "./challenge.js";
import { type Wall, wallOf } from "./page.js";
import { type Audience, audienceOf } from "./sign-in.js";

/** 202 promises the page for later, 204 and 205 have none, and 206 is a part that we never ask for. */
const NOT_THE_PAGE = new Set([202, 204, 205, 206]);

/** With `readsPage`, the body of a success is looked at too. Otherwise that is left to its extraction. */
export function wallInAnswer(url: string, result: FetchResult, readsPage = false): Failure | null {
  if (result.kind === "failure") return null;
  const { status, headers, body } = result;
  const vendor = vendorInHeaders(status, headers);
  if (vendor !== null) return failureAt({ kind: "challenge", vendor });
  const isPage = isSuccess(status) && !NOT_THE_PAGE.has(status);
  if (isPage && !readsPage) return null;
  if (body && isHtml(declaredType(headers) ?? "text/html")) {
    const wall = lookAt(url, headers, body).wall;
    if (wall?.kind === "challenge") return failureAt(wall);
    const asksToSignIn = wall?.kind === "sign-in" || wall?.kind === "maybe-sign-in";
    if (asksToSignIn && status === 403) return { kind: "sign-in", message: `${errorOf(result)}, with a sign-in page` };
  }
  if (status === 401) return { kind: "sign-in", message: errorOf(result) };
  return NOT_THE_PAGE.has(status) ? failure("placeholder", `${errorOf(result)} is not the page`) : null;
}

/** For a page that is not to be stored. */
export function lookAt(url: string, headers: Headers, bytes: Uint8Array): { wall: Wall | null; audience: Audience } {
  const page = parsePage({ url, headers, agent: "", bytes, isCommand, allLabels: true });
  return { wall: wallOf(url, page, bytes), audience: audienceOf(url, page, bytes) };
}

const MESSAGES: Record<Exclude<Wall["kind"], "challenge">, string> = {
  "sign-in": "the site shows a sign-in page in its place",
  "maybe-sign-in": "the site shows a sign-in page in its place",
  parked: "the domain is parked or for sale",
  empty: "the answer has nothing in it",
  bare: "the answer is a line or two, with nothing of the site around it",
  error: "the answer is an error message",
  maintenance: "the answer is a notice of maintenance",
  "not-found": "the answer says that there is no such page",
};

export function failureAt(wall: Wall): Failure {
  if (wall.kind === "challenge")
    return failure("blocked", `the site turns bots away${wall.vendor === null ? "" : ` (${wall.vendor})`}`);
  return failure(
    wall.kind === "sign-in" || wall.kind === "maybe-sign-in" ? "sign-in" : "placeholder",
    MESSAGES[wall.kind],
  );
}
