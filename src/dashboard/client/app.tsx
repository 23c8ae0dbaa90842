import { type ComponentType, render } from "preact";
import type { Query } from "../routes/query.js";
import { address, href } from "./api.js";
import { ActivityContext, stateOf, usePolledActivity } from "./state/activity.js";
import { PlaceContext, useCurrentPlace } from "./state/place.js";
import { useTitle } from "./state/title.js";
import { ChangesView } from "./views/changes/changes.js";
import { HostsView } from "./views/hosts.js";
import { OverviewView } from "./views/overview/overview.js";
import { PageView } from "./views/pages/page.js";
import { PagesView } from "./views/pages/pages.js";
import { SearchView } from "./views/pages/search.js";
import { SectionsView } from "./views/pages/sections.js";
import { ProblemsView } from "./views/problems/problems.js";
import { Empty, Problem } from "./widgets/basics.js";
import { ThemeButton } from "./widgets/theme.js";
import { sentence } from "./words.js";

const TABS = ["overview", "hosts", "changes", "pages", "problems"] as const;

/** By the name in the address: the tab that it is under, and what it shows. */
const VIEWS = new Map<string, [tab: (typeof TABS)[number], view: ComponentType<{ query: Query }>]>([
  ["overview", ["overview", OverviewView]],
  ["hosts", ["hosts", HostsView]],
  ["changes", ["changes", ChangesView]],
  ["pages", ["pages", PagesView]],
  ["search", ["pages", SearchView]],
  ["sections", ["pages", SectionsView]],
  ["page", ["pages", PageView]],
  ["problems", ["problems", ProblemsView]],
]);

function NotFound() {
  useTitle("Not found");
  return <Empty title="There is no such view">Pick one from the menu.</Empty>;
}

function App() {
  const place = useCurrentPlace();
  const { activity, error } = usePolledActivity();
  const [current, View = NotFound] = VIEWS.get(place.view) ?? [];
  const state = error !== null ? "Offline" : activity && stateOf(activity);
  return (
    <>
      <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the content
      </button>
      <header>
        <a class="brand" href={href("overview")}>
          <img src={address("/icon.svg")} alt="" />
          crawlite
        </a>
        <nav aria-label="Views">
          {TABS.map((tab) => (
            <a key={tab} href={href(tab)} aria-current={tab === current ? "page" : undefined}>
              {sentence(tab)}
            </a>
          ))}
        </nav>
        <div class="aside">
          <span class="name" title={activity?.name}>
            {activity?.name}
          </span>
          <span class="state" role="status" data-state={state}>
            {state}
          </span>
          <ThemeButton />
        </div>
      </header>
      <div class="trouble">{error !== null && <Problem error={error} />}</div>
      <main tabIndex={-1}>
        <ActivityContext.Provider value={activity}>
          <PlaceContext.Provider value={place}>
            {activity && <View key={place.id} query={place.query} />}
          </PlaceContext.Provider>
        </ActivityContext.Provider>
      </main>
    </>
  );
}

render(<App />, document.body);
