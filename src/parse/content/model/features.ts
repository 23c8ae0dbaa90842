// What the forest and the network know of each block. Any change here needs `npm run train`.
import type { Declared } from "../judge/declared.js";
import type { Block, Box, Outline } from "../judge/outline.js";
import { isHeading } from "../tree.js";
import { namesOf } from "../judge/names.js";
import { bitsOf, cuesInHeading, cuesInNames, DATE, HEADING_CUES, NAME_CUES, PRICE } from "./cues.js";
import { type Table, tableOf } from "./forest.js";
import type { TermScores } from "./linear.js";
import { headingsOver, holdersOf, meetings, type Structure } from "./structure.js";
import { Sums } from "./sums.js";
import { ownTerms } from "./terms.js";

const SETTINGS = [
  /^main$/,
  /^article$/,
  /^aside$/,
  /^header$/,
  /^footer$/,
  /^form$/,
  /^(?:li|dl)$/,
  /^table$/,
  /^(?:figure|figcaption)$/,
  /^blockquote$/,
  /^details$/,
  /^h\d$/,
  /^noscript$/,
];
const IS_HIDDEN = 1 << SETTINGS.length;
const LEVELS_UP = 3;

/** All that is known of a page before it is judged. */
export interface Evidence {
  outline: Outline;
  structure: Structure;
  declared: Declared;
  /** The page's heading. */
  title: Block | undefined;
  scores: TermScores;
}

function ratio(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}

export function blockFeatures(evidence: Evidence): Table {
  const parts = [textFeatures, markupFeatures, cueFeatures, placeFeatures, companyFeatures].map((make) =>
    make(evidence),
  );
  const page = pageFeatures(evidence);
  const { blocks } = evidence.outline;
  return tableOf(blocks.length, (at) => page.concat(...parts.map((featuresOf) => featuresOf(blocks[at] as Block))));
}

type Features = (block: Block) => number[];

function pageFeatures({ outline: { root }, structure: { body }, scores }: Evidence): number[] {
  return [...scores.kinds, root.prose, ratio(body.prose, root.prose)];
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
}

function countOf(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function textFeatures({ outline: { blocks }, declared, scores }: Evidence): Features {
  const subject = new Set(wordsOf(declared.title));
  const summary = new Set(wordsOf(declared.description));
  const data = new Set(declared.dataText.match(/(?<=[">])[^"<>\\]{20}/g));
  const firstWith = new Map<string, number>();
  const times = new Map<string, number>();
  for (const { text, index } of blocks) {
    if (!firstWith.has(text)) firstWith.set(text, index);
    times.set(text, (times.get(text) ?? 0) + 1);
  }
  return ({ text, chars, index, ...block }) => {
    const head = text.slice(0, 300);
    const words = wordsOf(head);
    return [
      chars,
      ratio(block.linkChars, chars),
      ratio(block.buttonChars, chars),
      ratio(block.boldChars, chars),
      ratio(block.codeChars, chars),
      block.links,
      block.innerLinks,
      block.images,
      ratio(countOf(head, /[.!?。](?:\s|$)|[,，、]/g), head.length),
      ratio(countOf(head, /\p{Lu}/gu), head.length),
      ratio(countOf(head, /\d/g), head.length),
      /(?:\.\.\.|…)\]?$/.test(text.slice(-5)) ? -1 : Number(/[.!?。]["”’)]?$/.test(text.slice(-2))),
      Number(PRICE.test(head)),
      Number(DATE.test(head)),
      ratio(words.filter((word) => subject.has(word)).length, words.length),
      ratio(words.filter((word) => summary.has(word)).length, words.length),
      Number(data.has(text.slice(0, 20))),
      times.get(text) ?? 1,
      index - (firstWith.get(text) ?? index),
      scores.text[index] ?? 0,
    ];
  };
}

function markupFeatures({ outline: { boxes }, scores }: Evidence): Features {
  const settings = new Int32Array(boxes.length);
  const [total, least, most] = [0, 1, 2].map(() => new Float32Array(boxes.length)) as [
    Float32Array,
    Float32Array,
    Float32Array,
  ];
  const settingOf = new Map<string, number>();
  for (const { element, index, parent } of boxes) {
    const name = element.role === "main" ? "main" : element.role === "complementary" ? "aside" : element.name;
    if (!settingOf.has(name))
      settingOf.set(
        name,
        SETTINGS.reduce((bits, tags, bit) => bits | (Number(tags.test(name)) << bit), 0),
      );
    const above = parent?.index ?? 0;
    const score = scores.box[index] ?? 0;
    settings[index] = (settings[above] ?? 0) | (settingOf.get(name) ?? 0) | (element.isHidden ? IS_HIDDEN : 0);
    total[index] = (total[above] ?? 0) + score;
    least[index] = Math.min(least[above] ?? 0, score);
    most[index] = Math.max(most[above] ?? 0, score);
  }
  const hasMain = settings.some((bits) => bits & 1);
  return ({ box: { element, index: at, parts }, index }) => {
    const bits = settings[at] ?? 0;
    return [
      hasMain ? bits & 1 : 0.5,
      ...SETTINGS.map((_, bit) => (bits >> (bit + 1)) & 1),
      isHeading(element) ? Number(element.name[1]) : 0,
      Number(element.name === "p"),
      Number(element.name === "pre"),
      Number(element.name === "table"),
      Number(element.className === ""),
      Number(parts.length > 1),
      total[at] ?? 0,
      least[at] ?? 0,
      most[at] ?? 0,
      scores.own[index] ?? 0,
    ];
  };
}

function cueFeatures({ outline, title: heading }: Evidence): Features {
  const { boxes, blocks } = outline;
  const title = heading?.index ?? -1;
  const inNames = new Int32Array(boxes.length);
  for (const { element, index, parent, from, to } of boxes) {
    // What holds the page's heading is no part of the page, whatever it is called.
    const isWhole = parent === null || (from <= title && title < to && to - from > 8);
    inNames[index] = isWhole ? 0 : (inNames[parent.index] ?? 0) | cuesInNames(namesOf(element));
  }
  const over = headingsOver(outline);
  const inHeadings = new Int32Array(blocks.length);
  return (block) => {
    const { box, index, text } = block;
    const own = isHeading(box.element) && index !== title ? cuesInHeading(text) : 0;
    inHeadings[index] = (inHeadings[over[index] ?? -1] ?? 0) | own;
    return [
      ...bitsOf((inNames[box.index] ?? 0) | cuesInNames(ownTerms(block)), NAME_CUES),
      ...bitsOf(inHeadings[index] ?? 0, HEADING_CUES),
    ];
  };
}

/** The heading that is most like the title, or else the first `h1`. */
export function titleBlock({ blocks }: Outline, { title }: Declared): Block | undefined {
  const wanted = title.toLowerCase();
  const tops = blocks.filter(({ box }) => box.element.name === "h1");
  const named = ({ text }: Block): boolean => text.length > 8 && wanted.includes(text.toLowerCase());
  return tops.find(named) ?? tops[0] ?? blocks.find((block) => isHeading(block.box.element) && named(block));
}

function placeFeatures({ outline, structure: { body }, title, scores }: Evidence): Features {
  const { blocks, root, boxes } = outline;
  const prose = new Sums(blocks.length, (at) => blocks[at]?.prose ?? 0);
  const over = headingsOver(outline);
  const [withTitle, withBody] = [title?.box ?? root, body].map((box) => meetings(boxes, box)) as [Box[], Box[]];
  // The least promising heading so far, since comments and teasers end a page whatever their boxes say.
  let worstHeading = 0;
  return ({ box, index }) => {
    const heading = over[index] ?? -1;
    const [titleMeeting = root, bodyMeeting = root] = [withTitle[box.index], withBody[box.index]];
    if (isHeading(box.element) && index > body.from) worstHeading = Math.min(worstHeading, scores.heading[index] ?? 0);
    return [
      ratio(index, blocks.length),
      ratio(prose.between(0, index), root.prose),
      prose.between(index + 1, blocks.length),
      title ? index - title.index : -1000,
      title ? prose.between(title.index, index) : -1,
      ratio(titleMeeting.chars, root.chars),
      box.depth - titleMeeting.depth,
      index < body.from ? index - body.from : Math.max(0, index + 1 - body.to),
      body.depth - bodyMeeting.depth,
      box.depth - bodyMeeting.depth,
      ratio(body.prose, bodyMeeting.prose),
      heading < 0 ? -1 : index - heading,
      scores.heading[heading] ?? 0,
      scores.heading[over[heading] ?? -1] ?? 0,
      Number(blocks[heading]?.box.element.name[1] ?? 0),
      ratio(blocks[heading]?.linkChars ?? 0, blocks[heading]?.chars ?? 0),
      worstHeading,
    ];
  };
}

function companyFeatures({ outline: { blocks, root }, structure, scores }: Evidence): Features {
  const sumsOf = (valueOf: (block: Block) => number): Sums =>
    new Sums(blocks.length, (at) => valueOf(blocks[at] as Block));
  const chars = sumsOf((block) => block.chars);
  const linkChars = sumsOf((block) => block.linkChars);
  const wording = sumsOf((block) => block.chars * (scores.text[block.index] ?? 0));
  const prices = sumsOf(({ text }) => Number(text.length < 80 && PRICE.test(text)));
  const dates = sumsOf(({ text }) => Number(text.length < 80 && DATE.test(text)));
  const paths = new Map<number, { count: number; chars: number; linkChars: number; texts: Set<string> }>();
  for (const block of blocks) {
    const path = structure.path[block.box.index] ?? 0;
    const likes = paths.get(path) ?? { count: 0, chars: 0, linkChars: 0, texts: new Set<string>() };
    paths.set(path, likes);
    likes.count++;
    likes.chars += block.chars;
    likes.linkChars += block.linkChars;
    likes.texts.add(block.text);
  }
  return (block) => {
    const { index, box } = block;
    const likes = paths.get(structure.path[box.index] ?? 0) ?? { count: 0, chars: 0, linkChars: 0, texts: new Set() };
    const item = structure.item[box.index];
    const stretch = (from: number, to: number): number[] => {
      const all = chars.between(from, to);
      return [all, ratio(linkChars.between(from, to), all), ratio(wording.between(from, to), all)];
    };
    const around = holdersOf(block, structure, LEVELS_UP).flatMap((above) => [
      above.to - above.from,
      ratio(above.prose, root.prose),
      ratio(above.chars, above.to - above.from),
      ratio(above.linkChars, above.chars),
      ratio(wording.within(above), above.chars),
      ratio(above.images, above.to - above.from),
    ]);
    return [
      likes.count,
      ratio(likes.chars, root.chars),
      ratio(likes.chars, likes.count),
      ratio(likes.linkChars, likes.chars),
      ratio(likes.texts.size, likes.count),
      item ? (structure.likes[item.index] ?? 0) : 0,
      item ? item.chars : 0,
      item ? ratio(item.parent?.chars ?? 0, root.chars) : 0,
      item ? index - item.from : -1,
      item ? item.links : -1,
      item ? prices.within(item) : -1,
      item ? dates.within(item) : -1,
      ...stretch(index - 1, index),
      ...stretch(index + 1, index + 2),
      ...stretch(index - 6, index),
      ...stretch(index + 1, index + 7),
      ...around,
    ];
  };
}
