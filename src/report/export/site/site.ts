import { setImmediate } from "node:timers/promises";
import { counted } from "../../../parse/units.js";
import type { PlacedPage } from "../../../store/indexes/mirror-rows.js";
import { PageView } from "../../page-view.js";
import type { Source } from "../../source.js";
import { pagesAt } from "../../stored-pages.js";
import { checkTime, isoOf, type Time } from "../../time.js";
import { FileCopies } from "../folder/file-copies.js";
import { hashedPath, pagePath, START_PAGE } from "../folder/paths.js";
import { type FolderOptions, type FolderUpdate, updateFolder } from "../folder/update.js";
import { MARKS } from "./head.js";
import { type Absent, detailOf, layOutSite } from "./layout.js";
import { SiteMaker } from "./maker.js";
import { startPage } from "./start-page.js";

interface SiteOptions extends FolderOptions {
  at?: Time | undefined;
  scripts?: boolean | undefined;
  onWarning?: ((message: string) => void) | undefined;
}

/** Brings an offline copy up to date. Gives the number of pages that it holds of those that pass the filter. */
export async function writeSite(source: Source, options: SiteOptions, root: string): Promise<number> {
  const at = checkTime("--at", options.at, source.now);
  return updateFolder(source, options, { root, marks: MARKS }, async (update) => {
    const { layout, folder, index } = update;
    const absent = await layOutSite(update, at);
    const maker = new SiteMaker(update, { scripts: options.scripts ?? true });
    const copies = new FileCopies(update, "");
    for await (const pages of layout.pages()) await writePages(pages, update, maker, copies);
    if (!folder.put(START_PAGE, await startPage(layout, at))) update.blocked(START_PAGE, "files");

    const isStale = async (url: string, path: string): Promise<boolean> =>
      index.page(url)?.path !== path && layout.hasHad(url);
    // A reader's own copy of a page starts like the page, and has another name.
    const isOwn = (url: string, path: string): boolean => path === pagePath(url) || path === hashedPath(url, "html");
    await folder.sweep(
      (path) => index.hasPath(path) || copies.has(path),
      async (url, path) => isOwn(url, path) && isStale(url, path),
    );
    await copies.copyUsed(maker);
    await copies.sweep(isStale);
    for (const warning of warningsOf(update, absent, at)) options.onWarning?.(warning);
    return update.held;
  });
}

async function writePages(pages: PlacedPage[], update: FolderUpdate, maker: SiteMaker, copies: FileCopies) {
  const plans = pages.flatMap((page) => {
    if (!page.isDue) return [];
    const { id: pageId, url, path, version } = page;
    const { form, number, isLatest } = detailOf(page);
    const inputs = update.inputsOf(maker.inputs, path, version);
    return { kind: "site page" as const, url, path, inputs, form, pageId, number, isLatest };
  });
  for (const { url, form } of plans) if (form === "file") update.used.add(url);
  const outdated = [
    ...update.outdated(plans.filter(({ form }) => form === "html")),
    ...copies.outdated(plans.filter(({ form }) => form === "text")),
  ];
  const byId = new Map(outdated.map((plan) => [plan.pageId, plan]));
  for await (const page of pagesAt(update.source.store, outdated, true)) {
    const [plan, response] = [byId.get(page.id), new PageView(page).stored];
    if (!plan || !response) continue;
    const made = await maker.page(plan, response);
    if (plan.form === "html") update.writePage(made);
    else await copies.write(made);
    await setImmediate();
  }
}

function warningsOf(
  { layout, held }: FolderUpdate,
  { unstored, pruned, assets }: Absent,
  at: number | undefined,
): string[] {
  const then = at === undefined ? "" : isoOf(at);
  return [
    unstored > 0 &&
      `The copy lacks ${counted(unstored, "page")} whose HTML was not stored. Crawl with --store html, which takes effect as pages are revisited.`,
    pruned > 0 && `The copy lacks ${counted(pruned, "page")} of which no version is kept from ${then}.`,
    then !== "" && layout.due + unstored + pruned === 0 && `The crawl has no page for the copy from ${then}.`,
    held > 0 && assets && "The crawl has stored no images or styles, so the copy has none. Add --assets to the crawl.",
  ].filter((warning) => warning !== false);
}
