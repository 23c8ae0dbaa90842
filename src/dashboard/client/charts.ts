import uPlot from "uplot";
import type { Survey } from "../../index.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../parse/units.js";
import { h } from "./dom.js";
import { link, list } from "./widgets.js";
import { counted, figure, moment } from "./words.js";

const LEGEND_HEIGHT = 28;

export interface Bar {
  label: string;
  value: number;
  tone: string;
  target?: string;
}

export function bars(rows: readonly Bar[]): HTMLElement {
  const most = Math.max(1, ...rows.map(({ value }) => value));
  const lines = rows.map(({ label, value, tone, target }) => {
    const bar = h("span", `bar ${tone}`);
    bar.style.width = value === 0 ? "0" : `max(3px, ${(100 * value) / most}%)`;
    return [
      target ? link(target, label) : h("span", {}, label),
      h("span", "track", bar),
      h("span", "figure", figure(value)),
    ];
  });
  return list("ul", "bars", lines);
}

function tickLabel(at: number, stepMs: number): string {
  if (stepMs >= DAY) return new Date(at).toLocaleString(undefined, { month: "short", day: "numeric" });
  return new Date(at).toLocaleString(undefined, {
    weekday: stepMs >= HOUR ? "short" : undefined,
    hour: "2-digit",
    minute: "2-digit",
    second: stepMs < MINUTE ? "2-digit" : undefined,
    fractionalSecondDigits: stepMs < SECOND ? 3 : undefined,
  });
}

/** A chart of pages over time that follows its width and the colour scheme, and is given new points in place. */
export function growthChart(signal: AbortSignal): { element: HTMLElement; show(points: Survey["growth"]): void } {
  const sample = h("span", { hidden: true });
  const element = h("div", { class: "chart", role: "img" }, sample);
  // A canvas cannot read a variable of the style sheet, so an element resolves it.
  const colour = (name: string) => (): string => {
    sample.style.color = `var(${name})`;
    return getComputedStyle(sample).color;
  };
  const axis = { stroke: colour("--faint"), font: "12px system-ui, sans-serif", ticks: { show: false } };
  const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  const plot = new uPlot(
    {
      width: 300,
      height: 200,
      ms: 1,
      padding: [10, 36, 0, 0],
      cursor: { y: false, drag: { x: false } },
      scales: { y: { range: (_plot, _least, most) => [0, Math.max(1, most * 1.05)] } },
      axes: [
        {
          ...axis,
          space: 110,
          size: 30,
          grid: { show: false },
          values: (_plot, ticks, _n, _space, stepMs) => ticks.map((at) => tickLabel(at, stepMs)),
        },
        {
          ...axis,
          grid: { stroke: colour("--line"), width: 1 },
          values: (_plot, ticks) => ticks.map((n) => (Number.isInteger(n) ? short.format(n) : "")),
        },
      ],
      series: [
        { label: "Time", value: (_plot, at: number | null) => (at === null ? "–" : moment(at)) },
        {
          label: "Pages",
          stroke: colour("--accent"),
          fill: colour("--accent-wash"),
          width: 2,
          value: (_plot, n: number | null) => (n === null ? "–" : figure(n)),
        },
      ],
    },
    [[], []],
    element,
  );
  const watcher = new ResizeObserver(() =>
    plot.setSize({ width: element.clientWidth, height: Math.max(1, element.clientHeight - LEGEND_HEIGHT) }),
  );
  watcher.observe(element);
  const redraw = (): void => plot.redraw(true, true);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal });
  document.addEventListener("themechange", redraw, { signal });
  signal.addEventListener("abort", () => {
    watcher.disconnect();
    plot.destroy();
  });
  return {
    element,
    show(points) {
      const [first] = points;
      const all = first ? [{ at: first.at - 1, pages: 0 }, ...points] : [];
      element.setAttribute("aria-label", `Pages over time, rising to ${counted(points.at(-1)?.pages ?? 0, "page")}`);
      plot.setData([all.map(({ at }) => at), all.map(({ pages }) => pages)]);
    },
  };
}
