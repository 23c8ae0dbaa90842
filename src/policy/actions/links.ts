import { ACTION_MARKS, MARK, UNMARKED } from "../../model/link-marks.js";
import { addressOf, wordsIn } from "../../parse/address.js";
import type { LinkMarkup } from "../../parse/html/link-markup.js";
import { isDocument, isSlug, namesTarget, verbsOf } from "./address.js";
import { commandIn } from "./verbs.js";

export function isCommand(label: string): boolean {
  return commandIn(label) !== null;
}

/** The marks that all of a page's links to one URL share. */
export function marksOf(url: string, links: readonly LinkMarkup[]): number {
  return links.reduce((marks, link) => marks & marksOfLink(url, link), -1);
}

/** The rule by which a URL's marks make it an action; null if they do not. */
export function actionByMarks(marks: number, isStrict: boolean): string | null {
  if (marks & MARK.method) return "data-method";
  if (marks & MARK.confirm) return "data-confirm";
  return marks & MARK.action || (isStrict && marks & MARK.risky) ? "the label of its links" : null;
}

function marksOfLink(url: string, { isNofollow, hasMethod, asksToConfirm, label }: LinkMarkup): number {
  if (hasMethod || asksToConfirm)
    return ACTION_MARKS | (hasMethod ? MARK.method : 0) | (asksToConfirm ? MARK.confirm : 0);
  return (isNofollow ? MARK.rel : UNMARKED) | (label === null ? UNMARKED : marksOfLabel(url, label));
}

function marksOfLabel(url: string, label: string): number {
  const verb = commandIn(label);
  if (verb === null) return UNMARKED;
  if (verb === "sign-out") return MARK.risky;
  const address = addressOf(url);
  if (isDocument(address)) return UNMARKED;
  // `?title=Delete` is the article that the label names.
  const subject = wordsIn(label).join();
  const [only, ...others] = address.parameters;
  if (only && others.length === 0 && wordsIn(only.value).join() === subject) return UNMARKED;
  const isTitle = address.segments.some((segment) => isSlug(segment) && wordsIn(segment).join() === subject);
  if (verb === "destroy") return namesTarget(address) && !isTitle ? ACTION_MARKS : MARK.risky;
  return namesTarget(address) && (verb === "alter" || verbsOf(address).includes(verb)) ? MARK.risky : UNMARKED;
}
