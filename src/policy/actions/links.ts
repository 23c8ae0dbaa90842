import { ACTION_MARKS, MARK, UNMARKED } from "../../model/link-marks.js";
import { addressOf, wordsIn } from "../../parse/address.js";
import type { LinkMarkup } from "../../parse/html/link-markup.js";
import { isDocument, isSlug, namesTarget, verbsOf } from "./address.js";
import { commandIn, isAlsoNoun } from "./verbs.js";

export function isCommand(label: string): boolean {
  return commandIn(label) !== null;
}

/** The marks that all of a page's links to one URL share. */
export function marksOf(url: string, links: readonly (LinkMarkup | null)[]): number {
  const telling = links.filter((link) => link !== null);
  // A link with no words may be the icon of the same button. But a button with a method is not what it leads to.
  if (telling.length < links.length && telling.every(({ hasMethod }) => hasMethod)) return UNMARKED;
  return telling.reduce((marks, link) => marks & marksOfLink(url, link), -1);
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
  const address = addressOf(url);
  const { segments, parameters } = address;
  if (verb === "sign-out") return wordsIn(label).length > 2 && isDocument(address) ? UNMARKED : MARK.risky;
  // No file lies in a folder `delete`.
  if (isDocument(address))
    return verb === "destroy" && commandIn(segments.at(-2) ?? "") === verb ? MARK.risky : UNMARKED;
  // `?title=Delete` is the article that the label names.
  const subject = wordsIn(label).join();
  const [only, ...others] = parameters;
  if (only && others.length === 0 && wordsIn(only.value).join() === subject) return UNMARKED;
  const [isAimed, agrees] = [namesTarget(address), verbsOf(address).includes(verb)];
  if (verb !== "destroy") return isAimed && (verb === "alter" || agrees) ? MARK.risky : UNMARKED;
  if (!isAimed && isAlsoNoun(subject)) return UNMARKED;
  const isTitle = segments.some((segment) => isSlug(segment) && wordsIn(segment).join() === subject);
  return !isTitle && (isAimed || (agrees && segments.length > 2)) ? ACTION_MARKS : MARK.risky;
}
