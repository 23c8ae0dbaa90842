import { splitUrl } from "../../parse/url.js";

const NUMBERED_NAME = /^[a-z_-]*\d[\d_.-]*(?:\.[a-z]+)?$/i;
const NUMERIC_PARAMETER = /[?&]([a-z_]{1,20})=-?\d{1,6}(?:&|$)/i;

/**
 * Names the family of a URL: its first two path segments less their numbers, whether more follow, and its first
 * numeric parameter. It is coarse on purpose, since one page with something to say keeps its whole family alive.
 */
export function shapeOf(url: string): string {
  const { target } = splitUrl(url);
  const mark = target.indexOf("?");
  const segments = (mark < 0 ? target : target.slice(0, mark)).split("/", 4).slice(1);
  const parameter = mark < 0 ? undefined : NUMERIC_PARAMETER.exec(target)?.[1];
  const shapes = segments.slice(0, 2).map((segment, index) => {
    if (segment.length > 24) return "*";
    if (/\d/.test(segment)) return NUMBERED_NAME.test(segment) ? segment.replace(/\d[\d_.-]*/, "#") : "*";
    return parameter === undefined && index === segments.length - 1 ? "*" : segment;
  });
  const query = mark < 0 ? "" : `?${parameter ?? ""}`;
  return `/${shapes.join("/")}${segments.length > 2 ? "/" : ""}${query}`;
}
