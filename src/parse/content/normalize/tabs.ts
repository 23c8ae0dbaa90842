import { collapsed, Element, isHeading } from "../tree.js";
import { elementsOf, findNear, shortText } from "./nodes.js";

const LIST =
  /(?:^|\s)(?:nav-tabs|nav-pills|tabbed-labels|tabs?[-_]{1,2}(?:nav|list|titles|buttons|labels)|(?:[a-z]+-)?tabs|tab)(?:\s|$)/;
const PANEL = /(?:^|\s)(?:tab-?pane|tabs?[-_]{0,2}panel|tabbed-block|tabcontent|[\w-]*Tabs-panel)(?:\s|$)/;
const LONGEST_LABEL = 100;

/** A page has its tabs' labels in one place and their panels in another. This puts each label at the top of its panel. */
export class Tabs {
  readonly #lists: Element[] = [];
  readonly #panels: Element[] = [];

  note(element: Element): void {
    const { role, className, parent } = element;
    // VitePress names only the group.
    if (className === "blocks" && parent?.className.includes("code-group"))
      for (const panel of elementsOf(element)) this.#panels.push(panel);
    else if (role === "tabpanel" || PANEL.test(className)) this.#panels.push(element);
    else if (role === "tablist" || LIST.test(className)) this.#lists.push(element);
  }

  label(): void {
    if (this.#panels.length === 0) return;
    const unlabelled = new Set(this.#panels);
    const byId = new Map(this.#panels.map((panel) => [panel.id, panel]));
    const byLabel = new Map(this.#panels.map((panel) => [panel.attribute("aria-labelledby"), panel]));
    byId.delete("");
    const near = this.#panelsByAncestor();
    for (const list of this.#lists) {
      // An accordion, or a wrapper of both labels and panels.
      if (near.has(list)) continue;
      const tabs = tabsOf(list);
      const named = tabs.map((tab) => byId.get(targetOf(tab)) ?? (tab.id === "" ? undefined : byLabel.get(tab.id)));
      const panels = named.some(Boolean) ? named : inOrder(list, tabs, near);
      for (const [at, tab] of tabs.entries()) {
        const panel = panels[at];
        if (panel && unlabelled.delete(panel)) moveLabel(tab, panel);
      }
    }
  }

  /** The panels nearest below each element, last first. */
  #panelsByAncestor(): Map<Element, Element[]> {
    const groups = new Map<Element, Element[]>();
    for (const panel of this.#panels.toReversed()) {
      const group = panel.parent && groups.get(panel.parent);
      if (group) group.push(panel);
      else if (panel.parent) groups.set(panel.parent, [panel]);
    }
    const near = new Map(groups);
    for (const [parent, group] of groups)
      for (const above of [parent.parent, parent.parent?.parent]) if (above && !near.has(above)) near.set(above, group);
    return near;
  }
}

function tabsOf(list: Element): Element[] {
  const isControl = ({ name, role }: Element): boolean => role === "tab" || /^(?:a|button|label)$/.test(name);
  const withRole = (parent: Element, levels: number): Element[] =>
    elementsOf(parent).flatMap((inner) =>
      inner.role === "tab" ? [inner] : levels > 1 ? withRole(inner, levels - 1) : [],
    );
  const tabs = withRole(list, 4);
  if (tabs.length > 0) return tabs;
  const items = elementsOf(list).filter(({ name }) => name !== "input");
  return items.map((item) => (isControl(item) ? item : (findNear(item, 2, isControl) ?? item)));
}

function targetOf(tab: Element): string {
  const link = tab.href ?? findNear(tab, 1, ({ href }) => href !== null)?.href;
  const target =
    tab.attribute("aria-controls") ?? tab.attribute("data-bs-target") ?? tab.attribute("data-target") ?? link;
  return target?.replace(/^#/, "") ?? "";
}

function inOrder(
  list: Element,
  tabs: readonly Element[],
  near: ReadonlyMap<Element, Element[]>,
): (Element | undefined)[] {
  // Links to other pages are a menu that looks like tabs.
  if (
    tabs.length === 0 ||
    tabs.some(({ href, role }) => role !== "tab" && href !== null && !/^(?:#|javascript:)/.test(href))
  )
    return [];
  let above = list.parent;
  for (let levels = 0; above !== null && levels < 3 && !near.has(above); levels++) above = above.parent;
  const panels = (above && near.get(above)) ?? [];
  if (panels.length >= tabs.length && panels[0]?.parent === list.parent) return tabs.map(() => panels.pop());
  if (panels.length === tabs.length) return tabs.map(() => panels.pop());
  // Only the chosen tab's panel is in the page.
  return panels.length === 1
    ? tabs.map((tab) => (tab.attribute("aria-selected") === "true" ? panels.pop() : undefined))
    : [];
}

function moveLabel(tab: Element, panel: Element): void {
  const label = collapsed(shortText(tab, LONGEST_LABEL) ?? "");
  // A carousel's dots are tabs too.
  if (label === "" || /^(?:(?:go to )?slide )?\d{1,2}$/i.test(label)) return;
  const heading = findNear(panel, 3, isHeading);
  const isSaid = heading !== null && collapsed(shortText(heading, LONGEST_LABEL) ?? "") === label;
  const isEmpty = shortText(panel, 0) === "" && findNear(panel, 4, ({ name }) => name === "img") === null;
  if (!isSaid && !isEmpty) {
    const title = isHeading(tab) ? tab.name : findNear(tab, 2, isHeading)?.name;
    const line = title
      ? new Element(title).append(label)
      : new Element("p").append(new Element("strong").append(label));
    panel.setChildren([Object.assign(line, { id: tab.id }), ...panel.children]);
    tab.id = "";
  }
  Object.assign(panel, { role: "tabpanel", isHidden: false });
  Object.assign(tab, { href: null }).children = [];
}
