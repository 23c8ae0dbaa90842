import { posix } from "node:path";
import type { Fields } from "../../model/page.js";
import type { ExtractionRules } from "../../parse/content/page-content.js";
import { shortHash } from "../../parse/hash.js";
import { markdownOf } from "../../parse/markdown/markdown.js";
import { Routes } from "../../parse/routes.js";
import { routeIn } from "../../parse/url.js";
import type { KnownFile } from "../../store/indexes/mirror-index.js";
import type { StoredPage } from "../../store/pages.js";
import { printable, printableJson } from "../output/printable.js";
import { PageView } from "../page-view.js";
import { isoOf } from "../source.js";
import type { PageJob, Task } from "../threads/task.js";
import { pathFinder, type TargetTable } from "./mirror-targets.js";

export interface FileJob extends PageJob, Pick<KnownFile, "url" | "inputs"> {
  path: string;
  extraction: ExtractionRules;
}

interface FileContext {
  targets: TargetTable;
  /** The patterns of `--render`, which say what hash routes are pages. */
  render: readonly string[];
}

export interface MadeFile extends Omit<KnownFile, "layout" | "stamp"> {
  path: string;
  bytes: Uint8Array;
}

/** Makes a page's file. */
export const MIRROR_FILE: Task<FileJob, MadeFile | null, FileContext> = {
  name: "mirror",
  start({ targets, render }) {
    const [pathOf, routes] = [pathFinder(targets), new Routes(render)];
    return (job) => makeFile(job, pathOf, routes);
  },
};

export function targetsHash(paths: readonly string[]): string {
  return shortHash(paths.join("\n"));
}

function makeFile(job: FileJob, pathOf: (url: string) => string, routes: Routes): MadeFile | null {
  const { page, rules, extraction, url, inputs, path } = job;
  const view = new PageView(page);
  const content = view.mainContent(rules);
  if (!content) return null;
  const folder = posix.dirname(`/${path}`);
  const paths = new Map<string, string>();
  const wayTo = (address: string): Way | null => {
    const target = routes.normalize(address);
    if (target === null) return null;
    const other = pathOf(target);
    paths.set(target, other);
    return other === "" ? null : { relative: encodeURI(posix.relative(folder, `/${other}`)), isOwn: other === path };
  };
  // Most links of a manual differ only in their fragments.
  const ways = new Map<string, Way | null>();
  const relink = (link: string): string | undefined => {
    const { address, fragment } = splitFragment(link, routes);
    let way = ways.get(address);
    if (way === undefined) ways.set(address, (way = wayTo(address)));
    if (way === null) return undefined;
    return way.isOwn && fragment ? fragment : way.relative + fragment;
  };
  const markdown = markdownOf(content, relink, { anchors: true });
  const bytes = Buffer.from(`${frontMatter(page, view.fields(extraction))}\n${printable(markdown)}\n`);
  const [links, targets] = [[...paths.keys()].join("\n"), targetsHash([...paths.values()])];
  return { url, inputs, path, bytes, hash: shortHash(bytes), links, targets };
}

/** From one file to another. */
interface Way {
  relative: string;
  isOwn: boolean;
}

/** The fragment has its `#`, unless it is empty. A route that is a page belongs to the address. */
function splitFragment(link: string, routes: Routes): { address: string; fragment: string } {
  const isRouted = !routes.isEmpty && routeIn(link) !== "" && routes.normalize(link)?.includes("#");
  const at = link.indexOf("#", isRouted ? link.indexOf("#") + 1 : 0);
  if (at < 0) return { address: link, fragment: "" };
  return { address: link.slice(0, at), fragment: at === link.length - 1 ? "" : link.slice(at) };
}

/** Nothing in it changes with a mere revisit. */
function frontMatter({ url, content }: StoredPage, fields: Fields | null): string {
  const { title, description, language, at = 0 } = content ?? {};
  const facts = Object.entries({ url, title, description, language, changed: isoOf(at), fields });
  // JSON is YAML too.
  const lines = facts.flatMap(([name, value]) => (value ? `${name}: ${printableJson(value)}\n` : []));
  return `---\ngenerator: crawlite\n${lines.join("")}---\n`;
}

/** Whether two pages have one title, the same fields and the same Markdown, with a link to either taken as one to the first. */
export function areSamePage(one: FileJob, other: FileJob): boolean {
  const relink = (link: string): string | undefined => {
    const { address, fragment } = splitFragment(link, Routes.NONE);
    return address === one.url || address === other.url ? fragment || "#" : undefined;
  };
  const says = ({ page, rules, extraction }: FileJob): string => {
    const view = new PageView(page);
    const content = view.mainContent(rules);
    const markdown = content && markdownOf(content, relink, { anchors: true });
    return JSON.stringify([page.content?.title, view.fields(extraction), markdown]);
  };
  return says(one) === says(other);
}
