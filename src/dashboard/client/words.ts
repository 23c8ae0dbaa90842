import { DAY, HOUR, MINUTE, SECOND } from "../../parse/units.js";

export { counted, withCommas as figure } from "../../parse/units.js";

const UNITS = Object.entries({ d: DAY, h: HOUR, min: MINUTE, s: SECOND });

/** In its largest unit, with a decimal where that says something. */
export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? ["ms", 1];
  return `${Number((ms / size).toFixed(ms < 10 * size && size > 1 ? 1 : 0))} ${unit}`;
}

export function moment(at: string | number): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A site's text, without the characters that would turn the order of what follows round. */
export function plain(text: string): string {
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "");
}
