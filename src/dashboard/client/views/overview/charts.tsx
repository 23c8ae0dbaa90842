import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Survey } from "../../../../index.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../../../parse/units.js";
import { counted, figure, moment } from "../../words.js";

const LEGEND_HEIGHT = 28;

export interface Bar {
  label: string;
  value: number;
  tone: string;
  target?: string;
}

export function Bars({ rows }: { rows: readonly Bar[] }) {
  const most = Math.max(1, ...rows.map(({ value }) => value));
  return (
    <ul class="bars">
      {rows.map(({ label, value, tone, target }) => (
        <li key={label}>
          {target ? <a href={target}>{label}</a> : <span>{label}</span>}
          <span class="track">
            <span class={`bar ${tone}`} style={{ width: value === 0 ? "0" : `max(3px, ${(100 * value) / most}%)` }} />
          </span>
          <span class="figure">{figure(value)}</span>
        </li>
      ))}
    </ul>
  );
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

function plotIn(element: HTMLElement): uPlot {
  const sample = element.appendChild(document.createElement("span"));
  // A canvas cannot read a variable of the style sheet, so an element resolves it.
  const colour = (name: string) => (): string => {
    sample.style.color = `var(${name})`;
    return getComputedStyle(sample).color;
  };
  const axis = { stroke: colour("--faint"), font: "12px system-ui, sans-serif", ticks: { show: false } };
  const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  return new uPlot(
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
}

/** Pages over time. It follows its width and the colour scheme, and is given new points in place. */
export function GrowthChart({ points }: { points: Survey["growth"] }) {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const made = (plot.current = plotIn(element));
    const watcher = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: Math.max(1, element.clientHeight - LEGEND_HEIGHT) }),
    );
    watcher.observe(element);
    const leave = new AbortController();
    const redraw = (): void => made.redraw(true, true);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal: leave.signal });
    document.addEventListener("themechange", redraw, { signal: leave.signal });
    return () => {
      leave.abort();
      watcher.disconnect();
      made.destroy();
    };
  }, []);
  useLayoutEffect(() => {
    const [first] = points;
    const all = first ? [{ at: first.at - 1, pages: 0 }, ...points] : [];
    plot.current?.setData([all.map(({ at }) => at), all.map(({ pages }) => pages)]);
  }, [points]);
  const label = `Pages over time, rising to ${counted(points.at(-1)?.pages ?? 0, "page")}`;
  return <div class="chart" role="img" aria-label={label} ref={box} />;
}
