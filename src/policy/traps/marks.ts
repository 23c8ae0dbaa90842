import { hashText, MARK_BITS } from "../../parse/hash.js";
import { splitUrl } from "../../parse/url.js";
import { decode } from "./addresses.js";
import { type DatedSample, type MarkedPage, sampleDated } from "./dated-sample.js";
import { dateWords, HAS_YEAR, headsDate, namesDate } from "./dates.js";
import { findDate } from "./page-date.js";
import { eachWord, wordsOf } from "./words.js";

/** Hashes of a sample of what a page says, by which the guard tells whether it has seen that before. */
export interface PageMarks {
  /** For each piece of text, its words less figures, names of dates and echoes of the URL. */
  words: number[];
  /** For each of `words`, what it would be if its longest word were a random token. */
  tokenless: number[];
  /** Pieces with their figures. A few new ones are a timer or a counter; many are data. */
  figures: number[];
  /** What tells like pages apart: the page's own number or name, a figure in its title, a price. */
  labels: number[];
  /** It is labelled as an item is, and not as one more page of a list. */
  item: boolean;
  /** Its URL, title or heading names a date. */
  dated: boolean;
  /** The sample is a small part of its text, and may well have missed what is new. */
  thinSample: boolean;
  /** Null unless it is the page of some date. */
  datedSample: DatedSample | null;
}

const PIECE_CHARS = 96;
const SAMPLE_CHARS = 1280;
/** What a piece costs beside its characters. */
const PIECE_COST = 12;

/** A run of ASCII that holds a digit: a number, a date, a time, a code or a token. */
const FIGURE = /(?<![!-~])[!-/:-~]*\d[!-~]*/g;
const TOKEN = /^(?=.{6})(?:.*[a-z]\d|.*\d[a-z]{3}|.*\d[a-z].*\d)/;
const TOKEN_MARK = hashText("token", 1);
const CLOCK_OR_DATE = /\d:\d\d|\d[-/.]\d\d?[-/.]\d|\d{9}/;
const PRICE = /[$€£¥₹]|\b(?:price|preis|prix|precio|eur|usd|gbp|chf)\b/;
const PAGING = /(?<![a-z])(?:page|paged|pg|seite|offset|start|skip)[=/_-]?\d/;
const PICTURES = /(?<![a-z])(?:photo|foto|picture|pic|image|img|gallery|galerie|album)s?(?![a-z])/;

export function readMarks(url: string, page: MarkedPage): PageMarks {
  const target = decode(splitUrl(url).target.slice(-400)).toLowerCase();
  const title = (page.title ?? "").slice(0, 2 * PIECE_CHARS).toLowerCase();
  const heading = (page.mainBlocks[0] ?? "").slice(0, PIECE_CHARS / 2).toLowerCase();
  const reader = new MarkReader(target, namesDate(target) || headsDate(title, target) || headsDate(heading, target));
  reader.readTitle(title, page.mainBlocks.length === 0);
  const { pieces, stride } = sample(page.mainBlocks);
  reader.marks.thinSample = stride > 4;
  for (const piece of pieces) reader.read(piece, false);
  if (reader.marks.dated || namesDay(title) || namesDay(heading))
    reader.marks.datedSample = sampleDated(target, title, heading, page);
  return reader.marks;
}

/** A page that is known by a number or a name may yet be that of a day, as `/strip/17` titled "2015-03-04" is. */
function namesDay(title: string): boolean {
  return HAS_YEAR.test(title) && /(?<!\d)\d\d?(?!\d)/.test(title) && findDate(title)?.span === "day";
}

/**
 * Evenly spaced pieces of the text. Where they start depends on the text, so that two copies of a page give the same
 * sample, while pages that differ in one block of many do not all hide that block.
 */
function sample(blocks: readonly string[]): { pieces: string[]; stride: number } {
  let cost = 0;
  let seed = 0;
  for (const block of blocks) {
    cost += block.length + PIECE_COST;
    seed += block.length + block.charCodeAt(0) * 101 + block.charCodeAt(block.length >> 1) * 1009;
  }
  const stride = Math.ceil(cost / SAMPLE_CHARS);
  const pieces: string[] = [];
  let next = hashText("", seed) % stride;
  for (const block of blocks) {
    const count = Math.ceil(block.length / PIECE_CHARS);
    for (; next < count; next += stride) pieces.push(block.slice(pieceStart(block, next), pieceStart(block, next + 1)));
    next -= count;
  }
  return { pieces, stride };
}

function pieceStart(block: string, index: number): number {
  if (index === 0) return 0;
  const from = index * PIECE_CHARS;
  const end = Math.min(block.length, from + PIECE_CHARS / 2);
  let slash = end;
  for (let at = from; at < end; at++) {
    const code = block.charCodeAt(at);
    if (code === 32) return at;
    if (code === 47) slash = at;
  }
  return slash;
}

class MarkReader {
  readonly marks: PageMarks;
  readonly #target: string;
  readonly #path: string;
  readonly #echoes: ReadonlySet<number>;
  readonly #dateWords: ReadonlySet<number> | null;
  /** The last numbers in the URL, less their leading zeros. A date is nobody's own number. */
  readonly #ownNumbers: string[];

  constructor(target: string, dated: boolean) {
    this.marks = {
      words: [],
      tokenless: [],
      figures: [],
      labels: [],
      item: false,
      dated,
      thinSample: false,
      datedSample: null,
    };
    this.#target = target;
    this.#path = target.split("?", 1)[0] ?? "";
    this.#echoes = wordsOf(target);
    this.#dateWords = dated ? dateWords() : null;
    this.#ownNumbers = dated ? [] : numbersIn(target.replace(/[a-z\d]*\d[a-z]+\d[a-z\d]*/g, "")).slice(-2);
  }

  readTitle(title: string, textless: boolean): void {
    const { marks } = this;
    this.read(title, true);
    if (marks.dated) return;
    const name = /\/([^/+,;:=~]+?)(?:\.[a-z]+)?\/?$/.exec(this.#path.slice(-80))?.[1] ?? "";
    const pictures = PICTURES.test(this.#target) || PICTURES.test(title);
    if (name !== "" && title.replaceAll(" ", "-").includes(name.replace(/[_ ]/g, "-")))
      marks.labels.push(hashText(name));
    marks.item = (pictures || marks.labels.length > 0) && !PAGING.test(this.#target);
    // What such a page shows cannot be read, so its address has to stand for it.
    if (pictures || textless) marks.labels.push(hashText(`${name} ${this.#ownNumbers.at(-1)}`));
  }

  read(text: string, isTitle: boolean): void {
    const hasFigures = /\d/.test(text);
    // Lowering the case of all text would take as long as everything else here.
    const piece = hasFigures || this.#dateWords ? text.toLowerCase() : text;
    const figures = hasFigures ? piece.match(FIGURE) : null;
    let sum = figures?.some((figure) => TOKEN.test(figure)) ? TOKEN_MARK : 0;
    let last = 0;
    let longest = 0;
    let longestLength = 5;
    eachWord(figures ? piece.replace(FIGURE, " ") : piece, (word, length) => {
      if (word === last || this.#echoes.has(word) || this.#dateWords?.has(word)) return;
      sum = (sum + word) & MARK_BITS;
      last = word;
      if (length < longestLength) return;
      longest = word;
      longestLength = length;
    });
    this.marks.words.push(sum);
    this.marks.tokenless.push(longest === 0 ? sum : (sum - longest + TOKEN_MARK) & MARK_BITS);
    if (figures) this.#readFigures(piece, figures, sum, isTitle);
  }

  #readFigures(piece: string, figures: readonly string[], words: number, isTitle: boolean): void {
    const { marks } = this;
    const dated = marks.dated || HAS_YEAR.test(piece);
    let data = "";
    for (const figure of figures) {
      if (CLOCK_OR_DATE.test(figure) || (!isTitle && TOKEN.test(figure))) continue;
      const own = this.#ownNumbers.length > 0 && numbersIn(figure).find((number) => this.#ownNumbers.includes(number));
      if (own) marks.labels.push(this.#ownLabel(own, piece, words));
      else if (!dated || !(HAS_YEAR.test(figure) || /^\D*\d\d?\D*$/.test(figure))) data += ` ${figure}`;
    }
    if (data === "") return;
    marks.figures.push(hashText(data, words));
    if (!marks.dated && (isTitle || PRICE.test(piece))) marks.labels.push(hashText(`label${data}`, words));
  }

  /** Numbers in a query count one by one, or else each combination of numeric filters would be a new page. */
  #ownLabel(own: string, piece: string, words: number): number {
    const numbers = this.#path.includes(own) ? numbersIn(this.#path).slice(-2).join() : own;
    // The first word tells "List 17" from "Item 17", though both echo their URLs.
    return hashText(`${/^[a-z]*/.exec(piece)?.[0]} ${numbers}`, words);
  }
}

function numbersIn(text: string): string[] {
  return text.match(/[1-9]\d*|0(?!\d)/g) ?? [];
}
