// oxlint-disable no-control-regex

/** TeX is never escaped. Where a renderer without formulas would see a tag or a link in it, it gets a space, which TeX ignores. */
function harmless(tex: string, mayHaveTags: boolean): string {
  const text = tex
    .replace(/[\0-\x08\x0e-\x1f]/g, "")
    .replace(/\](?=[(:])/g, "] ")
    .replace(/\\?`/g, (accent) => (accent.length === 1 ? "\\lq " : "\\grave "));
  return mayHaveTags ? text.replace(/<(?=[^\s=]|=[^\s<]*@)/g, "< ") : text;
}

/** `mayHaveTags` says that there may be a `>` further on in the paragraph. */
export function inlineFormula(tex: string, mayHaveTags: boolean, isInCell: boolean): string {
  // A comment would swallow the rest of the formula once that is on one line.
  const lines = tex.split("\n").map((line, at, all) => (at < all.length - 1 ? line.replace(/(?<!\\)%.*/, "") : line));
  const line = harmless(lines.join(" "), mayHaveTags).replace(/\s+/g, " ").trim();
  return `$${isInCell ? line.replaceAll("\\|", "\\Vert ") : line}${line.endsWith("\\") ? " " : ""}$`;
}

export function displayFormula(tex: string): string {
  const lines = harmless(tex, tex.includes(">"))
    .split(/[\n\r]/)
    .map((line) => line.trim())
    .filter((line) => line !== "")
    // Four spaces keep a line from starting a list, a quote or the like.
    .map((line) => (/^(?:[<>#~]|\$\$|[-+*]\s|\d+[.)](?:\s|$)|[-+*=_|:\s]+$)/.test(line) ? `    ${line}` : line));
  return `$$\n${lines.join("\n")}\n$$`;
}
