import { posix } from "node:path";
import type { Fields } from "../../model/page.js";
import type { ExtractionRules } from "../../parse/content/page-content.js";
import { shortHash } from "../../parse/hash.js";
import { linksOf, markdownOf } from "../../parse/markdown/markdown.js";
import { Routes } from "../../parse/routes.js";
import { routeIn } from "../../parse/url.js";
import type { KnownFile } from "../../store/mirror-index.js";
import type { StoredPage } from "../../store/pages.js";
import { printable, printableJson } from "../output/printable.js";
import { PageView } from "../page-view.js";
import { isoOf } from "../source.js";
import type { LookUp, PageJob, Task } from "../threads/task.js";

export interface FileJob extends PageJob, Pick<KnownFile, "url" | "inputs"> {
  path: string;
  extraction: ExtractionRules;
  /** The patterns of `--render`, which say what hash routes are pages. */
  render: readonly string[];
}

export interface MadeFile extends Omit<KnownFile, "layout" | "stamp"> {
  path: string;
  bytes: Uint8Array;
}

/** Makes a page's file. It looks up the path of each page that it links to. */
export const MIRROR_FILE: Task<FileJob, MadeFile | null> = { name: "mirror", run: makeFile };

export function targetsHash(paths: readonly (string | null)[]): string {
  return shortHash(paths.join("\n"));
}

async function makeFile(job: FileJob, pathsOf: LookUp): Promise<MadeFile | null> {
  const { page, rules, extraction, url, inputs, path } = job;
  const view = new PageView(page);
  const content = view.mainContent(rules);
  if (!content) return null;
  const routes = new Routes(job.render);
  // Most links of a manual differ only in their fragments.
  const addresses = new Set(linksOf(content).map((link) => splitFragment(link, routes)[0]));
  const urlOf = new Map(Array.from(addresses, (address) => [address, routes.normalize(address)]));
  const urls = [...new Set(urlOf.values())].filter((each) => each !== null);
  const paths = urls.length > 0 ? await pathsOf(urls) : [];
  const folder = posix.dirname(`/${path}`);
  const relatives = paths.map((other) => other && encodeURI(posix.relative(folder, `/${other}`)));
  const indexOf = new Map<string | null | undefined, number>(urls.map((each, n) => [each, n]));
  const relink = (link: string): string | undefined => {
    const [address, fragment] = splitFragment(link, routes);
    const n = indexOf.get(urlOf.get(address)) ?? -1;
    if (!relatives[n]) return undefined;
    return paths[n] === path && fragment ? fragment : relatives[n] + fragment;
  };
  const markdown = markdownOf(content, relink, { anchors: true });
  const bytes = Buffer.from(`${frontMatter(page, view.fields(extraction))}\n${printable(markdown)}\n`);
  return { url, inputs, path, bytes, hash: shortHash(bytes), links: urls.join("\n"), targets: targetsHash(paths) };
}

/** The fragment has its `#`, unless it is empty. A route that is a page belongs to the address. */
function splitFragment(link: string, routes: Routes): [address: string, fragment: string] {
  const isRouted = !routes.isEmpty && routeIn(link) !== "" && routes.normalize(link)?.includes("#");
  const at = link.indexOf("#", isRouted ? link.indexOf("#") + 1 : 0);
  return at < 0 ? [link, ""] : [link.slice(0, at), at === link.length - 1 ? "" : link.slice(at)];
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
    const [address, fragment] = splitFragment(link, Routes.NONE);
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
