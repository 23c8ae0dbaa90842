import type { Response } from "../../parse/content/page-content.js";
import { comparableText, soughtBy } from "../../parse/html/anchors.js";
import { parsePage } from "../../parse/html/page.js";
import { decodeHtml } from "../../parse/html/charset.js";
import { decodeHTML } from "entities/decode";

/** A page with scripts and less text than this is a shell, whose text has yet to be made. */
const SHELL_CHARS = 200;

/** Says which fragments lead nowhere in one page. */
export class FragmentJudge {
  #texts: Promise<string[] | null> | undefined;

  /** `read` gives the page again, which only a text fragment needs. */
  constructor(
    private readonly anchors: ReadonlySet<string>,
    private readonly read: () => Promise<Response | null>,
  ) {}

  /** Whether an id or a name settles it. If not, `problemWith` has the last word. */
  has(fragment: string): boolean {
    if (this.anchors.has(fragment)) return true;
    return soughtBy(fragment)?.anchors.some((anchor) => this.anchors.has(anchor)) ?? true;
  }

  /** Null if it leads somewhere. */
  async problemWith(fragment: string): Promise<string | null> {
    if (this.has(fragment)) return null;
    const sought = soughtBy(fragment)?.texts;
    if (!sought) return "the page has no such anchor";
    const texts = await (this.#texts ??= this.read().then((page) => page && textsOf(page)));
    const isThere = texts === null || sought.every((words) => texts.some((text) => text.includes(words)));
    return isThere ? null : "the page has no such text";
  }
}

/** What a reader sees, and all that stands between tags, since a script may show what is hidden. Null for a shell. */
function textsOf(page: Response): string[] | null {
  const { blocks, scripts } = parsePage({ ...page, agent: "" });
  const seen = comparableText(blocks.join(""));
  if (scripts > 0 && seen.length < SHELL_CHARS) return null;
  return [seen, comparableText(decodeHTML(decodeHtml(page.bytes, page.headers).text.replace(/<[^<>]*>/g, "")))];
}
