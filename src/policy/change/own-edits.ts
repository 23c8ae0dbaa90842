// The edits that are a page's own and count each time, however many pages share them and however often they come back.
import { hasPrice } from "../../parse/content/judge/prices.js";
import { endsSentence, type Hunk, type Line, linesIn, wordsApart } from "./lines.js";

const FIGURE = /\d[\d.,]*/g;
const YEAR = /\b(?:19|20)\d\d\b(?![.,]\d)/g;
const PRICE_WORD = /\p{Sc}|\b(?:price|eur|euros?|usd|gbp|chf|dollars?)\b/iu;
/** "Sold out" may be this long anywhere, and "We will write when it is back in stock" beside a price. */
const STATUS_CHARS = { alone: 32, withPrice: 80 };
/** A status is known by its shape in any language. These words tell one where the shape is that of a label or a notice. */
const STOCK =
  "sold out|(?:out of|in) stock|discontinued|no longer available|ausverkauft|lieferbar|épuisé|agotado|esaurito|esgotado|uitverkocht";
const STATE =
  "open|closed|(?:un|not )?available|cancell?ed|postponed|suspended|withdrawn|expired|deprecated|fully booked|sold|reserved|geöffnet|geschlossen|abgesagt|ausgebucht|ouvert|fermé|annulé|complet|abierto|cerrado|cancelado|aperto|chiuso|annullato";
const OF_STOCK = new RegExp(STOCK, "iu");
const STATUS = new RegExp(`(?<!\\p{L})(?:${STOCK}|${STATE})(?!\\p{L})`, "giu");
const BESIDE_LINES = 2;
const MOST_STATUS_LINES = 6;

export function namesPrice(text: string): boolean {
  return PRICE_WORD.test(text) || hasPrice(text);
}

/** Where a page names its prices. */
export class Prices {
  /** The keys of the lines that stand near one. */
  readonly #beside = new Set<string>();

  constructor(versions: readonly (readonly Line[])[]) {
    for (const lines of versions)
      lines.forEach(({ key }, n) => {
        if (key.length > STATUS_CHARS.withPrice || !/\d/.test(key) || !namesPrice(key)) return;
        for (const line of lines.slice(Math.max(0, n - BESIDE_LINES), n + BESIDE_LINES + 1)) this.#beside.add(line.key);
      });
  }

  get any(): boolean {
    return this.#beside.size > 0;
  }

  areBeside({ added, above = "" }: Hunk): boolean {
    return added.length > 0 ? added.some(({ key }) => this.#beside.has(key)) : this.#beside.has(above);
  }
}

/** A line has been replaced by its like with another figure. A new year in a line with no price is no such case. */
export function changesFigure({ kind, removed, added }: Hunk): boolean {
  if (kind !== "text" && kind !== "title") return false;
  const yearless = ({ key }: Line): string => (namesPrice(key) ? key : key.replace(YEAR, "year"));
  const olds = new Map(removed.map(yearless).map((line) => [line.replace(FIGURE, "0"), line]));
  const prices = (lines: readonly Line[]): string =>
    lines.flatMap(({ key }) => (namesPrice(key) ? (key.match(FIGURE) ?? []) : [])).join();
  const [was, is] = [prices(removed), prices(added)];
  const isRepriced = was !== "" && is !== "" && was !== is;
  return isRepriced || added.map(yearless).some((line) => (olds.get(line.replace(FIGURE, "0")) ?? line) !== line);
}

/** A few words have taken the place of a few others or, on a page with a price, have come or gone as a badge does. */
export function changesStatus(hunk: Hunk, isPriced: boolean): boolean {
  const lines = linesIn(hunk);
  if (hunk.kind !== "text" || lines.length > MOST_STATUS_LINES) return false;
  if (namesStatus(hunk, isPriced)) return true;
  const longest = Math.max(...lines.map(({ key }) => key.length));
  const isReplaced = hunk.removed.length > 0 && hunk.added.length > 0;
  if (longest <= STATUS_CHARS.alone) return isReplaced || isPriced;
  return isReplaced && isPriced && longest <= STATUS_CHARS.withPrice;
}

/** One status has given way to another, or a badge has come or gone, or a word on the stock of what has a price. */
function namesStatus(hunk: Hunk, isPriced: boolean): boolean {
  const isShort = ({ key }: Line): boolean => key.length <= STATUS_CHARS.withPrice;
  const statusesIn = (lines: readonly Line[]): string =>
    lines.flatMap(({ key }) => key.toLowerCase().match(STATUS) ?? []).join();
  const [was, is] = [statusesIn(hunk.removed.filter(isShort)), statusesIn(hunk.added.filter(isShort))];
  const isBadge = ({ key }: Line): boolean =>
    !endsSentence(key) && 2 * (key.match(STATUS)?.join("").length ?? 0) > key.length;
  const tells = (line: Line): boolean => isShort(line) && (isBadge(line) || (isPriced && OF_STOCK.test(line.key)));
  return was !== is && ((was !== "" && is !== "") || linesIn(hunk).some(tells));
}

/** A figure differs, and at most a word beside it. */
export function rewordsFigure(hunk: Hunk): boolean {
  const [was, is] = [hunk.removed, hunk.added].map((lines) =>
    lines.flatMap(({ key }) => key.replace(YEAR, "").match(/\d+/g) ?? []).join(),
  );
  return was !== "" && is !== "" && was !== is && changesWord(hunk);
}

/** All but a word or two have stayed, as in "The lock is open on Monday" and "The lock is not open on Monday". */
export function changesWord({ kind, removed, added }: Hunk): boolean {
  if (kind === "link" || kind === "picture" || kind === "heading") return false;
  const { sizes, apart } = wordsApart(removed, added);
  return Math.min(...sizes) > 0 && apart <= 2 && 2 * apart <= Math.max(...sizes);
}
