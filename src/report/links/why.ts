import type { SkipReason } from "../../model/page.js";
import { splitUrl } from "../../parse/url.js";
import { Rules } from "../../rules.js";
import type { Store } from "../../store/store.js";
import type { UrlRecord } from "../../store/urls.js";
import type { Source } from "../source.js";
import { prioritiesOf } from "../status/current-origins.js";
import { isoOrNull } from "../time.js";
import { standingFor, typedUrl } from "../typed-url.js";
import { explainSkipped, explainUnknown } from "./why-advice.js";
import { dueAtOf, explainAdmitted, explainRequests, sentences } from "./why-visit.js";

export interface Why {
  url: string;
  stage: "crawled" | "queued" | "skipped" | "unknown";
  /** Why it is skipped, if it is. */
  reason: SkipReason | null;
  /** The setting or the line of robots.txt that decided it, or that says when it is due. */
  rule: string | null;
  /** All that in a few sentences, with what would let it in. Its times are counted from now. */
  explanation: string;
  /** The target of a seed's redirect is none. */
  isSeed: boolean;
  foundOn: string | null;
  /** The chain of URLs from a seed or sitemap, its own last. */
  path: string[];
  /** Of its last visit, or of its last reading or check if it is no page. */
  lastVisitAt: string | null;
  nextDueAt: string | null;
}

const LONGEST_PATH = 10_000;

export async function why(source: Source, typed: string): Promise<Why> {
  const url = await standingFor(source, typed);
  const answer = await explain(source, await typedUrl(source, url));
  if (url === (await typedUrl(source, typed))) return answer;
  return { ...answer, explanation: `It is known without some of its parameters (--drop-param). ${answer.explanation}` };
}

async function explain(source: Source, url: string): Promise<Why> {
  const { store, settings, now } = source;
  const rules = new Rules(store, settings);
  const stored = await store.urls.url(url);
  if (!stored) {
    const nowhere = { isSeed: false, foundOn: null, path: [], lastVisitAt: null, nextDueAt: null };
    return { url, stage: "unknown", reason: null, ...(await explainUnknown(source, rules, url)), ...nowhere };
  }

  const [priority = stored.priority] = await prioritiesOf(source, [splitUrl(url).host]);
  const record = { ...stored, priority };
  const { skip, askedAt, isSeed } = record;
  const stage = skip ? "skipped" : askedAt === null ? "queued" : "crawled";
  const { rule, explanation } = skip
    ? await explainSkipped(source, rules, { ...record, skip })
    : await explainAdmitted(source, rules, record);
  const path = await pathTo(store, record);
  const dueAt = stage === "crawled" ? dueAtOf(record, rules, now) : null;
  return {
    url,
    stage,
    reason: skip,
    rule,
    explanation: sentences(await explainRoot(store, record), explanation, await explainRequests(source, record)),
    isSeed,
    foundOn: path.at(-2) ?? null,
    path,
    lastVisitAt: isoOrNull(askedAt),
    nextDueAt: isoOrNull(dueAt),
  };
}

async function pathTo(store: Store, record: UrlRecord): Promise<string[]> {
  const path = new Set([record.url]);
  for (let at: UrlRecord | undefined = record; at?.foundOn && path.size < LONGEST_PATH; ) {
    [at] = await store.urls.urls([at.foundOn]);
    if (!at || path.has(at.url)) break;
    path.add(at.url);
  }
  return [...path].reverse();
}

async function explainRoot(store: Store, { url, isSeed, depth }: UrlRecord): Promise<string | null> {
  if (isSeed) return "It is a seed.";
  const roots = depth === 0 ? await store.seeds.roots([splitUrl(url).host], false) : [];
  const seed = roots.find((root) => root.url === url)?.via;
  return seed ? `The seed ${seed} redirects to it.` : null;
}
