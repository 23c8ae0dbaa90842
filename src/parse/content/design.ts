// Tells a new theme from an edit, by the names that a page's markup is styled by.
import { sourceOf } from "../html/syntax/source.js";

const CLASS = /\sclass=(?:"([^"]{1,1000})"|'([^']{1,1000})'|([\w-]{1,100}))/g;
/** The first two words of a name, since a build may add a hash to each. */
const STEM = /(?<![\w-])[a-z]{2,30}(?:-[a-z]{2,30}(?![a-z\d]))?/gi;
const LEAST_NAMES = 3;
const MOST_SHARED = 0.5;

function namesIn(html: Uint8Array): Set<string> {
  const lists = new Set(Array.from(sourceOf(html).chars.matchAll(CLASS), ([, a, b, c]) => a ?? b ?? c ?? ""));
  return new Set([...lists].flatMap((list) => list.match(STEM) ?? []));
}

/** Each of the two has mostly names that the other lacks. A page that has only grown or shrunk has not. */
export function isRedesigned(before: Uint8Array, after: Uint8Array): boolean {
  const [was, is] = [namesIn(before), namesIn(after)];
  const shared = [...was].filter((name) => is.has(name)).length;
  const fewer = Math.min(was.size, is.size);
  return fewer >= LEAST_NAMES && shared < MOST_SHARED * fewer;
}
