import type { Query } from "../routes.js";
import { href } from "./api.js";
import { type Child, h } from "./dom.js";
import { moment, plain, sentence } from "./words.js";

const TONES: Readonly<Record<string, string>> = {
  ok: "good",
  added: "good",
  back: "good",
  done: "good",
  changed: "info",
  queued: "info",
  redirect: "info",
  moved: "warn",
  missing: "warn",
  offline: "warn",
  "signed-out": "warn",
  killed: "warn",
  gone: "bad",
  failed: "bad",
  disk: "bad",
};

export function badge(kind: string, text: Child = kind): HTMLElement {
  return h("span", `badge ${TONES[kind] ?? ""}`, text);
}

export function link(target: string, text: Child, kind?: string): HTMLElement {
  return h("a", { class: kind, href: target }, text);
}

export function note(...text: Child[]): HTMLElement {
  return h("p", "faint note", text);
}

export function list(tag: "ul" | "ol", kind: string, items: readonly Child[]): HTMLElement {
  const entries = items.map((item) => h("li", {}, item));
  return h(tag, kind, entries);
}

/** A view's title, with controls beside it. */
export function heading(title: string, beside: Child): HTMLElement {
  return h("div", "heading", h("h1", {}, title), beside);
}

export function card(title: Child, ...content: Child[]): HTMLElement {
  return h("section", "card", h("h2", {}, title), content);
}

export function empty(title: string, ...advice: Child[]): HTMLElement {
  return h("div", "empty", h("strong", {}, title), h("p", {}, advice));
}

export function problem(error: unknown): HTMLElement {
  return h("p", { class: "problem", role: "alert" }, sentence(error instanceof Error ? error.message : String(error)));
}

export function time(iso: string | null): Child {
  return iso && h("time", { datetime: iso, title: iso }, moment(iso));
}

/** A link to a URL's own view. */
export function pageLink(url: string): HTMLElement {
  return link(href("page", { url }), url, "url");
}

export function titled(url: string, title: string | null | undefined): Child {
  if (!title) return pageLink(url);
  return [link(href("page", { url }), plain(title), "title"), h("span", "url faint", url)];
}

export type Column<Row> = [heading: string, cell: (row: Row) => Child, kind?: "figure" | "wide"];

/** In a narrow window each row becomes a block, and its cells show their headings. */
export function table<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): HTMLElement {
  const head = columns.map(([name, , kind]) => h("th", { class: kind, scope: "col" }, name));
  const cellsOf = (row: Row): Child =>
    columns.map(([name, cell, kind]) => h("td", { class: kind, "data-heading": name }, cell(row)));
  const body = rows.map((row) => h("tr", {}, cellsOf(row)));
  return h("div", "scroll", h("table", "rows", h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

type Tab = readonly [name: string, target: string, isCurrent: boolean];

export function tabs(label: string, items: readonly Tab[]): HTMLElement {
  const tab = ([name, target, isCurrent]: Tab) => h("a", { href: target, "aria-current": isCurrent && "page" }, name);
  return h("nav", { class: "tabs", "aria-label": label }, items.map(tab));
}

/** The `options` of a menu are its texts by value. */
type Filter =
  | { name: string; label: string; options: Readonly<Record<string, string>> }
  | { name: string; label: string; type: "search" | "checkbox" };

/** A form whose values are part of the view's address. */
export function filters(view: string, query: Query, fields: readonly Filter[], button = "Filter"): HTMLElement {
  const submit = (event: Event): void => {
    event.preventDefault();
    location.hash = href(view, Object.fromEntries(new FormData(form)) as Query);
  };
  const controls = fields.map((field) => {
    const { name, label } = field;
    const value = query[name] ?? "";
    if ("options" in field) {
      const options = Object.entries(field.options).map(([each, text]) =>
        h("option", { value: each, selected: each === value }, text),
      );
      return h("select", { name, "aria-label": label, change: submit }, options);
    }
    if (field.type === "search")
      return h("input", { type: "search", name, value, placeholder: label, "aria-label": label });
    const box = h("input", { type: "checkbox", name, checked: value !== "", "aria-label": label, change: submit });
    return h("label", {}, box, label);
  });
  const form = h("form", { class: "filters", role: "search", submit }, controls, h("button", {}, button));
  return form;
}

/** `key` is the part of the address that says where a page of the list starts, and `next` its value for the next. */
export function pager(view: string, query: Query, key: string, next: number | undefined | false): Child {
  if (!query[key] && !next) return null;
  const to = (text: string, start?: string): Child => link(href(view, { ...query, [key]: start }), text, "button");
  const buttons = [query[key] ? to("First") : null, next ? to("Next", String(next)) : null];
  return h("nav", { class: "pager", "aria-label": "More rows" }, buttons);
}
