import type { Query } from "../routes.js";
import { type Answer, read, type ReadName } from "./api.js";
import { type Child, fill, h } from "./dom.js";
import { problem } from "./widgets.js";

/** What a view is given. Its signal comes when the user leaves it. */
export interface ViewInput {
  query: Query;
  signal: AbortSignal;
}

export const POLL_MS = 1500;
const PENDING_MS = 200;

const wakers = new Set<() => void>();

/** Has all that is kept up to date load again now. */
export function refresh(): void {
  for (const wake of wakers) wake();
}

document.addEventListener("visibilitychange", refresh);

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      wakers.delete(wake);
      resolve();
    };
    wakers.add(wake);
    setTimeout(wake, ms);
  });
}

interface Feed extends ViewInput {
  /** How often to load it again. Without this it is loaded until it is `done`. */
  everyMs?: number;
}

/** Tells `show` of each answer that differs from the last, and `fail` of each error. A hidden tab asks for nothing. */
export async function follow<Name extends ReadName>(
  name: Name,
  feed: Feed,
  show: (value: Answer<Name>) => boolean | void,
  fail: (error: unknown) => void,
): Promise<void> {
  for (let shown = ""; !feed.signal.aborted; ) {
    let isPending = false;
    try {
      const value: Answer<Name> = await read(name, feed.query);
      const text = JSON.stringify(value);
      isPending = "done" in value && !value.done;
      if (text !== shown && !feed.signal.aborted && show(value) !== false) shown = text;
    } catch (error) {
      shown = "";
      fail(error);
    }
    const waitMs = isPending ? PENDING_MS : feed.everyMs;
    if (waitMs === undefined) return;
    do await pause(waitMs);
    while (document.hidden && !feed.signal.aborted);
  }
}

/** An element that shows what a feed gives. Where `draw` gives null, it keeps what it has. */
export function live<Name extends ReadName>(name: Name, feed: Feed, draw: (value: Answer<Name>) => Child): HTMLElement {
  const element = h("div", "live", h("p", "loading", "Loading…"));
  const show = (value: Answer<Name>): boolean => {
    // What someone is typing must not be swept away.
    if (document.activeElement instanceof HTMLInputElement && element.contains(document.activeElement)) return false;
    const content = draw(value);
    if (content !== null) fill(element, content);
    return true;
  };
  void follow(name, feed, show, (error) => fill(element, problem(error)));
  return element;
}
