export type Child = Node | string | number | null | undefined | false | readonly Child[];

type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

function nodesOf(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child): (Node | string)[] => {
    if (child === null || child === undefined || child === false) return [];
    if (child instanceof Node) return [child];
    return typeof child === "object" ? nodesOf(child) : [String(child)];
  });
}

/** Makes an element. A string always becomes text: nothing in the dashboard parses markup. A function is a listener. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

const CONTROLS = "a, button, input, select, summary";

/** Replaces what an element holds, and keeps the keyboard's place in it. */
export function fill(element: Element, ...children: Child[]): void {
  const keyOf = (control: Element): string =>
    control.getAttribute("aria-label") ?? control.getAttribute("href") ?? control.textContent;
  const focused = document.activeElement;
  const key = focused && focused !== element && element.contains(focused) ? keyOf(focused) : null;
  element.replaceChildren(...nodesOf(children));
  if (key === null) return;
  [...element.querySelectorAll<HTMLElement>(CONTROLS)]
    .find((control) => keyOf(control) === key)
    ?.focus({ preventScroll: true });
}
