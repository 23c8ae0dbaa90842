import type { HTMLElement } from "node-html-parser";

/** Every JSON-LD item of a page. A block that is not valid JSON is left out. */
export function jsonLdOf(document: HTMLElement): unknown[] {
  return jsonLdTexts(document).flatMap((text): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      return [];
    }
  });
}

/** The JSON of each block. Sites wrap it in comments, and leave line breaks bare in its strings. */
export function jsonLdTexts(document: HTMLElement): string[] {
  return document.querySelectorAll("script[type]").flatMap((script) => {
    if (!/^\s*application\/ld\+json/i.test(script.getAttribute("type") ?? "")) return [];
    const text = script.rawText.replace(/^[^[{]*(?:\[CDATA\[[^[{]*)?/, "");
    const closing = text.lastIndexOf("]]>");
    const isWrapped = closing >= 0 && /^[\s*/]*$/.test(text.slice(closing + "]]>".length));
    const inner = isWrapped ? text.slice(0, closing) : text;
    return inner.slice(0, Math.max(inner.lastIndexOf("}"), inner.lastIndexOf("]")) + 1).replace(/[\t\r\n]/g, " ");
  });
}

/** By property, less `og:`. A property that is repeated has all its values. */
export function openGraphOf(document: HTMLElement): Record<string, string | string[]> {
  const values = new Map<string, string[]>();
  for (const meta of document.querySelectorAll("meta[content]")) {
    const property = (meta.getAttribute("property") ?? meta.getAttribute("name") ?? "").trim().toLowerCase();
    if (!/^(?:og|article|book|profile|product|music|video):/.test(property)) continue;
    const name = property.replace(/^og:/, "");
    if (!values.has(name)) values.set(name, []);
    values.get(name)?.push(meta.getAttribute("content") ?? "");
  }
  return Object.fromEntries(Array.from(values, ([name, all]) => [name, all.length === 1 ? all.join() : all]));
}
