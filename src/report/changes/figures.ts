import { countsOf } from "../../model/group-by.js";

/** A number as it is written, in ASCII digits. */
interface Figure {
  /** With its `.` and `,`, and without the spaces and apostrophes between thousands. */
  digits: string;
  /** Its sign, times what a `k` or a `million` after it stands for. */
  scale: number;
  /** Whether the last `.` or `,` starts a fraction; null if it may as well set off thousands, as in 1.299. */
  hasFraction: boolean | null;
  isMoney: boolean;
}

interface Movement {
  fell: boolean;
  rose: boolean;
}

/** A figure is near the start of a value, and the patterns are spared one of megabytes. */
const LONGEST_VALUE = 1000;
const MARKS: Record<string, string> = {
  "٫": ".",
  "٬": "'",
  "．": ".",
  "，": ",",
  "’": "'",
  "−": "-",
  "–": "-",
  "－": "-",
};
const SCALES: Record<string, number> = { k: 1e3, K: 1e3, M: 1e6, million: 1e6, bn: 1e9, billion: 1e9, 万: 1e4 };
const FIGURE = new RegExp(
  [
    // A dash that follows a word or a figure is a hyphen, or makes a range.
    String.raw`(?<minus>(?<![\p{L}\d%]|\d ?\p{Sc}|[\d\p{Sc}] )-(?:[A-Z]{0,2}\p{Sc} ?|[A-Z]{3} )?)?`,
    String.raw`(?<digits>(?:\d{1,3}(?:[ ']\d{3}(?!\d))+|\d+|(?<![\p{L}\d.,])(?=\.\d))(?:[.,]\d+)*)`,
    String.raw`(?:(?<unit>[kKM]|bn| ?[mb]illion)(?!\p{L})|(?<myriad>万))?`,
  ].join(""),
  "gu",
);
const MONEY_BEFORE = /(?:\p{Sc}|\b(?:CHF|EUR|USD|GBP|Rs|kr|Fr)\.?) ?-?$/u;
const MONEY_AFTER = /^(?:[.,]-+)? ?(?:\p{Sc}(?!\d)|[円元원]|(?:CHF|EUR|USD|GBP|kr|zł|Kč|euros?|dollars?)(?!\p{L}))/u;

export function holdsPrice(text: string): boolean {
  return figuresIn(text).some(({ isMoney }) => isMoney);
}

/**
 * Which way a field's number has gone. In a list, the values that stayed are left aside and the others are compared in
 * their order, so it may go both ways. If the list has another length, its lowest value counts.
 */
export function movementOf(before: unknown, after: unknown): Movement {
  const [olds = [], news = []] = [before, after].map((value) =>
    [value]
      .flat()
      .map(figuresOf)
      .filter((figures) => figures.length > 0),
  );
  const all = [...olds, ...news].flat();
  const read = readerOf(all);
  const [was = [], is = []] = [olds, news].map((values) => values.map((figures) => figures.map(read)));
  if (was.length === 0 || is.length === 0) return { fell: false, rose: false };
  const [went, came] = [without(was, is), without(is, was)];
  const steps =
    was.length === is.length ? went.map((old, n) => stepOf(old, came[n] ?? old)) : [lowestOf(is) - lowestOf(was)];
  return { fell: steps.some((step) => step < 0), rose: steps.some((step) => step > 0) };
}

function lowestOf(values: readonly number[][]): number {
  return values.reduce((lowest, [first = lowest]) => Math.min(lowest, first), Number.POSITIVE_INFINITY);
}

/** Of several figures in one value the first that differs counts, so that "£30" to "Was £30, now £25" is a fall. */
function stepOf(was: readonly number[], is: readonly number[]): number {
  const firstOwn = (own: readonly number[], other: readonly number[]): number => without(own, other)[0] ?? own[0] ?? 0;
  if (was.length !== is.length) return firstOwn(is, was) - firstOwn(was, is);
  return is.map((figure, n) => figure - (was[n] ?? figure)).find((step) => step !== 0) ?? 0;
}

/** Repeats are counted. */
function without<Value extends number | number[]>(values: readonly Value[], others: readonly Value[]): Value[] {
  const counts = countsOf(others.map(String));
  return values.filter((value) => {
    const count = counts.get(String(value)) ?? 0;
    counts.set(String(value), count - 1);
    return count <= 0;
  });
}

/** Where a value has prices, its other figures are left out, as the 2 is in "2 for £5". */
function figuresOf(value: unknown): Figure[] {
  if (typeof value === "number") return [{ digits: "1", scale: value, hasFraction: false, isMoney: false }];
  const figures = typeof value === "string" ? figuresIn(value.slice(0, LONGEST_VALUE)) : [];
  return figures.some(({ isMoney }) => isMoney) ? figures.filter(({ isMoney }) => isMoney) : figures;
}

function figuresIn(written: string): Figure[] {
  const text = written
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .replace(/\P{ASCII}/gu, (character) => MARKS[character] ?? asciiDigit(character));
  return Array.from(text.matchAll(FIGURE), (match): Figure => {
    const { minus, digits = "", unit, myriad } = match.groups ?? {};
    const start = match.index + (minus?.length ?? 0);
    const end = match.index + match[0].length;
    return {
      digits: digits.replace(/[ ']/g, ""),
      scale: (minus ? -1 : 1) * (SCALES[(unit ?? myriad ?? "").trim()] ?? 1),
      hasFraction: hasFraction(digits),
      isMoney:
        MONEY_BEFORE.test(text.slice(Math.max(0, start - 8), start)) || MONEY_AFTER.test(text.slice(end, end + 14)),
    };
  });
}

/** Unicode has each script's digits in a row from 0 to 9, and some such rows follow each other. */
function asciiDigit(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  let run = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - run))) run++;
  return run === 0 ? character : String((run - 1) % 10);
}

function hasFraction(digits: string): boolean | null {
  const marks = digits.match(/[.,]/g) ?? [];
  if (marks.length !== 1) return marks[0] !== marks.at(-1);
  return /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) ? null : true;
}

function lastMarkOf({ digits }: Figure): string | undefined {
  return digits.match(/[.,]/g)?.at(-1);
}

function valueOf({ digits, scale }: Figure, withFraction: boolean): number {
  const at = withFraction ? Math.max(digits.lastIndexOf("."), digits.lastIndexOf(",")) : digits.length;
  const value = Number(`${digits.slice(0, at).replace(/\D/g, "")}.${digits.slice(at + 1)}0`) * scale;
  // Or 1.1k would be a hair more than 1,100.
  return Number(value.toPrecision(15));
}

/**
 * Reads a figure such as 1.299 by the others of its field: by what their marks mean, or else as a fraction only if that
 * makes it about the size of one of them.
 */
function readerOf(all: readonly Figure[]): (figure: Figure) => number {
  const sure = all.filter(({ hasFraction }) => hasFraction !== null);
  const example = sure.find(lastMarkOf);
  const sizes = sure.slice(0, 20).map((figure) => Math.abs(valueOf(figure, figure.hasFraction === true)));
  return (figure) => {
    if (figure.hasFraction !== null) return valueOf(figure, figure.hasFraction);
    if (example) return valueOf(figure, (lastMarkOf(figure) === lastMarkOf(example)) === example.hasFraction);
    const size = Math.abs(valueOf(figure, true));
    return valueOf(
      figure,
      sizes.some((other) => other < 3 * size && size < 3 * other),
    );
  };
}
