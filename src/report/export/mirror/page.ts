import type { Fields } from "../../../model/page.js";
import type { ExtractionRules } from "../../../parse/content/page-content.js";
import { shortHash } from "../../../parse/hash.js";
import { markdownOf } from "../../../parse/markdown/markdown.js";
import { Routes } from "../../../parse/routes.js";
import { normalizeUrl } from "../../../parse/url.js";
import type { StoredPage } from "../../../store/pages.js";
import { printable, printableJson } from "../../output/printable.js";
import { PageView } from "../../page-view.js";
import type { PageJob, Task } from "../../threads/task.js";
import { isoOf } from "../../time.js";
import { Lookups, relativeAddress, splitFragment, Targets, type TargetTable } from "../folder/targets.js";
import type { MadeBytes, Plan } from "../folder/update.js";

export interface FileJob extends PageJob, Plan {
  extraction: ExtractionRules;
}

interface FileContext {
  table: TargetTable;
  /** The patterns of `--render`, which say what hash routes are pages. */
  render: readonly string[];
}

/** Makes a page's file. */
export const MIRROR_FILE: Task<FileJob, MadeBytes | null, FileContext> = {
  name: "mirror",
  start({ table, render }) {
    const [targets, routes] = [new Targets(table), new Routes(render)];
    return (job) => makeFile(job, new Lookups(targets), routes);
  },
};

function makeFile(job: FileJob, lookups: Lookups, routes: Routes): MadeBytes | null {
  const { page, rules, extraction, kind, url, inputs, path } = job;
  const view = new PageView(page);
  const content = view.mainContent(rules);
  if (!content) return null;
  const wayTo = (address: string): Way | null => {
    const other = routes.normalize(address);
    const target = other === null ? null : lookups.link(other);
    return target && { relative: relativeAddress(path, target.path), isOwn: target.path === path };
  };
  const picture = (source: string): string | undefined => {
    const other = normalizeUrl(source);
    const target = other === null ? null : lookups.asset(other);
    return target ? relativeAddress(path, target.path) + splitFragment(source, Routes.NONE).fragment : undefined;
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
  const markdown = markdownOf(content, relink, { anchors: true, picture });
  const bytes = Buffer.from(`${frontMatter(page, view.fields(extraction))}\n${printable(markdown)}\n`);
  return { kind, url, inputs, path, bytes, hash: shortHash(bytes), ...lookups.dependencies };
}

/** From one file to another. */
interface Way {
  relative: string;
  isOwn: boolean;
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
