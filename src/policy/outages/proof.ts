// Tells a site's failure from our own lack of network, by the requests that a crawl makes anyway.
import { causeOf, type Failure } from "../../model/failure.js";
import { MINUTE } from "../../parse/units.js";

/** A failure as one worker saw it. A witness is an origin that answered in a way that a captive portal would not. */
export interface Sighting {
  origin: string;
  domain: string;
  failure: Failure;
  /** A page failed, so something answered for its origin. */
  isOfPage: boolean;
  /** When this worker saw it fall silent, which its retries come after. */
  firstAt: number;
  at: number;
  /** When the nearest witnesses answered. */
  witnessBefore: number | null;
  witnessAfter: number | null;
}

export type Proof =
  /** The network worked while it was failing. */
  | "witnessed"
  /** Something speaks for the network, and nothing against it. */
  | "likely"
  /** Only a witness on one side of it does, and the network may have gone or come in between. */
  | "one-sided"
  | "unproven"
  /** Something speaks against the network. */
  | "offline";

interface Circumstances {
  /** How many other domains fail with no witness to that. It need not be counted past `CROWD`. */
  othersInDoubt: number;
  isProxied: boolean;
  isWatch: boolean;
}

/** A witness speaks for the network for so long before and after its answer. */
const NEAR_MS = 5 * MINUTE;
/** So many other domains that fall silent after a witness outweigh it. */
export const CROWD = 3;

/**
 * Failures that lie with this machine, its proxy or a captive portal. Only the message tells, by the system's code or
 * the status.
 */
const OUR_OWN = /\((?:EMFILE|ENFILE|ENOBUFS|ENOMEM|ENETDOWN|ENETUNREACH|EADDRNOTAVAIL)\)$|\bHTTP (?:407|511)\b/;
const NO_TUNNEL = /\(5\d\d\)$/;
const REFUSED = /refused/i;
const SERVER_ERROR = /\bHTTP 5\d\d\b/;
/** What a captive portal gives when it answers on port 443. */
const STRANGE_TLS = /ALTNAME|SELF_SIGNED|UNABLE_TO_|WRONG_VERSION|PACKET_LENGTH|ECONNRESET/;

/** How much a witness shows to work: this machine or its own network, the internet, the name servers, and TLS. */
export const REACHES = ["local", "address", "name", "tls"] as const;
export type Reach = (typeof REACHES)[number];

/** What a witness has to show for this failure, on an origin that would itself show `own`. */
export function reachNeeded(own: Reach, failure: Failure): Reach {
  if (own === "local" || own === "address") return own;
  if (isStrangeTls(failure)) return "tls";
  return failure.kind === "dns" || failure.kind === "private-address" ? "name" : "address";
}

export function isSilence({ kind, message }: Failure): boolean {
  return causeOf(kind) === "network" || OUR_OWN.test(message);
}

/** Whether `proofOf` will say `witnessed`, whatever the circumstances. */
export function isWitnessed(sighting: Sighting): boolean {
  const { origin, failure, firstAt, at, witnessBefore, witnessAfter } = sighting;
  if (isOurOwn(failure)) return false;
  // Only the site itself can answer under its certificate.
  if (origin.startsWith("https:") && !isSilence(failure)) return true;
  return witnessBefore !== null && isNear(witnessBefore, at) && (firstAt <= witnessBefore || isNear(witnessAfter, at));
}

export function proofOf(sighting: Sighting, { othersInDoubt, isProxied, isWatch }: Circumstances): Proof {
  const { failure, at, witnessBefore, witnessAfter } = sighting;
  if (isOurOwn(failure)) return "offline";
  if (isWitnessed(sighting)) return "witnessed";
  // In a watch, the first answer after a failure is often that of a network which has just come back.
  const hasWitness = isNear(witnessBefore, at) || (!isWatch && isNear(witnessAfter, at));
  if (hasWitness && (othersInDoubt < CROWD || !isSilence(failure)))
    return showsNetwork(sighting, isProxied) ? "likely" : "one-sided";
  // A 5xx is the site's own even if many sites fail at once, since they may share a server. A captive portal would
  // answer with a page, a redirect or a refusal.
  if (!isProxied && SERVER_ERROR.test(failure.message)) return "likely";
  if (othersInDoubt > 0) return "offline";
  return showsNetwork(sighting, isProxied) ? "likely" : "unproven";
}

export function counts(proof: Proof): boolean {
  return proof !== "unproven" && proof !== "offline";
}

function isOurOwn({ kind, message }: Failure): boolean {
  // A proxy that works, and cannot reach the site, refuses the tunnel with a 5xx.
  return OUR_OWN.test(message) || (kind === "proxy" && !NO_TUNNEL.test(message));
}

/** Some machine has answered at the site's address. */
function showsNetwork({ failure, isOfPage }: Sighting, isProxied: boolean): boolean {
  const { kind, message } = failure;
  if (kind === "connect") return REFUSED.test(message);
  if (kind === "tls") return !isStrangeTls(failure);
  if (isProxied && SERVER_ERROR.test(message)) return false;
  return isOfPage || !isSilence(failure);
}

function isStrangeTls({ kind, message }: Failure): boolean {
  return kind === "tls" && STRANGE_TLS.test(message);
}

function isNear(witnessAt: number | null, at: number): boolean {
  return witnessAt !== null && Math.abs(at - witnessAt) <= NEAR_MS;
}
