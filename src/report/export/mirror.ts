import { lstat, mkdir, open, opendir, readFile, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { LRUCache } from "lru-cache";
import { CrawliteError } from "../../model/errors.js";
import { roleOf } from "../../model/page.js";
import { counted } from "../../parse/units.js";
import { dropParameters, normalizeUrl } from "../../parse/url.js";
import { Extractions } from "../../policy/extraction-rules.js";
import type { StoredPage } from "../../store/pages.js";
import { checkFilter, type PageFilter } from "../filter.js";
import { explainWrite } from "../output/output.js";
import { printable, printableJson } from "../output/printable.js";
import { PageView } from "../page-view.js";
import { storedPages } from "../records.js";
import { isoOf, type Source } from "../source.js";
import { markdownOf } from "../markdown.js";
import { mirrorPath } from "./mirror-path.js";

/** How a mirror knows its own files, with no list of them that a kill could leave behind the times. */
const HEAD = /^---\r?\ngenerator: crawlite\r?\nurl: "([^\n]*)"\r?\n/;
const MOST_CACHED = 50_000;

/** Whether a page's role is one that the mirror holds. */
type Belongs = (page: Parameters<typeof roleOf>[0]) => boolean;

/** Brings a folder of Markdown up to date. Gives the number of pages that it holds of those that pass the filter. */
export async function writeMirror(source: Source, filter: PageFilter, folder: string): Promise<number> {
  const extractions = new Extractions(source.settings);
  const hasAll = filter.allPages ?? source.settings.allPages;
  const belongs: Belongs = (page) => hasAll || roleOf(page) === "content";
  const relink = linker(source, filter, belongs);
  const inTheWay: string[] = [];
  let pages = 0;
  try {
    await mkdir(folder, { recursive: true });
    for await (const page of storedPages(source, filter, true)) {
      if (page.presence !== "live" || !belongs(page)) continue;
      const view = new PageView(page);
      const path = mirrorPath(page.url);
      const markdown = await markdownOf(view, (links) => relink(links, path));
      if (markdown === null) continue;
      const text = `${frontMatter(page, view.fields(extractions.for(page.url)))}\n${printable(markdown)}\n`;
      if (await put(folder, path, text)) pages++;
      else inTheWay.push(path);
    }
    await removeGone(source, belongs, folder, "");
  } catch (error) {
    throw explainWrite(error, folder);
  }
  if (inTheWay.length === 0) return pages;
  const what = `${counted(inTheWay.length, "page")} not written, since a file that is not crawlite's is in the way`;
  throw new CrawliteError(`${what}, as of ${join(folder, inTheWay[0] ?? "")}. Move that, and export again.`);
}

/** Nothing in it changes with a mere revisit. */
function frontMatter({ url, content }: StoredPage, fields: object | null): string {
  const { title, description, language, at = 0 } = content ?? {};
  const facts = Object.entries({ url, title, description, language, changed: isoOf(at), fields });
  // JSON is YAML too.
  const lines = facts.flatMap(([name, value]) => (value ? `${name}: ${printableJson(value)}\n` : []));
  return `---\ngenerator: crawlite\n${lines.join("")}---\n`;
}

/** Links to pages of the mirror, even through redirects and copies, become relative. */
function linker(
  { store, settings, now }: Source,
  filter: PageFilter,
  belongs: Belongs,
): (links: string[], from: string) => Promise<Map<string, string>> {
  const { matches } = checkFilter(filter, now);
  const cache = new LRUCache<string, string>({ max: MOST_CACHED });
  const pathOf = async (start: string): Promise<string | null> => {
    let url: string | null = start;
    for (let hops = 0; url !== null && hops < 10; hops++) {
      const record = await store.urls.url(url);
      if (record?.isLive && record.hasBody && belongs(record)) return matches(url) ? mirrorPath(url) : null;
      const plain = dropParameters(url, settings.dropParams);
      url = record?.redirectTo ?? record?.copyOf ?? (plain === url ? null : plain);
    }
    return null;
  };
  return async (links, from) => {
    const replacements = new Map<string, string>();
    for (const link of links) {
      const url = normalizeUrl(link);
      if (url === null) continue;
      if (!cache.has(url)) cache.set(url, (await pathOf(url)) ?? "");
      const path = cache.get(url);
      if (!path) continue;
      const { hash } = new URL(link);
      const relative = encodeURI(posix.relative(posix.dirname(`/${from}`), `/${path}`));
      replacements.set(link, path === from && hash ? hash : relative + hash);
    }
    return replacements;
  };
}

/** Gives false if something that is not the mirror's is in the way, such as a link that would lead out of the folder. */
async function put(folder: string, path: string, text: string): Promise<boolean> {
  let at = folder;
  for (const name of path.split("/").slice(0, -1)) {
    at = join(at, name);
    const found = await lstat(at).catch(() => null);
    if (!found) await mkdir(at);
    else if (!found.isDirectory()) return false;
  }
  const file = join(folder, path);
  const found = await lstat(file).catch(() => null);
  const old = found?.isFile() ? await readFile(file, "utf8") : "";
  if (old === text) return true;
  if (found && !HEAD.test(old)) return false;
  const partial = join(at, ".crawlite.partial");
  await rm(partial, { force: true });
  await writeFile(partial, text, { flag: "wx" });
  await rename(partial, file);
  return true;
}

/** Removes the files of this crawl's pages that are gone, moved, forgotten or no longer content. Says whether it removed any. */
async function removeGone(source: Source, belongs: Belongs, folder: string, prefix: string): Promise<boolean> {
  let removed = false;
  for await (const entry of await opendir(join(folder, prefix))) {
    const path = prefix + entry.name;
    const file = join(folder, path);
    if (entry.isDirectory() && !entry.name.startsWith(".") && (await removeGone(source, belongs, folder, `${path}/`))) {
      removed = true;
      // It stays if anything is left in it.
      await rmdir(file).catch(() => undefined);
    } else if (entry.isFile() && path.endsWith(".md")) {
      const url = await urlIn(file);
      const record =
        url !== null && mirrorPath(url) === path.normalize("NFC") ? await source.store.urls.url(url) : null;
      if (!record || (record.isLive && belongs(record))) continue;
      // A page that has lost its record still has the change that says so.
      if (!record.hadContent && (await source.store.history.changesOf(record.id)).length === 0) continue;
      await rm(file);
      removed = true;
    }
  }
  return removed;
}

async function urlIn(path: string): Promise<string | null> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read().finally(() => file.close());
  return normalizeUrl(HEAD.exec(buffer.toString("utf8", 0, bytesRead))?.[1]?.replaceAll("\\\\", "\\") ?? "");
}
