import { LIMITS } from "../../model/limits.js";
import { type LinkMarkup, LinkMarkups } from "./link-markup.js";
import type { LinkResolver, ResolvedLinks } from "./link-resolver.js";
import { PageFacts } from "./page-facts.js";
import { readPage } from "./page-reader.js";
import { sourceOf } from "./syntax/source.js";

type IsCommand = (label: string) => boolean;

export interface PageLinks {
  urls: string[];
  others: number;
  /** The URLs that no plain link leads to, and what each of their links says of itself: null if it has no words. */
  marked: Map<string, (LinkMarkup | null)[]>;
}

/** A page's distinct http(s) links, then those in the `srcdoc` of its frames; and how many had another scheme. */
export function pageLinks(facts: PageFacts, resolver: LinkResolver, isCommand?: IsCommand): PageLinks {
  const own = resolver.resolveAll(facts.links, LIMITS.linksPerPage);
  const marked = markedLinks(facts, own);
  if (facts.inlineFrames.length === 0) return { urls: own.urls, others: own.others, marked };
  const urls = new Set(own.urls);
  let { others } = own;
  const frames = facts.inlineFrames.map((html) => ({ html, outer: resolver, depth: 1 }));
  // The list grows as frames within frames are found.
  for (const [index, { html, outer, depth }] of frames.entries()) {
    if (index === LIMITS.srcdocFrames) break;
    const framed = new PageFacts("", isCommand && new LinkMarkups(isCommand, true));
    readPage(sourceOf(html), false, framed, false);
    const inner = outer.forFrame(framed.base);
    const links = inner.resolveAll(framed.links, LIMITS.linksPerPage);
    for (const [url, markups] of markedLinks(framed, links)) if (!urls.has(url)) marked.set(url, markups);
    for (const url of links.urls) if (urls.size < LIMITS.linksPerPage) urls.add(url);
    others += links.others;
    if (depth === LIMITS.srcdocNesting) continue;
    for (const nested of framed.inlineFrames) frames.push({ html: nested, outer: inner, depth: depth + 1 });
  }
  return { urls: [...urls], others, marked };
}

function markedLinks({ links, markups }: PageFacts, resolved: ResolvedLinks): PageLinks["marked"] {
  const marked: PageLinks["marked"] = new Map();
  if (!markups) return marked;
  for (const [index, markup] of markups.byIndex) {
    const url = markup && resolved.urlOf(links[index] ?? "");
    if (url && !marked.get(url)?.push(markup)) marked.set(url, [markup]);
  }
  if (marked.size === 0) return marked;
  links.forEach((href, index) => {
    const markup = markups.byIndex.get(index);
    if (markup === undefined) marked.delete(resolved.urlOf(href) ?? "");
    else if (markup === null) marked.get(resolved.urlOf(href) ?? "")?.push(null);
  });
  return marked;
}
