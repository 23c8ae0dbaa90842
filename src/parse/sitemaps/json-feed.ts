import { LIMITS } from "../../model/limits.js";
import { CutShort, isAbsoluteUrl, type SitemapBuilder, type SitemapReader, VALUE_LENGTH } from "./builder.js";

const ITEM_KEYS = new Set(["url", "id", "date_modified", "date_published"]);

/** `version` settles it, but comes last where keys are sorted. */
export function mayBeJsonFeed(head: string): boolean {
  return head.includes("jsonfeed.org") || /"items"\s*:\s*\[/.test(head);
}

/**
 * JSON Feed 1 and 1.1. It follows the nesting and keeps only the few strings that it needs: JSON.parse would want the
 * whole text, build many times its size in objects, and give nothing for a feed that was cut off.
 */
export class JsonFeedReader implements SitemapReader {
  /** For each open object or array, the key whose value is being read. */
  readonly #keys: string[] = [];
  readonly #item = new Map<string, string>();
  /** The string being read, with its escapes; null between strings. */
  #open: string | null = null;
  #lastString = "";
  #afterColon = false;
  #afterBackslash = false;

  constructor(private readonly builder: SitemapBuilder) {}

  write(text: string): void {
    let start = 0;
    for (let at = 0; at < text.length && !this.builder.done; at++) {
      const character = text.charAt(at);
      if (this.#open === null) {
        this.#readStructure(character);
        start = at + 1;
      } else if (this.#afterBackslash) this.#afterBackslash = false;
      else if (character === "\\") this.#afterBackslash = true;
      else if (character === '"') this.#endString(this.#open + text.slice(start, at));
    }
    if (this.#open !== null && this.#open.length <= VALUE_LENGTH) this.#open += text.slice(start);
  }

  end(): void {
    throw new CutShort("its JSON ends before it is complete");
  }

  #readStructure(character: string): void {
    const keys = this.#keys;
    if (character === '"') this.#open = "";
    else if (character === ":") {
      keys[keys.length - 1] = this.#lastString;
      this.#afterColon = true;
    } else if (character === ",") this.#afterColon = false;
    else if (character === "{" || character === "[") {
      this.#afterColon = false;
      if (keys.push("") > LIMITS.sitemapDepth)
        throw new CutShort(`its JSON nests deeper than the limit of ${LIMITS.sitemapDepth} levels`);
    } else if (character === "}" || character === "]") {
      if (this.#inItem()) this.#endItem();
      keys.pop();
      this.builder.done = keys.length === 0;
    }
  }

  #inItem(): boolean {
    return this.#keys.length === 3 && this.#keys[0] === "items";
  }

  #endString(escaped: string): void {
    this.#open = null;
    this.#lastString = escaped;
    if (!this.#afterColon) return;
    const key = this.#keys.at(-1) ?? "";
    if (this.#inItem() && ITEM_KEYS.has(key)) this.#item.set(key, unescapeJson(escaped));
    else if (this.#keys.length === 1 && key === "version" && escaped.includes("jsonfeed.org"))
      this.builder.kind = "feed";
  }

  #endItem(): void {
    const item = this.#item;
    const id = item.get("id") ?? "";
    const url = item.get("url") || (isAbsoluteUrl(id) ? id : "");
    this.builder.add("entries", url, item.get("date_modified") || item.get("date_published"));
    item.clear();
  }
}

function unescapeJson(escaped: string): string {
  if (escaped.length > VALUE_LENGTH) return "";
  return escaped.replace(
    /\\(?:u([\da-fA-F]{4})|([bfnrt])|(.))/g,
    (_, code?: string, control?: string, other?: string) => {
      if (code) return String.fromCharCode(Number.parseInt(code, 16));
      return control ? " " : (other ?? "");
    },
  );
}
