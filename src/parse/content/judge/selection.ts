import { Sums } from "../model/sums.js";
import { Element, type Node } from "../tree.js";
import { Block, type Box, type Outline } from "./outline.js";

/** For each block of an outline, 1 if it is content. */
export type Selection = Uint8Array;

export function keptChars(blocks: readonly Block[], kept: Selection): Sums {
  return new Sums(blocks.length, (at) => (kept[at] ? (blocks[at]?.chars ?? 0) : 0));
}

/** Takes out of the page all blocks but the selected. Pictures and anchors share the fate of the text around them. */
export function applySelection({ root, blocks }: Outline, kept: Selection): void {
  const content = keptChars(blocks, kept);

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
      const isFigure = part.element.name === "figure" && part.images > 0 && stays(part, box);
      if (!keepsPictures && !(isEmpty ? stays(part, box) : content.within(part) > 0 || isFigure)) continue;
      trim(part, keepsPictures || isFigure);
      children.push(part.element);
      if (part.element.isBlock) endsInText = false;
    }
    box.element.setChildren(children);
  };
  trim(root, false);
}
