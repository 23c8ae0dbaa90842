import { type Element, textOf } from "../tree.js";

/** What a page says of itself outside its text. */
export interface Declared {
  title: string;
  description: string;
  /** Its schema.org types, its Open Graph type, its generator and the words of its path, each with a prefix. */
  signs: string[];
  /** The descriptions and names in its JSON-LD. */
  dataText: string;
}

const MOST_DATA_CHARS = 100_000;

export function declaredBy(root: Element, url: string): Declared {
  const declared: Declared = { title: "", description: "", signs: [], dataText: "" };
  const signs = new Set<string>();
  for (const element of root.children) {
    if (typeof element === "string") continue;
    if (element.name === "title") declared.title ||= textOf(element).trim().slice(0, 300);
    else if (element.name === "script") {
      const data = textOf(element).slice(0, MOST_DATA_CHARS - declared.dataText.length);
      for (const [, type = ""] of data.matchAll(/"@type"\s{0,9}:\s{0,9}\[?\s{0,9}"(\w{1,40})"/g))
        signs.add(`@${type.toLowerCase()}`);
      declared.dataText += data;
    } else if (element.name === "meta") {
      const name = (element.attribute("property") ?? element.attribute("name") ?? "").toLowerCase();
      if (/^(?:og:)?description$/.test(name))
        declared.description ||= element.attribute("content")?.slice(0, 500) ?? "";
      else if (name === "og:type" || name === "generator")
        signs.add(`${name}=${/^[a-z]*(?:\.group)?/.exec(element.attribute("content")?.toLowerCase() ?? "")?.[0]}`);
      else if (/^(?:article|product|og:price)/.test(name)) signs.add(name);
    }
  }
  const path = URL.parse(url)?.pathname.toLowerCase() ?? "/";
  const segments = path.split("/").filter(Boolean);
  for (const segment of segments.slice(0, 4))
    for (const word of segment.match(/[a-z]+/g)?.slice(0, 2) ?? []) signs.add(`/${word}`);
  signs
    .add(`/depth=${Math.min(segments.length, 4)}`)
    .add(`/words=${Math.min(segments.at(-1)?.split(/[-_]/).length ?? 0, 6)}`);
  if (/\d{4}/.test(path)) signs.add("/number");
  return { ...declared, signs: [...signs] };
}
