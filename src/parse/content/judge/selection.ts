import { Sums } from "../model/sums.js";
import { Element, type Node } from "../tree.js";
import { Block, type Box, type Outline } from "./outline.js";

/** For each block of an outline, 1 if it is content. */
export type Selection = Uint8Array;

export function keptChars(blocks: readonly Block[], kept: Selection): Sums {
  return new Sums(blocks.length, (at) => (kept[at] ? (blocks[at]?.chars ?? 0) : 0));
}

/** Captions that are no part of the text, each by the element that held it. */
export type Captions = ReadonlyMap<Element, Element>;

/**
 * Takes out of the page all blocks but the selected. Pictures and anchors share the fate of the text around them. Gives
 * the captions that it has taken from figures that stay.
 */
export function applySelection({ root, blocks }: Outline, kept: Selection): Captions {
  const content = keptChars(blocks, kept);
  const captions = new Map<Element, Element>();

  const stays = (part: Box | Block, box: Box): boolean => {
    const [from, to] = part instanceof Block ? [part.index, part.index] : [part.from, part.to];
    const [before, after] = [kept[from - 1] === 1, kept[to] === 1];
    return (
      (before && after) || (after && part.images === 0) || ((before || after) && 2 * content.within(box) > box.chars)
    );
  };
  const trim = (box: Box, keepsPictures: boolean): void => {
    if (content.within(box) === box.chars) return;
    const children: Node[] = [];
    let endsInText = false;
    for (const part of box.parts) {
      const isEmpty = part.chars === 0;
      if (part instanceof Block) {
        if (!(isEmpty ? keepsPictures || stays(part, box) : kept[part.index])) continue;
        // Two runs that a block stood between stay on lines of their own.
        if (endsInText && !isEmpty) children.push(new Element("div"));
        for (const node of part.nodes) children.push(node);
        endsInText ||= !isEmpty;
        continue;
      }
      const isCaption = part.element.name === "figcaption" && (keepsPictures || box.element.name === "figure");
      if (isCaption && !isEmpty && part.images === 0 && content.within(part) === 0) {
        captions.set(box.element, part.element);
        continue;
      }
      const isFigure = part.element.name === "figure" && part.images > 0 && stays(part, box);
      if (!keepsPictures && !(isEmpty ? stays(part, box) : content.within(part) > 0 || isFigure)) continue;
      trim(part, keepsPictures || isFigure);
      children.push(part.element);
      if (part.element.isBlock) endsInText = false;
    }
    box.element.setChildren(children);
  };
  trim(root, false);
  return captions;
}
