import type { HTMLElement } from "node-html-parser";
import { isElement, linesOfEach, selectAll } from "../../parse/html/selectors.js";
import type { Candidate } from "./candidate.js";

const MOST_LINES = 12;
const MOST_CANDIDATES = 16;
const UNREAD = /^(?:head|title|script|style|template|noscript)$/;
/** Letters and dashes, and at most one short number. A name that a build or a database has made will not last. */
const STABLE_NAME = /^(?!(?:css|sc|jsx|svelte|emotion)-)[a-z][a-z_-]{1,38}(?:[A-Z][a-z]{2,})*\d?$/;

const squashed = (text: string): string => text.replace(/\s+/g, "");
const tagOf = (element: HTMLElement): string => (element.rawTagName ?? "").toLowerCase();

/**
 * Selectors for the smallest elements that hold the changing lines: first by an id or a class, then by position. Each
 * matches in most of the documents, which are versions of one page.
 */
export function elementRules(documents: readonly HTMLElement[], lines: readonly string[]): Candidate[] {
  const [named, placed] = [new Set<string>(), new Set<string>()];
  // The lines of the latest changes come first, as do their documents.
  for (const root of documents.slice(0, 3)) {
    const pathTo = pathFinder(root);
    for (const line of lines.slice(0, MOST_LINES)) {
      const path = pathTo(line);
      for (const names of path
        .map(namesOf)
        .filter((each) => each.length > 0)
        .slice(0, 2))
        for (const name of names) named.add(name);
      // The item of a list is at another place each time, and the list is not.
      for (const from of [0, 1]) if (path.length > from) placed.add(positionOf(path.slice(from)));
    }
  }
  const candidatesOf = (selectors: Set<string>, isByPosition: boolean): Candidate[] =>
    [...selectors].slice(0, MOST_CANDIDATES).flatMap((value) => {
      const matches = value === "" ? [] : documents.map((root) => selectAll(root, value));
      if (2 * matches.filter((each) => each.length > 0).length < documents.length) return [];
      const held = new Set(matches.flatMap((each) => linesOfEach(each).flat()));
      return { option: "ignoreSelector", value, isByPosition, hides: (line: string) => held.has(line) };
    });
  return [...candidatesOf(named, false), ...candidatesOf(placed, true)];
}

/** Gives the elements within the body that hold a line, the smallest first. */
function pathFinder(root: HTMLElement): (line: string) => HTMLElement[] {
  const texts = new Map<HTMLElement, string>();
  const textOf = (element: HTMLElement): string => {
    const text = texts.get(element) ?? squashed(element.text);
    texts.set(element, text);
    return text;
  };
  return (line) => {
    const wanted = squashed(line);
    const holderIn = (parent: HTMLElement): HTMLElement | undefined => {
      const holders = parent.childNodes
        .filter(isElement)
        .filter((child) => !UNREAD.test(tagOf(child)) && textOf(child).includes(wanted));
      return holders.find((child) => textOf(child) === wanted) ?? holders[0];
    };
    const path: HTMLElement[] = [];
    for (let holder = holderIn(root); holder; holder = holderIn(holder)) path.push(holder);
    return path.filter((element) => !/^(?:html|body)$/.test(tagOf(element))).reverse();
  };
}

function namesOf(element: HTMLElement): string[] {
  const stable = (attribute: string): string[] =>
    (element.getAttribute(attribute) ?? "").split(/\s+/).filter((name) => STABLE_NAME.test(name));
  return [
    ...stable("id").map((id) => `#${id}`),
    ...stable("class")
      .slice(0, 3)
      .map((name) => `.${name}`),
  ];
}

/** From the nearest element that has a name, or else from the top. Empty if a tag cannot be written plainly. */
function positionOf(path: readonly HTMLElement[]): string {
  const steps: string[] = [];
  for (const element of path) {
    const [name] = steps.length > 0 ? namesOf(element) : [];
    if (name) return [name, ...steps].join(" > ");
    const tag = tagOf(element);
    if (!/^[a-z][a-z\d-]*$/.test(tag)) return "";
    const kin = (element.parentNode?.childNodes ?? []).filter(isElement).filter((other) => tagOf(other) === tag);
    steps.unshift(`${tag}:nth-of-type(${kin.indexOf(element) + 1})`);
  }
  const top = path.at(-1)?.parentNode;
  return [top && tagOf(top) === "body" ? ["body"] : [], steps].flat().join(" > ");
}
