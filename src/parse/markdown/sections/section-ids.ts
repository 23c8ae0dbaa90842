import { countsOf } from "../../../model/group-by.js";
import { shortHash } from "../../hash.js";
import { isCounted } from "../blocks/anchors.js";
import type { Section } from "./outline.js";

/** A section's number, such as `20.5.1.`, `E.3.`, `2)` or `Step 4:`, but not a version or a year that is its whole title. */
const NUMBER =
  /^(?:(?:chapter|section|part|step|appendix) [\dA-Z][\dIVX.]*[.:]?|(?:\d{1,3}|[A-Z])(?:\.\d{1,3})*[.)]|[IVX]+\.|\d{1,2}(?:\.\d{1,2})*(?= \p{L}))\s+(?=\S)/iu;
/** Titles that mean nothing without the section above them, and that a page may well get more of. */
const GENERIC =
  /^(?:examples?|usage|notes?|parameters|arguments|options|returns?|return-value|errors|syntax|description|overview|summary|details|see-also|methods|properties|attributes|request|response|added|changed|removed|fixed|fixes|bug-fixes|features)$/;

/**
 * An id for each section, from the least that tells it from the others: its anchor or else its title, then the section
 * above it, then the one before it, and only then its place. So an id does not depend on what else is on the page.
 */
export function idsOfSections(sections: readonly Section[], url: string): string[] {
  const tops = sections.filter(({ start }) => start?.kind === "heading" && start.level === 1);
  const names = sections.map((section) => (tops.length === 1 && section === tops[0] ? "" : nameOf(section)));
  const nameCounts = countsOf(names);
  const indexes = new Map(sections.map((section, index) => [section, index]));
  const parents = sections.map(({ parent }) => (parent && indexes.get(parent)) ?? -1);
  const siblingCounts = countsOf(names.map((name, index) => `${parents[index]} ${name}`));

  const keys: string[] = [];
  const lastDistinct = new Map<number, string>();
  const uses = new Map<string, number>();
  for (const [index, name] of names.entries()) {
    const parent = parents[index] ?? -1;
    let key = name;
    if (GENERIC.test(name) || nameCounts.get(name) !== 1) key += `\n${keys[parent] ?? ""}`;
    if (siblingCounts.get(`${parent} ${name}`) === 1) lastDistinct.set(parent, name);
    else {
      const anchor = sections[index]?.anchor;
      const mark = anchor && !anchor.isOwn && !isCounted(anchor.id) ? anchor.id : lastDistinct.get(parent);
      if (mark !== undefined) key += `\n\n${mark}`;
    }
    const use = uses.get(key) ?? 0;
    uses.set(key, use + 1);
    keys.push(key === "" ? key : shortHash(`${use} ${key}`));
  }
  return keys.map((key) => shortHash(`${url} ${key}`));
}

function nameOf({ start, title, anchor }: Section): string {
  if (start === null) return "^";
  const name = slug(title.replace(NUMBER, "")) || title;
  if (anchor === null || !anchor.isOwn || isCounted(anchor.id)) return name;
  if (start.kind === "term") return anchor.id.replace(/^(term-.*)-\d+$/, "$1");
  // An anchor made from the title has its number, and is counted when the title repeats: `example`, `example-1`.
  const own = slug(anchor.id);
  const letters = (text: string): string => text.replaceAll("-", "");
  const forms = [letters(own), letters(own.replace(/-\d{1,3}$/, ""))];
  return forms.includes(letters(slug(title))) || forms.includes(letters(name)) ? name : own || anchor.id;
}

function slug(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{M}\p{N}+#]+/gu) ?? []).join("-");
}
