// Tells a new theme from an edit, by the names that a page's markup is styled by.
import { sourceOf } from "../html/syntax/source.js";

const CLASS = /\sclass=(?:"([^"]{1,1000})"|'([^']{1,1000})'|([\w-]{1,100}))/g;
/** The first two words of a name, since a build may add a hash to each. */
const STEM = /(?<![\w-])[a-z]{2,30}(?:-[a-z]{2,30}(?![a-z\d]))?/gi;
const LEAST_NAMES = 3;
/** Of the names of the page that has fewer, and of the other. A site's software adds its own to those of any theme. */
const MOST_SHARED = { fewer: 0.7, more: 0.5 };

function namesIn(html: Uint8Array): Set<string> {
  const lists = new Set(Array.from(sourceOf(html).chars.matchAll(CLASS), ([, a, b, c]) => a ?? b ?? c ?? ""));
  return new Set([...lists].flatMap((list) => list.match(STEM) ?? []));
}

/** Each of the two has many names that the other lacks. A page that has only grown or shrunk has not. */
export function isRedesigned(before: Uint8Array, after: Uint8Array): boolean {
  const [was, is] = [namesIn(before), namesIn(after)];
  const shared = [...was].filter((name) => is.has(name)).length;
  const fewer = Math.min(was.size, is.size);
  return (
    fewer >= LEAST_NAMES && shared < Math.min(MOST_SHARED.fewer * fewer, MOST_SHARED.more * Math.max(was.size, is.size))
  );
}
