import { hierarchy, treemap } from "d3-hierarchy";
import type { Section, Sections } from "../../../index.js";
import { DAY } from "../../../parse/units.js";
import { href } from "../api.js";
import { type Child, h } from "../dom.js";
import { live, type ViewInput } from "../live.js";
import { empty, link, table, tabs } from "../widgets.js";
import { counted, duration, figure } from "../words.js";
import { pagesHeading } from "./pages.js";

const TONES = ["good", "info", "warn", "bad"];

/** Each way to colour the picture: the names of its four tones, and a section's. */
const SHADES = {
  errors: {
    legend: ["No errors", "Under 2%", "Under 10%", "More"],
    toneOf: ({ errors, pages }: Section) => [0, 0.02, 0.1].filter((bound) => errors / pages > bound).length,
  },
  age: {
    legend: ["Under a day", "Under a week", "Under 30 days", "Older"],
    toneOf: ({ ageMs }: Section) => [DAY, 7 * DAY, 30 * DAY].filter((bound) => ageMs >= bound).length,
  },
};

type Shade = keyof typeof SHADES;

function nameOf({ prefix, rest }: Section, parent: string): string {
  if (rest) return rest === "pages" ? "(pages in this folder)" : "(smaller sections)";
  return parent === "" ? prefix.replace(/^https:\/\/|\/$/g, "") : prefix.slice(parent.length);
}

function targetOf({ prefix, rest }: Section, shade: Shade): string {
  return rest ? href("pages", { part: prefix }) : href("sections", { prefix, shade });
}

function picture({ prefix, sections }: Sections, shade: Shade): HTMLElement {
  type Node = { section?: Section; children?: Node[] };
  const root = hierarchy<Node>({ children: sections.map((section) => ({ section })) }).sum(
    ({ section }) => section?.pages ?? 0,
  );
  const [width, height] = innerWidth <= 760 ? [1, 1] : [2.6, 1];
  const cells = treemap<Node>()
    .size([width, height])(root)
    .leaves()
    .flatMap(({ data: { section }, x0, y0, x1, y1 }) => {
      if (!section) return [];
      const name = nameOf(section, prefix);
      const title = `${name}: ${counted(section.pages, "page")}, ${counted(section.errors, "error")}, visited ${duration(section.ageMs)} ago`;
      // The table below has the same links, for the keyboard.
      const cell = h(
        "a",
        { href: targetOf(section, shade), title, tabindex: -1, class: TONES[SHADES[shade].toneOf(section)] },
        h("b", {}, name),
        h("span", {}, figure(section.pages)),
      );
      const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
      Object.assign(cell.style, {
        left: share(x0, width),
        top: share(y0, height),
        width: share(x1 - x0, width),
        height: share(y1 - y0, height),
      });
      return cell;
    });
  return h("div", { class: "treemap", "aria-hidden": "true" }, cells);
}

function breadcrumbs(prefix: string, shade: Shade): HTMLElement {
  const steps = prefix.match(/^.*?\/\/.*?\/|[^/]*\//g) ?? [];
  const folders = steps.map((step, n) =>
    link(href("sections", { prefix: steps.slice(0, n + 1).join(""), shade }), step),
  );
  const top = link(href("sections", { shade }), "All sites");
  return h("nav", { class: "breadcrumbs", "aria-label": "Folders" }, top, folders);
}

export function sectionsView({ query, signal }: ViewInput): Child {
  const shade: Shade = query.shade === "age" ? "age" : "errors";
  const choice = tabs("Colour by", [
    ["Errors", href("sections", { ...query, shade: "errors" }), shade === "errors"],
    ["Freshness", href("sections", { ...query, shade: "age" }), shade === "age"],
  ]);
  const content = live("sections", { query, signal }, ({ value }) => {
    if (!value) return null;
    if (value.sections.length === 0)
      return empty("No pages here yet", "Once pages are crawled, each folder is drawn by its size.");
    const legend = SHADES[shade].legend.map((text, n) => h("span", `badge ${TONES[n]}`, text));
    const rows = table(value.sections, [
      ["Section", (section) => link(targetOf(section, shade), nameOf(section, value.prefix), "url"), "wide"],
      ["Pages", ({ pages }) => figure(pages), "figure"],
      ["Errors", ({ errors }) => figure(errors), "figure"],
      ["Typical age", ({ ageMs }) => duration(ageMs), "figure"],
    ]);
    const top = h("div", "heading", breadcrumbs(value.prefix, shade), choice);
    const key = h("p", "legend", legend, value.sampled && h("span", "faint", "Estimated from a sample"));
    return [h("div", "card", top, picture(value, shade), key), h("div", "card flush", rows)];
  });
  return [pagesHeading("sections"), content];
}
