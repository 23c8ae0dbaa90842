import type { Rows } from "../../routes.js";
import { type Answer, href } from "../api.js";
import { type Child, h } from "../dom.js";
import { live, type ViewInput } from "../live.js";
import { badge, card, link, list, note, pageLink, time } from "../widgets.js";
import { figure, plain } from "../words.js";
import { diffOf } from "./diff.js";

type Page = NonNullable<Answer<"page">["page"]>;

function facts(rows: readonly (readonly [name: string, value: Child])[]): HTMLElement {
  const entries = rows.map(([name, value]) => (value || value === 0) && [h("dt", {}, name), h("dd", {}, value)]);
  return h("dl", "facts", entries);
}

function links({ rows, more }: Rows<string>, done = true): Child {
  const rest = !done ? "Looking for more…" : more ? `The first ${figure(rows.length)}.` : rows.length === 0 && "None.";
  return [rows.length > 0 && list("ul", "links", rows.map(pageLink)), rest && note(rest)];
}

function history(page: Page, signal: AbortSignal): Child {
  if (page.history.length === 0) return h("p", "faint", "It has never had content.");
  const entries = page.history.toReversed().map(({ id, kind, at, version, kept }) => {
    const name = `Version ${version}`;
    const other = kept ? link(href("page", { url: page.url, at }), name) : `${name}, not kept`;
    const title = version === page.version ? h("b", {}, `${name}, shown`) : other;
    return [time(at), badge(kind), h("div", {}, title), kind === "changed" && kept && diffOf(id, false, signal)];
  });
  return list("ol", "timeline dated", entries);
}

function textOf({ text, isCut }: Page): Child {
  if (!text) return h("p", "faint", "No text is stored.");
  return h("div", { class: "text", tabindex: 0, dir: "auto" }, plain(text), isCut && "…");
}

function pageOf({ why, page }: Answer<"page">, { query, signal }: ViewInput): Child {
  const { url } = why;
  const state = why.reason
    ? badge(why.reason)
    : badge(page?.state ?? why.stage, [page?.state ?? why.stage, page?.status && ` ${page.status}`]);
  const fields = Object.entries(page?.fields ?? {}).map(
    ([name, value]) => [name, plain([value ?? "No match"].flat().join(", "))] as const,
  );
  const about = facts([
    ["Error", page?.error && plain(page.error)],
    ["Redirects to", page?.redirectTo && pageLink(page.redirectTo)],
    ["Type", page?.contentType],
    ["Language", page?.language && plain(page.language)],
    ["Description", page?.description && plain(page.description)],
    ["Canonical", page?.canonical && pageLink(page.canonical)],
    ["Depth", page?.depth],
    ["Response", typeof page?.responseMs === "number" ? `${page.responseMs} ms` : null],
    ["First visit", time(page?.firstCrawledAt ?? null)],
    ["Last visit", time(page?.lastCrawledAt ?? null)],
    ["Last change", time(page?.lastChangedAt ?? null)],
    ["Next due", time(why.nextDueAt)],
  ]);
  const path = why.path.slice(0, -1);
  const linksIn = live("linksTo", { query: { url }, signal }, ({ done, value }) => links(value, done));
  const foundBy = path.length > 0 && [note("Found by way of"), list("ol", "links path", path.map(pageLink))];
  const own = [
    card("Why", h("p", {}, why.explanation), foundBy),
    page && card("Versions", history(page, signal)),
    page && card("Text", textOf(page)),
  ];
  const beside = [
    page && card("Record", about),
    fields.length > 0 && card("Fields", facts(fields)),
    card("Links in", linksIn),
    page && card("Links out", links(page.links)),
  ];
  const latest = link(href("page", { url }), "Show the latest");
  return [
    h("h1", {}, plain(page?.title ?? url)),
    h("p", "lead", state, h("a", { class: "url", href: url, rel: "noreferrer", target: "_blank" }, `${url} ↗`)),
    query.at && h("div", "outcome", h("p", {}, "As it was on ", time(query.at), ". ", latest)),
    h("div", "columns", h("div", {}, own), h("div", {}, beside)),
  ];
}

export function pageView(input: ViewInput): Child {
  return live("page", input, (answer) => pageOf(answer, input));
}
