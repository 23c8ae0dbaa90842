import type { HTMLElement } from "node-html-parser";
import { isBlock, nameOf } from "./weights.js";

const set = (words: string): Set<string> => new Set(words.split(" "));

const NEVER_TEXT = set(
  "script style template head title svg iframe object embed canvas audio video select button input textarea dialog map",
);
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const HIDING_CLASS =
  /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text|element-invisible|headerlink|hash-link|id_link|mw-editsection|linenos)(?:\s|$)/i;
const FURNITURE_TAGS = set("nav aside footer menu");
const FURNITURE_ROLES = set(
  "navigation banner contentinfo complementary menu menubar search dialog alertdialog toolbar",
);

/** Words in a class or id that name what stands around the content of any page. */
const FURNITURE_WORDS = set(
  "nav navbar navigation navheader navfooter breadcrumb breadcrumbs sidebar sphinxsidebar footer masthead cookie cookies consent gdpr modal popup skip",
);
/** And those that name what stands around, and within, the body of an article. */
const ASIDE_WORDS = set(
  "comment comments disqus respond reply related recommended recommendations popular trending share sharing sharedaddy social " +
    "newsletter subscribe subscription signup promo ad ads advert advertisement sponsor sponsored banner outbrain taboola " +
    "caption credit credits byline author bio dateline timestamp meta tags pagination pager toolbar menu widget teaser " +
    "gallery slideshow carousel rail cta disclaimer copyright readmore",
);
/** Those of them that are sure enough to go by on a page with little text. */
const REACTION_WORDS = set(
  "comments disqus respond share sharing sharedaddy newsletter advertisement outbrain taboola",
);
/** A class such as `has-sidebar` or `tag-social` describes the content. */
const DESCRIBING = /^(?:has|with|no|is|tag|category|format|type|status|post_tag)[-_]/i;

export function isUnseen(element: HTMLElement): boolean {
  if (NEVER_TEXT.has(nameOf(element))) return true;
  if (element.rawAttrs === "") return false;
  const hidden = element.getAttribute("hidden");
  return (
    (hidden !== undefined && hidden !== "until-found") ||
    HIDING_STYLE.test(element.getAttribute("style") ?? "") ||
    HIDING_CLASS.test(element.getAttribute("class") ?? "")
  );
}

function wordsOf(element: HTMLElement, withId: boolean): string[] {
  const names = `${element.getAttribute("class") ?? ""} ${withId ? element.id : ""}`.split(/\s+/);
  return names.flatMap((name) =>
    DESCRIBING.test(name)
      ? []
      : name
          .replace(/([a-z])([A-Z])/g, "$1-$2")
          .toLowerCase()
          .split(/[^a-z]+/),
  );
}

export function isFurniture(element: HTMLElement): boolean {
  const name = nameOf(element);
  const role = element.getAttribute("role") ?? "";
  if (/^(?:note|doc-)/.test(role) || /footnote|admonition/.test(element.getAttribute("class") ?? "")) return false;
  if (FURNITURE_TAGS.has(name) || FURNITURE_ROLES.has(role)) return true;
  // In a manual, ids come from headings and from the names of things.
  const withId = name === "div" && !/\bsect/.test(element.getAttribute("class") ?? "");
  return (
    /^(?:div|ul|ol|section|header|table|form)$/.test(name) &&
    wordsOf(element, withId).some((word) => FURNITURE_WORDS.has(word))
  );
}

export function isAside(element: HTMLElement): boolean {
  if (/^(?:figcaption|form|header|noscript)$/.test(nameOf(element))) return true;
  return !/^(?:pre|code|a)$/.test(nameOf(element)) && wordsOf(element, true).some((word) => ASIDE_WORDS.has(word));
}

export function isReaction(element: HTMLElement): boolean {
  return isBlock(element) && wordsOf(element, true).some((word) => REACTION_WORDS.has(word));
}
