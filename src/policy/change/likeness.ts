// The measures by which a page is told from a placeholder that has taken its place.
import type { PageContent } from "../../parse/content/page-content.js";
import { charsOf } from "../../parse/content/words.js";
import { hashText } from "../../parse/hash.js";
import { asLines, surplus } from "./lines.js";
import { masked, MOST_PROOF } from "./noise.js";

/** What an error page tells a visitor to quote. */
const REFERENCE = /\b(?=[a-z]{0,40}\d)[a-z\d]{8,64}\b/gi;
/** Of a longer page, only the start is masked. No placeholder says so much. */
const MASKED_LINES = 40;

/** The parts of a title count one by one, since the site's name is one of them. */
export function titleParts({ title }: PageContent): string[] {
  return title?.split(/ (?:[-|–—·•»/]|::) /) ?? [];
}

/** Less than half of the old text is left. */
export function isDrastic(before: PageContent, after: PageContent): boolean {
  const [old = [], fresh = []] = [before, after].map((each) => [...titleParts(each), ...each.main]);
  return 2 * charsOf(surplus(asLines(old), asLines(fresh)).map(({ text }) => text)) >= charsOf(old);
}

/** Is the same for pages that have one and the same message, though each may show the time, its own title, a reference or its path. */
export function likenessOf({ title, main }: PageContent, path: string, at: number): string {
  const message = main.filter((line) => !title?.includes(line));
  const lines = (message.length > 0 ? message : [title ?? ""]).map((line) =>
    path.length > 1 ? line.replaceAll(path, "/") : line,
  );
  const whole = lines
    .map((line, n) => (n < MASKED_LINES ? masked(line, MOST_PROOF, at) : line).replace(REFERENCE, ""))
    .join("\n");
  return `${hashText(whole)}-${hashText(whole, 1)}`;
}
