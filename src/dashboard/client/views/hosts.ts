import type { HostRow } from "../../../index.js";
import { act, href } from "../api.js";
import { type Child, fill, h } from "../dom.js";
import { live, POLL_MS, refresh, type ViewInput } from "../live.js";
import { badge, empty, filters, heading, link, note, pager, problem, table, time } from "../widgets.js";
import { counted, duration, figure } from "../words.js";

const ROBOTS: Record<HostRow["robots"], string> = {
  unread: "Not read yet",
  found: "Obeyed",
  none: "None",
  private: "Private address",
  ignored: "Ignored",
};
const GAPS: Record<HostRow["gapBy"], string> = { delay: "", "crawl-delay": "Crawl-delay", backoff: "slowed down" };

function nameOf({ origin, error }: HostRow): Child {
  return [link(href("pages", { part: `${origin}/` }), origin, "url"), error && h("p", "note bad", error)];
}

function politeness({ pausedUntil, gapMs, gapBy }: HostRow): Child {
  if (pausedUntil) return [badge("offline", "Paused"), note("until ", time(pausedUntil))];
  return [gapMs === 0 ? "No gap" : duration(gapMs), GAPS[gapBy] && note(GAPS[gapBy])];
}

export function hostsView({ query, signal }: ViewInput): Child {
  const outcome = h("div", { class: "outcome", role: "status" });
  const tell = (action: Promise<string>): void =>
    void action
      .then(
        (text) => fill(outcome, h("p", {}, text)),
        (error: unknown) => fill(outcome, problem(error)),
      )
      .then(refresh);

  const priority = ({ origin, priority: value }: HostRow): Child => {
    const input = h("input", { type: "number", step: 1, required: true, value, "aria-label": `Priority of ${origin}` });
    const button = h("button", { "aria-label": `Set the priority of ${origin}` }, "Set");
    const submit = (event: Event): void => {
      event.preventDefault();
      button.focus();
      const saved = act("priority", { origin, priority: input.value });
      tell(saved.then(() => `${new URL(origin).hostname} now has priority ${input.value}.`));
    };
    return h("form", { class: "inline", submit }, input, button);
  };
  const retry = (text: string, origin?: string): HTMLElement => {
    const click = (): void =>
      tell(act("requeue", { origin }).then(({ requeued }) => `${counted(requeued, "failed page")} made due now.`));
    return h("button", { click, "aria-label": origin && `Requeue the failures of ${origin}` }, text);
  };
  const failures = ({ failed, origin }: HostRow): Child =>
    failed === 0 ? "0" : h("span", "inline", retry("Requeue", origin), h("b", "bad", figure(failed)));

  const list = live("hosts", { query, signal, everyMs: POLL_MS }, ({ value }) => {
    if (!value) return null;
    if (value.rows.length === 0) {
      return query.part || query.troubled
        ? empty("No host matches", "Try a wider filter.")
        : empty("No hosts yet", "Add one with ", h("code", {}, "crawlite seed add https://example.com"), ".");
    }
    const rows = table(value.rows, [
      ["Host", nameOf, "wide"],
      ["Priority", priority],
      ["Pace", politeness],
      ["robots.txt", ({ robots }) => ROBOTS[robots]],
      ["Crawled", (host) => figure(host.crawled), "figure"],
      ["Queued", (host) => figure(host.queued), "figure"],
      ["Due", (host) => figure(host.due), "figure"],
      ["Failed", failures, "figure"],
    ]);
    return [
      h("div", "card flush", rows),
      pager("hosts", query, "offset", value.more && Number(query.offset ?? 0) + value.rows.length),
    ];
  });
  return [
    heading("Hosts", retry("Requeue all failures")),
    filters("hosts", query, [
      { name: "part", label: "Host contains", type: "search" },
      { name: "troubled", label: "With errors", type: "checkbox" },
    ]),
    outcome,
    list,
  ];
}
