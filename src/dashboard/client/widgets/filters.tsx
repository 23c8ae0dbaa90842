import { useRef } from "preact/hooks";
import type { Query } from "../../routes/query.js";
import { href } from "../api.js";

/** The `options` of a menu are its texts by value. A `chip` is set by a link from elsewhere, and can only be taken off. */
export type Filter = { name: string; label: string; appliesTo?: (query: Query) => boolean } & (
  | { options: Readonly<Record<string, string>> }
  | { type: "search" | "checkbox" | "chip" | "hidden" }
);

interface FiltersProps {
  view: string;
  query: Query;
  fields: readonly Filter[];
  button?: string | null;
}

/** A form whose values are part of the view's address. No redraw touches what is being typed in it. */
export function Filters({ view, query, fields, button = "Filter" }: FiltersProps) {
  const form = useRef<HTMLFormElement>(null);
  const applying = (values: Query): Filter[] => fields.filter(({ appliesTo }) => appliesTo?.(values) ?? true);
  const go = (over: Query = {}): void => {
    const values = { ...(Object.fromEntries(new FormData(form.current ?? undefined)) as Query), ...over };
    location.hash = href(view, Object.fromEntries(applying(values).map(({ name }) => [name, values[name]])));
  };

  function control(field: Filter) {
    const { name, label } = field;
    const value = query[name] ?? "";
    if ("options" in field) {
      return (
        <select key={name} name={name} aria-label={label} onChange={() => go()}>
          {Object.entries(field.options).map(([each, text]) => (
            <option key={each} value={each} selected={each === value}>
              {text}
            </option>
          ))}
        </select>
      );
    }
    if (field.type === "search")
      return <input key={name} type="search" name={name} defaultValue={value} placeholder={label} aria-label={label} />;
    if (field.type === "checkbox") {
      return (
        <label key={name}>
          <input type="checkbox" name={name} defaultChecked={value !== ""} aria-label={label} onChange={() => go()} />
          {label}
        </label>
      );
    }
    return value !== "" && <input key={name} type="hidden" name={name} value={value} />;
  }

  const chips = fields.filter((field) => "type" in field && field.type === "chip" && query[field.name]);
  const submit = (event: Event): void => {
    event.preventDefault();
    go();
  };
  return (
    <form class="filters" role="search" ref={form} onSubmit={submit}>
      {applying(query).map(control)}
      {button && <button>{button}</button>}
      {chips.length > 0 && (
        <div class="chips">
          {chips.map(({ name, label }) => (
            <button key={name} type="button" class="chip" title="Remove this filter" onClick={() => go({ [name]: "" })}>
              {label} ×
            </button>
          ))}
        </div>
      )}
    </form>
  );
}
