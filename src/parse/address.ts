import { unescape } from "node:querystring";
import { folded } from "./content/words.js";
import { splitUrl } from "./url.js";

/** The path and query of a URL, decoded and in the parts by which its meaning is judged. */
export interface Address {
  /** The first label of its host's name. */
  subdomain: string;
  /** None is empty, and the last has no extension. */
  segments: string[];
  /** In lower case and without its dot; empty if there is none. */
  extension: string;
  parameters: { name: string; value: string }[];
}

/** Nothing that says what a URL is for comes later than this. */
const MOST_CHARS = 2000;

export function addressOf(url: string): Address {
  const { host, target: whole } = splitUrl(url);
  const target = routeAsPath(whole.slice(0, MOST_CHARS));
  const mark = target.indexOf("?");
  const path = mark < 0 ? target : target.slice(0, mark);
  const extension = /\.([a-z][a-z\d]{0,5})$/i.exec(path)?.[1] ?? "";
  const segments = (extension ? path.slice(0, -extension.length - 1) : path).split("/").filter(Boolean).map(decoded);
  const pairs = mark < 0 ? [] : target.slice(mark + 1).split(/[&;]/);
  const parameters = pairs.filter(Boolean).map((pair) => {
    const [name = "", ...value] = pair.replaceAll("+", " ").split("=");
    return { name: decoded(name), value: decoded(value.join("=")) };
  });
  return { subdomain: host.slice(0, host.indexOf(".")), segments, extension: extension.toLowerCase(), parameters };
}

/** `/app?lang=en#/users?id=1` says what `/app/users?id=1&lang=en` does. */
function routeAsPath(target: string): string {
  if (!target.includes("#")) return target;
  const [[path = "", ...query] = [], [route = "", ...routeQuery] = []] = target
    .split(/#!?/)
    .map((part) => part.split("?"));
  const parameters = [...routeQuery, ...query].join("&");
  return path + route + (parameters && `?${parameters}`);
}

function decoded(text: string): string {
  return text.includes("%") ? unescape(text) : text;
}

/** The words of a name or a label, in lower case and without accents. `deleteUser` is two. */
export function wordsIn(text: string): string[] {
  const spaced = /[a-z][A-Z]/.test(text) ? text.replace(/([a-z])(?=[A-Z])/g, "$1 ") : text;
  return folded(spaced).match(/[^ -~\t-\r]/.test(text) ? /[\p{L}\p{M}]+/gu : /[a-z]+/g) ?? [];
}

/** A set of the words in a list, as `wordsIn` gives them. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(folded(list).trim().split(/\s+/));
}
