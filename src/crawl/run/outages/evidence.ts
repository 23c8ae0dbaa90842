import { createProxyChooser } from "../../../fetch/http/proxy.js";
import type { Settings } from "../../../model/settings.js";
import { CROWD, isWitnessed, proofOf } from "../../../policy/outages/proof.js";
import type { OutageStore } from "../../../store/outages.js";
import type { Sighted } from "../../frontier/sightings.js";
import type { Evidence } from "./seed-states.js";

/** Weighs what was sighted. The other sites of the crawl are looked at only if some failure had no witness. */
export async function evidenceOf(
  sighted: Sighted,
  store: Pick<OutageStore, "domainsInDoubt">,
  { proxy, watch }: Pick<Settings, "proxy" | "watch">,
): Promise<Evidence> {
  const all = [sighted.origin, sighted.pages, sighted.page].flatMap((sightings) => [...sightings.values()]);
  const inDoubt = all.every(isWitnessed) ? [] : await store.domainsInDoubt(CROWD + 1);
  return {
    hasServed: (originId) => sighted.served.has(originId),
    seen(trouble) {
      const sighting = sighted[trouble.of].get(trouble.id);
      if (!sighting) return null;
      const { origin, domain, at, failure } = sighting;
      const othersInDoubt = inDoubt.filter((other) => other !== domain).length;
      const proof = proofOf(sighting, { othersInDoubt, isProxied: isProxied(origin, proxy), isWatch: watch });
      return { ...trouble, failure, at, domain, proof };
    },
  };
}

function isProxied(origin: string, proxy: string | null): boolean {
  try {
    return createProxyChooser(proxy ?? undefined, process.env)(new URL(origin)) !== null;
  } catch {
    // The built-in fetcher would have refused a malformed proxy, so this crawl has its own.
    return false;
  }
}
