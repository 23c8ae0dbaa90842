import { onActivity, stateOf, watchActivity } from "./activity.js";
import { address, href } from "./api.js";
import { type Child, fill, h } from "./dom.js";
import type { ViewInput } from "./live.js";
import { themeButton } from "./theme.js";
import { changesView } from "./views/changes.js";
import { hostsView } from "./views/hosts.js";
import { overviewView } from "./views/overview.js";
import { pageView } from "./views/page.js";
import { pagesView, searchView } from "./views/pages.js";
import { problemsView } from "./views/problems.js";
import { sectionsView } from "./views/sections.js";
import { empty, link, problem } from "./widgets.js";
import { sentence } from "./words.js";

const TABS = ["overview", "hosts", "changes", "pages", "problems"] as const;

/** By the name in the address: the tab that it is under, and what it shows. */
const VIEWS = new Map<string, [tab: (typeof TABS)[number], draw: (input: ViewInput) => Child]>([
  ["overview", ["overview", overviewView]],
  ["hosts", ["hosts", hostsView]],
  ["changes", ["changes", changesView]],
  ["pages", ["pages", pagesView]],
  ["search", ["pages", searchView]],
  ["sections", ["pages", sectionsView]],
  ["page", ["pages", pageView]],
  ["problems", ["problems", problemsView]],
]);

const main = h("main", { tabindex: -1 });
const trouble = h("div", "trouble");
const links = TABS.map((tab) => link(href(tab), sentence(tab)));
const state = h("span", { class: "state", role: "status" });
const name = h("span", "name");
let leave = new AbortController();
let shown: string | null = null;

function show(): void {
  leave.abort();
  leave = new AbortController();
  const [, view = "", search = ""] = /^#?\/?([^?]*)(.*)$/s.exec(location.hash) ?? [];
  const [tab, draw] = VIEWS.get(view || "overview") ?? [];
  for (const [n, each] of links.entries()) each.ariaCurrent = TABS[n] === tab ? "page" : null;
  document.title = `${sentence(tab ?? "not found")} · crawlite`;
  const input = { query: Object.fromEntries(new URLSearchParams(search)), signal: leave.signal };
  const wasInMain = main.contains(document.activeElement);
  fill(main, draw ? draw(input) : empty("There is no such view", "Pick one from the menu."));
  if (shown !== null && (view !== shown || wasInMain) && !main.contains(document.activeElement))
    main.focus({ preventScroll: true });
  scrollTo(0, 0);
  shown = view;
}

document.body.append(
  h("button", { class: "skip", click: () => main.focus() }, "Skip to the content"),
  h(
    "header",
    {},
    link(href("overview"), [h("img", { src: address("/icon.svg"), alt: "" }), "crawlite"], "brand"),
    h("nav", { "aria-label": "Views" }, links),
    h("div", "aside", name, state, themeButton()),
  ),
  trouble,
  main,
);
onActivity((activity) => {
  const text = activity ? stateOf(activity) : "Offline";
  if (state.textContent !== text) state.textContent = text;
  state.dataset.state = text;
  if (!activity) return;
  name.textContent = name.title = activity.name;
  fill(trouble);
});
watchActivity((error) => trouble.firstChild ?? fill(trouble, problem(error)));
addEventListener("hashchange", show);
show();
