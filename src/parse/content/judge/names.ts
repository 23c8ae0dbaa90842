import { LRUCache } from "lru-cache";
import { detach } from "../../detach.js";
import type { Element } from "../tree.js";

const MOST_CHARS = 200;
const WORD = /[A-Z]?[a-z]{2,20}|[A-Z]{2,20}(?![a-z])/g;
/** A class such as `has-sidebar` or `tag-social` describes what it holds, and `md:flex` is a style. */
const NO_NAME = /(?:^|\s)(?:(?:has|with|no|is|tag|category|format|status|post_tag)[-_]|\S{0,40}[:[])\S*/gi;
const NONE: readonly string[] = [];

const known = new LRUCache<string, readonly string[]>({ max: 5000 });

function wordsIn(names: string): readonly string[] {
  if (names === "") return NONE;
  let words = known.get(names);
  if (words === undefined) {
    const own = detach(names.slice(0, MOST_CHARS));
    words = [
      ...new Set(
        own
          .replace(NO_NAME, "")
          .match(WORD)
          ?.map((word) => word.toLowerCase()),
      ),
    ];
    known.set(own, words);
  }
  return words;
}

/** The words that a site has named an element with, in its class and its id: `postBody` is `post` and `body`. */
export function namesOf(element: Element): readonly string[] {
  const { className, id, name } = element;
  // In a manual, ids come from headings and from the names of things.
  const isNamedById = id !== "" && !/^(?:h\d|section|dt|a|span)$/.test(name) && !/\bsect/.test(className);
  const words = wordsIn(className);
  const byTag = name.includes("-") ? wordsIn(name) : NONE;
  return isNamedById || byTag !== NONE ? [...words, ...byTag, ...(isNamedById ? wordsIn(id) : NONE)] : words;
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

export function isNamed(element: Element, words: ReadonlySet<string>): boolean {
  return namesOf(element).some((word) => words.has(word));
}

export const NOTES = wordSet("note notice warning caution tip important danger alert callout admonition footnotes");
export const COMMENTS = wordSet("comments commentlist disqus");
