import { hierarchy, treemap } from "d3-hierarchy";
import type { Section, Sections } from "../../../../index.js";
import { DAY } from "../../../../parse/units.js";
import type { Query } from "../../../routes/query.js";
import { href } from "../../api.js";
import { useFeed } from "../../state/feed.js";
import { useTitle } from "../../state/title.js";
import { Empty, Loaded, type Tab, Tabs } from "../../widgets/basics.js";
import { type Column, Table } from "../../widgets/table.js";
import { counted, duration, figure } from "../../words.js";
import { PagesHeading } from "./heading.js";

const TONES = ["good", "info", "warn", "bad"];

/** Each way to colour the picture: its name, those of its four tones, and a section's tone. */
const SHADES = {
  errors: {
    name: "Errors",
    legend: ["No errors", "Under 2%", "Under 10%", "More"],
    toneOf: ({ errors, pages }: Section) => [0, 0.02, 0.1].filter((bound) => errors / pages > bound).length,
  },
  age: {
    name: "Freshness",
    legend: ["Under a day", "Under a week", "Under 30 days", "Older"],
    toneOf: ({ ageMs }: Section) => [DAY, 7 * DAY, 30 * DAY].filter((bound) => ageMs >= bound).length,
  },
};

interface Shown {
  all: Sections;
  shade: keyof typeof SHADES;
}

function nameOf({ prefix, rest }: Section, { prefix: parent }: Sections): string {
  if (rest) return rest === "pages" ? "(pages in this folder)" : "(smaller sections)";
  return parent === "" ? prefix.replace(/^https:\/\/|\/$/g, "") : prefix.slice(parent.length);
}

function targetOf({ prefix, rest }: Section, { all, shade }: Shown): string {
  if (rest === "pages") return href("pages", { folder: prefix });
  return href("sections", { prefix, shade, offset: rest ? String(all.offset + all.sections.length - 1) : undefined });
}

const keyOf = ({ prefix, rest }: Section): string => `${rest} ${prefix}`;

function Picture(shown: Shown) {
  const { all, shade } = shown;
  type Node = { section?: Section; children?: Node[] };
  const root = hierarchy<Node>({ children: all.sections.map((section) => ({ section })) }).sum(
    ({ section }) => section?.pages ?? 0,
  );
  const [width, height] = innerWidth <= 760 ? [1, 1] : [2.6, 1];
  const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  const cells = treemap<Node>()
    .size([width, height])(root)
    .leaves()
    .map(({ data: { section }, x0, y0, x1, y1 }) => {
      if (!section) return null;
      const name = nameOf(section, all);
      const title = `${name}: ${counted(section.pages, "page")}, ${counted(section.errors, "error")}, visited ${duration(section.ageMs)} ago`;
      const style = {
        left: share(x0, width),
        top: share(y0, height),
        width: share(x1 - x0, width),
        height: share(y1 - y0, height),
      };
      // The table below has the same links, for the keyboard.
      return (
        <a
          key={keyOf(section)}
          href={targetOf(section, shown)}
          title={title}
          tabIndex={-1}
          class={TONES[SHADES[shade].toneOf(section)]}
          style={style}
        >
          <b>{name}</b>
          <span>{figure(section.pages)}</span>
        </a>
      );
    });
  return (
    <div class="treemap" aria-hidden="true">
      {cells}
    </div>
  );
}

function Breadcrumbs({ all: { prefix, offset }, shade }: Shown) {
  const steps = prefix.match(/^.*?\/\/.*?\/|[^/]*\//g) ?? [];
  return (
    <nav class="breadcrumbs" aria-label="Folders">
      <a href={href("sections", { shade })}>All sites</a>
      {steps.map((step, n) => (
        <a key={n} href={href("sections", { prefix: steps.slice(0, n + 1).join(""), shade })}>
          {step}
        </a>
      ))}
      {offset > 0 && <span class="faint"> without its {figure(offset)} largest sections</span>}
    </nav>
  );
}

function Folder({ query, ...shown }: Shown & { query: Query }) {
  const { all, shade } = shown;
  if (all.sections.length === 0)
    return <Empty title="No pages here yet">Once pages are crawled, each folder is drawn by its size.</Empty>;
  const shades = Object.entries(SHADES).map(
    ([each, { name }]): Tab => [name, href("sections", { ...query, shade: each }), each === shade],
  );
  const link = (section: Section) => (
    <a class="url" href={targetOf(section, shown)}>
      {nameOf(section, all)}
    </a>
  );
  const columns: Column<Section>[] = [
    ["Section", link, "wide"],
    ["Pages", ({ pages }) => figure(pages), "figure"],
    ["Errors", ({ errors }) => figure(errors), "figure"],
    ["Typical age", ({ ageMs }) => duration(ageMs), "figure"],
  ];
  return (
    <>
      <div class="card">
        <div class="heading">
          <Breadcrumbs {...shown} />
          <Tabs label="Colour by" items={shades} />
        </div>
        <Picture {...shown} />
        <p class="legend">
          {SHADES[shade].legend.map((text, n) => (
            <span key={text} class={`badge ${TONES[n]}`}>
              {text}
            </span>
          ))}
          {all.sampled && <span class="faint">Estimated from a sample</span>}
        </p>
      </div>
      <div class="card flush">
        <Table rows={all.sections} columns={columns} keyOf={keyOf} />
      </div>
    </>
  );
}

export function SectionsView({ query }: { query: Query }) {
  useTitle(query.prefix, "Sections");
  const feed = useFeed("sections", { prefix: query.prefix, offset: query.offset });
  const shade = query.shade === "age" ? "age" : "errors";
  return (
    <>
      <PagesHeading current="sections" />
      <Loaded feed={feed}>{({ value }) => value && <Folder all={value} shade={shade} query={query} />}</Loaded>
    </>
  );
}
