import type { PageContent } from "../../parse/content/page-content.js";
import { charsOf } from "../../parse/content/words.js";
import { splitUrl, withoutRoute } from "../../parse/url.js";

/** Why one page might be a copy of another: it names that as canonical, has nearly its address, has its bytes, or links to it from an address that may be a view of it. */
export type Kinship = "canonical" | "address" | "bytes" | "view";

/** What a page says and shows. `pictures` is null if only its text was kept. */
export type Substance = PageContent & { pictures: readonly string[] | null };

/** Two pages that share less than this, and have nothing else in common, may each be a stub of their own. */
const LEAST_CHARS = 200;
/** A print view adds "Back to the article". */
const MOST_ADDED = { chars: 30, share: 0.1 };
const LEAST_SHARE = 0.7;
const MOST_HEAD_LINES = 40;

/** The plainer addresses that may be the same page: less its last parameter, its query, `index.html`, or its route. */
export function plainerUrls(url: string): string[] {
  if (url.includes("#"))
    return [...new Set([url.replace(/[?&][^?&#]*$/, ""), withoutRoute(url)])].filter((other) => other !== url);
  const { origin, target } = splitUrl(url);
  const [path = "", query] = target.split("?", 2);
  if (query !== undefined) return [...new Set([url.replace(/[?&][^?&]*$/, ""), origin + path])];
  const folder = path.replace(/\/(?:index|default)\.[a-z]+$/i, "/");
  return folder === path ? [] : [origin + folder];
}

/** Whether a page's text names the page with this title, whose other parts may be the site's name. */
export function mentions({ main }: PageContent, title: string | null, ownTitle: string | null): boolean {
  const shared = new Set(partsOf(ownTitle));
  const head = main.slice(0, MOST_HEAD_LINES).join("\n");
  return partsOf(title).some((part) => !shared.has(part) && head.includes(part));
}

function partsOf(title: string | null): string[] {
  return title?.split(/ (?:[-|–—·•»/]|::) |: /) ?? [];
}

/** One title may have the site's name, or "Print view", where the other has not. */
export function titlesAgree(one: string | null, other: string | null, kinship: Kinship): boolean {
  if (one === other || kinship === "view") return true;
  return kinship === "canonical" && one !== null && other !== null && (one.includes(other) || other.includes(one));
}

/** A counting pixel has the time of the visit in its address, which makes it no other picture. */
function timeless(picture: string): string {
  return picture.replace(/([?&;](?:(?:t|ts|time|_)=)?)\d{10}(?:\d{3})?(?=&|$)/, "$1");
}

/** Whether `page` says what `original` does and no more. A canonical may be wrong, so it only allows a little more. */
export function repeats(page: Substance, original: Substance, kinship: Kinship): boolean {
  const [whole, own] = [new Set(original.text), new Set(page.text)];
  const added = page.main.filter((line) => !whole.has(line));
  const lost = original.main.filter((line) => !own.has(line));
  const chars = charsOf(original.main);
  // A revision is shown under its date, its author and its hash.
  if (kinship === "view")
    return chars >= LEAST_CHARS && charsOf(lost) <= (1 - LEAST_SHARE) * chars && charsOf(added) <= chars / 2;
  const isKnownWhole = page.pictures !== null && kinship !== "bytes";
  if (page.fields !== original.fields || chars < (isKnownWhole ? 1 : LEAST_CHARS)) return false;
  const shown = new Set(original.pictures?.map(timeless));
  if (page.pictures?.some((picture) => !shown.has(timeless(picture)))) return false;
  if (kinship !== "canonical") return added.length + lost.length === 0;
  // One line in the place of another is a status or a price.
  if (added.length > 0 && (lost.length > 0 || added.some((line) => /\d/.test(line)))) return false;
  return (
    charsOf(added) <= Math.min(MOST_ADDED.chars, MOST_ADDED.share * chars) && charsOf(lost) <= (1 - LEAST_SHARE) * chars
  );
}
