import { LIMITS } from "../../model/limits.js";
import type { LinkResolver } from "./link-resolver.js";
import { PageFacts } from "./page-facts.js";
import { readPage } from "./page-reader.js";
import { sourceOf } from "./syntax/source.js";

/** A page's distinct http(s) links, then those in the `srcdoc` of its frames; and how many had another scheme. */
export function pageLinks(facts: PageFacts, resolver: LinkResolver): { urls: string[]; others: number } {
  const own = resolver.resolveAll(facts.links, LIMITS.linksPerPage);
  if (facts.inlineFrames.length === 0) return own;
  const urls = new Set(own.urls);
  let { others } = own;
  const frames = facts.inlineFrames.map((html) => ({ html, outer: resolver, depth: 1 }));
  // The list grows as frames within frames are found.
  for (const [index, { html, outer, depth }] of frames.entries()) {
    if (index === LIMITS.srcdocFrames) break;
    const framed = new PageFacts("", false);
    readPage(sourceOf(html), false, framed, false);
    const inner = outer.forFrame(framed.base);
    const links = inner.resolveAll(framed.links, LIMITS.linksPerPage);
    for (const url of links.urls) if (urls.size < LIMITS.linksPerPage) urls.add(url);
    others += links.others;
    if (depth === LIMITS.srcdocNesting) continue;
    for (const nested of framed.inlineFrames) frames.push({ html: nested, outer: inner, depth: depth + 1 });
  }
  return { urls: [...urls], others };
}
