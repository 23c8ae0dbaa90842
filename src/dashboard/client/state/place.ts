// Each entry of the browser's history keeps what its view showed, so that Back finds it as it was left.
import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Query } from "../../routes/query.js";

const MOST_PLACES = 50;
/** The boxes that scroll by themselves. */
const SCROLLERS = "main :is(.links, .text)";
const CONTROLS = "main :is(a, button, input, select, summary)";

class Place {
  readonly id = Math.random().toString(36);
  readonly hash = location.hash;
  readonly view: string;
  readonly query: Query;
  /** What the view's components have kept, by their own keys. */
  readonly kept = new Map<string, unknown>();
  #left: { scrollY: number; boxes: number[]; control: number } | null = null;
  /** The label of the control that led here from the same view, such as a filter. */
  #cameBy: string | null = null;

  constructor() {
    const [, view = "", search = ""] = /^#?\/?([^?]*)(.*)$/s.exec(this.hash) ?? [];
    this.view = view || "overview";
    this.query = Object.fromEntries(new URLSearchParams(search));
  }

  /** While it is still on the screen. */
  leaveFor(next: Place): void {
    const { activeElement } = document;
    const boxes = Array.from(document.querySelectorAll(SCROLLERS), (box) => box.scrollTop);
    this.#left = { scrollY, boxes, control: controls().findIndex((control) => control === activeElement) };
    next.#cameBy = next.view === this.view ? (activeElement?.ariaLabel ?? null) : null;
  }

  /** Once it has been drawn. */
  enter(): void {
    const { scrollY = 0, boxes = [], control = -1 } = this.#left ?? {};
    document.querySelectorAll(SCROLLERS).forEach((box, n) => box.scrollTo(0, boxes[n] ?? 0));
    const again = this.#cameBy === null ? undefined : controls().find(({ ariaLabel }) => ariaLabel === this.#cameBy);
    const focused = controls()[control] ?? again ?? document.querySelector("main");
    focused?.focus({ preventScroll: true });
    // A new field has its caret at the start.
    if (focused instanceof HTMLInputElement && focused.selectionStart !== null)
      focused.selectionStart = focused.value.length;
    scrollTo(0, scrollY);
  }
}

const controls = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(CONTROLS)];

/** The one that was shown last comes last. */
const places = new Map<unknown, Place>();

function placeNow(): Place {
  const known = places.get(history.state);
  const place = known?.hash === location.hash ? known : new Place();
  history.replaceState(place.id, "");
  places.delete(place.id);
  places.set(place.id, place);
  if (places.size > MOST_PLACES) places.delete(places.keys().next().value);
  return place;
}

export const PlaceContext = createContext<Place | null>(null);

/** For the one component that provides it. */
export function useCurrentPlace(): Place {
  const [{ place, isFirst }, setState] = useState(() => ({ place: placeNow(), isFirst: true }));
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    if (!isFirst) place.enter();
    const move = (): void => {
      const next = placeNow();
      place.leaveFor(next);
      setState({ place: next, isFirst: false });
    };
    addEventListener("hashchange", move);
    return () => removeEventListener("hashchange", move);
  }, [place, isFirst]);
  return place;
}

/** State that is still there when the user comes back. `key` names it within the view. */
export function useKept<Value>(key: string, first: Value): [Value, (value: Value) => void, () => Value] {
  const kept = useContext(PlaceContext)?.kept ?? new Map<string, unknown>();
  const [, redraw] = useState({});
  if (!kept.has(key)) kept.set(key, first);
  const get = (): Value => kept.get(key) as Value;
  const set = (value: Value): void => {
    kept.set(key, value);
    redraw({});
  };
  return [get(), set, get];
}
