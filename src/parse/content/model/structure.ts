// How the boxes and headings of a page stand to each other.
import { type Block, Box, type Outline } from "../judge/outline.js";
import { isHeading } from "../tree.js";

/** By box. */
export interface Structure {
  /** The nearest box above that has more blocks. The root is its own. */
  holder: Box[];
  /** A number that is the same for all boxes that are reached through the same tags and classes. */
  path: Int32Array;
  /** How many boxes beside it have its tag and class, itself included. */
  likes: Int32Array;
  /** The nearest box, itself or above, that is one of three or more likes and has several blocks: a card or a post. */
  item: (Box | null)[];
  /** The box with the most prose close beneath it. */
  body: Box;
}

export function structureOf({ boxes, root }: Outline): Structure {
  const holder = boxes.map(() => root);
  const item = boxes.map((): Box | null => null);
  const path = new Int32Array(boxes.length);
  const likes = new Int32Array(boxes.length).fill(1);
  const paths = new Map<string, number>();
  for (const box of boxes) {
    const counts = new Map<number, number>();
    const inner = box.parts.filter((part): part is Box => part instanceof Box && part.chars > 0);
    for (const part of inner) {
      const { name, className } = part.element;
      const key = `${path[box.index]} ${name} ${/[a-z_-]+/i.exec(className)?.[0] ?? ""}`;
      const number = paths.get(key) ?? paths.size + 1;
      paths.set(key, number);
      path[part.index] = number;
      counts.set(number, (counts.get(number) ?? 0) + 1);
    }
    for (const part of inner) {
      const count = counts.get(path[part.index] ?? 0) ?? 1;
      const size = part.to - part.from;
      likes[part.index] = count;
      holder[part.index] = box.to - box.from > size ? box : (holder[box.index] ?? root);
      item[part.index] = count >= 3 && size > 1 ? part : (item[box.index] ?? null);
    }
  }
  return { holder, path, likes, item, body: bodyOf(boxes, root) };
}

const TEXT_TAG = /^(?:p|pre|ul|ol|li|blockquote|table|tbody|tr)$/;

/** A paragraph counts in full for its parent, and each wrapper in between takes some away. */
function bodyOf(boxes: readonly Box[], root: Box): Box {
  const scores = new Float64Array(boxes.length);
  let [best, most] = [root, 0];
  for (const box of boxes.toReversed()) {
    let score = 0;
    for (const part of box.parts) {
      if (!(part instanceof Box)) score += part.prose;
      else
        score += (scores[part.index] ?? 0) * (part.to - part.from === 1 || TEXT_TAG.test(part.element.name) ? 1 : 0.6);
    }
    scores[box.index] = score;
    const worth = score * (1 - box.linkChars / (box.chars || 1));
    if (worth > most && box.to - box.from > 1) [best, most] = [box, worth];
  }
  return best;
}

/** For each box, the lowest box that holds both it and `other`. */
export function meetings(boxes: readonly Box[], other: Box): Box[] {
  const lineage = new Set<Box>();
  for (let box: Box | null = other; box; box = box.parent) lineage.add(box);
  const met: Box[] = [];
  for (const box of boxes) met.push(lineage.has(box) ? box : (met[box.parent?.index ?? 0] ?? box));
  return met;
}

/** The boxes around a block, from the lowest that holds more than the block. */
export function holdersOf({ box }: Block, { holder }: Structure, levels: number): Box[] {
  let above = box.to - box.from > 1 ? box : (holder[box.index] ?? box);
  const all = [above];
  while (all.length < levels) all.push((above = holder[above.index] ?? above));
  return all;
}

/** For each block, the heading that it stands under, or -1. A heading rules to the end of the box that it opens. */
export function headingsOver({ blocks }: Outline): Int32Array {
  const over = new Int32Array(blocks.length);
  const open: { at: number; to: number; name: string }[] = [];
  blocks.forEach(({ box }, at) => {
    const { name } = box.element;
    const isOne = isHeading(box.element);
    for (
      let last = open.at(-1);
      last && (last.to <= at || (isOne && last.name >= name && last.to <= scopeOf(box).to));
      last = open.at(-1)
    )
      open.pop();
    over[at] = open.at(-1)?.at ?? -1;
    if (isOne) open.push({ at, to: scopeOf(box).to, name });
  });
  return over;
}

/** The nearest box around a heading that holds a good deal more than the heading. */
function scopeOf(heading: Box): Box {
  let box = heading;
  while (box.parent && box.to - heading.to < 2 && box.chars < heading.chars + 60) box = box.parent;
  return box;
}
