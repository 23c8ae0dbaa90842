import { counted } from "../../../parse/units.js";
import { printableLine } from "../../output/printable.js";
import { isoOf } from "../../time.js";
import type { Layout } from "../folder/layout.js";
import { relativeAddress } from "../folder/targets.js";
import { START_PAGE } from "../folder/paths.js";
import { escapeMarkup } from "./edits.js";
import { firstLine, headTags } from "./head.js";
import { detailOf } from "./layout.js";

/** A browser is slow to show a longer list. */
const MOST_LISTED = 10_000;
const STYLE = `:root{color-scheme:light dark}body{font:16px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem}
ul{padding:0;list-style:none}li{margin:.3rem 0;overflow-wrap:anywhere}small{opacity:.7}#start a{font-size:1.4rem}`;

interface Item {
  url: string;
  html: string;
}

/** The page at the top of the folder: the seeds, and then all pages, since a copy has no search and some have no link. */
export async function startPage(layout: Layout, at: number | undefined): Promise<Uint8Array> {
  const [roots, others]: [Item[], Item[]] = [[], []];
  let count = 0;
  for await (const pages of layout.pages()) {
    for (const page of pages.filter(({ isWanted }) => isWanted)) {
      const { title, isRoot } = detailOf(page);
      const [list, url] = [isRoot ? roots : others, escapeMarkup(page.url)];
      const link = `<a href="${relativeAddress(START_PAGE, page.path)}">${title ? escapeMarkup(printableLine(title)) : url}</a>`;
      if (list.length < MOST_LISTED) list.push({ url: page.url, html: `<li>${link} <small>${url}</small></li>\n` });
      count++;
    }
  }
  if (roots.length === 0) roots.push(...others.splice(0, 1));
  const unlisted = count - roots.length - others.length;
  return Buffer.from(`${firstLine("")}<!DOCTYPE html>
<html lang="en"><head>${headTags(false)}
<meta name="viewport" content="width=device-width"><title>Offline copy</title><style>${STYLE}</style></head>
<body><h1>Offline copy</h1>
<p>${counted(count, "page")}${at === undefined ? "" : `, as of ${isoOf(at)}`}.</p>
<ul id="start">\n${listOf(roots)}</ul>
${others.length > 0 ? `<h2>Other pages</h2>\n<ul>\n${listOf(others)}</ul>` : ""}
${unlisted > 0 ? `<p>Not listed: ${counted(unlisted, "page")}.</p>` : ""}</body></html>
`);
}

function listOf(items: Item[]): string {
  return items
    .sort((a, b) => (a.url < b.url ? -1 : 1))
    .map(({ html }) => html)
    .join("");
}
