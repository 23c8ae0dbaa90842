// Asks a page that is known to be good once more, to learn whether some trouble is one page's or its whole site's.
import { CookieJar } from "../../../fetch/cookies.js";
import type { FetchResult } from "../../../model/fetcher.js";
import type { Settings } from "../../../model/settings.js";
import { declaredType, isHtml } from "../../../parse/http/media-type.js";
import { isSuccess, redirectOf } from "../../../policy/outcome.js";
import { lookAt, wallInAnswer } from "../../../policy/walls/answer.js";
import { leadsToSignIn } from "../../../policy/walls/sign-in.js";
import type { Origin } from "../../origin.js";
import type { DownloadRequest } from "../downloader.js";

/** Makes a request beside those that the frontier hands out, as politely. Gives null if the run has stopped. */
export type Send = (request: Omit<DownloadRequest, "turn">) => Promise<FetchResult | null>;

/** The first three are good answers: one for a signed-in user, one for a guest, and one that does not show for whom. */
export type Testimony = "member" | "guest" | "served" | "blocked" | "sign-in" | "missing" | "unclear";

export async function askWitness(
  origin: Origin,
  url: string,
  send: Send,
  { maxBodyBytes }: Settings,
  asGuest = false,
): Promise<Testimony> {
  const { hostSeeds, domain, limits } = origin;
  const guest = {
    origin: { url: origin.url, domain, limits, cookies: new CookieJar(null, [], () => 0) },
    hostSeeds: { named: hostSeeds.named, trusts: () => false },
  };
  const result = await send({
    url,
    ...(asGuest ? guest : { origin, hostSeeds }),
    bodyLimit: (_, headers) => (isHtml(declaredType(headers) ?? "text/html") ? maxBodyBytes : 0),
  });
  return result ? testimonyOf(url, result) : "unclear";
}

function testimonyOf(url: string, result: FetchResult): Testimony {
  if (result.kind === "failure") return "unclear";
  const { status, headers, body } = result;
  const wall = wallInAnswer(url, result, true)?.kind;
  if (wall === "blocked") return wall;
  const target = redirectOf(result, url);
  if (wall === "sign-in" || status === 403 || (target !== null && leadsToSignIn(url, target, status, true)))
    return "sign-in";
  if (status === 404) return "missing";
  if (wall || !isSuccess(status)) return "unclear";
  if (!body) return "served";
  const { wall: look, audience } = lookAt(url, headers, body);
  return audience !== "member" && look?.kind === "sign-in" ? "sign-in" : (audience ?? "served");
}
