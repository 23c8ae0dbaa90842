import { sourceOf } from "../../../parse/html/syntax/source.js";
import { type Span, writtenTags } from "../../../parse/references/tags.js";

const INNER_REFERENCE = /(?:href\s*=\s*["']|url\(\s*["']?)#([^"')\s]+)/g;

/** The elements of an SVG file that have these ids, and those that they refer to, such as gradients. */
export function spriteParts(bytes: Uint8Array, ids: ReadonlySet<string>): string {
  const source = sourceOf(bytes);
  const elements = new Map<string, Span>();
  for (const { attributes, start, end, endTag } of writtenTags(source, true, () => true).reverse()) {
    const id = attributes.get("id")?.value;
    if (id !== undefined) elements.set(id, { start, end: endTag?.end ?? end });
  }
  const [wanted, spans]: [Set<string>, Span[]] = [new Set(ids), []];
  const textOf = ({ start, end }: Span): string => source.bytes.toString("utf8", start, end);
  for (const id of wanted) {
    const span = elements.get(id);
    if (!span || spans.some(({ start, end }) => start <= span.start && span.end <= end)) continue;
    spans.push(span);
    for (const [, other = ""] of textOf(span).matchAll(INNER_REFERENCE)) wanted.add(other);
  }
  let done = 0;
  const outermost = spans.sort((a, b) => a.start - b.start).filter(({ start, end }) => start >= done && (done = end));
  return outermost.map(textOf).join("");
}
