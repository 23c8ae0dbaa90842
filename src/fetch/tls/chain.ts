import type { X509Certificate } from "node:crypto";
import { LIMITS } from "../../model/limits.js";
import { isIssuerOf, isRoot, issuerUrlsOf } from "./certificates.js";

/** Why an address gave no certificate. */
export type Unfetched = "private" | "failed";
export type FetchIssuers = (url: URL) => Promise<readonly X509Certificate[] | Unfetched>;

type Completion = { intermediates: X509Certificate[] } | { problem: Unfetched | "unknown-authority" };

/** A server can send any number of certificates that name each other. */
const MOST_CANDIDATES = 16;

/**
 * Looks for the intermediates between a server's certificate and a trusted root, which Node does not do. It tries those
 * at hand, and then the addresses that they give. Each that it returns has the signature of the next, and none is a
 * root. OpenSSL still verifies the connection that carries the request, including dates, names and constraints.
 */
export async function completeChain(
  [leaf, ...sent]: readonly X509Certificate[],
  authorities: readonly X509Certificate[],
  fetchIssuers: FetchIssuers,
): Promise<Completion> {
  const roots = authorities.filter(isRoot);
  const atHand = [...sent, ...authorities];
  const tried = new Set<string>();
  let downloads = 0;
  let unfetched: Unfetched | undefined;

  async function above(subject: X509Certificate): Promise<X509Certificate[] | null> {
    if (roots.some((root) => isIssuerOf(subject, root))) return [];
    let path = await throughAtHand(subject);
    for (const url of issuerUrlsOf(subject)) {
      if (path || ++downloads > LIMITS.issuerDownloads) break;
      const fetched = await fetchIssuers(url);
      if (typeof fetched === "string") unfetched ??= fetched;
      else atHand.push(...fetched);
      path = await throughAtHand(subject);
    }
    return path;
  }

  async function throughAtHand(subject: X509Certificate): Promise<X509Certificate[] | null> {
    const named = atHand.filter((each) => subject.checkIssued(each) && each.ca && !isRoot(each));
    // A bundle may hold an authority's old certificate beside its new one.
    for (const issuer of named.sort((a, b) => Date.parse(b.validTo) - Date.parse(a.validTo))) {
      if (tried.has(issuer.fingerprint256) || tried.size >= MOST_CANDIDATES) continue;
      tried.add(issuer.fingerprint256);
      const path = isIssuerOf(subject, issuer) && (await above(issuer));
      if (path) return [issuer, ...path];
    }
    return null;
  }

  const intermediates = leaf && (await above(leaf));
  return intermediates ? { intermediates } : { problem: unfetched ?? "unknown-authority" };
}
