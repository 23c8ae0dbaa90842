import { type Element, textOf } from "../tree.js";
import { elementsOf } from "./nodes.js";

const FUNCTIONS = /^(?:(?:arc)?(?:sin|cos|tan)h?|cot|sec|csc|log|ln|exp|lim|min|max|sup|inf|det|dim|gcd)$/;
const ACCENTS: Readonly<Record<string, string>> = {
  "^": "hat",
  ˆ: "hat",
  "~": "tilde",
  "˜": "tilde",
  "¯": "overline",
  "‾": "overline",
  "→": "vec",
  "\u20d7": "vec",
  "˙": "dot",
  "¨": "ddot",
};
const OPERATORS: Readonly<Record<string, string>> = {
  "−": "-",
  "±": "\\pm ",
  "×": "\\times ",
  "⋅": "\\cdot ",
  "∑": "\\sum ",
  "∏": "\\prod ",
  "∫": "\\int ",
  "∞": "\\infty ",
  "≤": "\\le ",
  "≥": "\\ge ",
  "≠": "\\ne ",
  "\\": "\\backslash ",
};

/** Presentation MathML as TeX, for a formula that does not carry its source. Greek and rarer signs stay as they are. */
export function texOfMathml(element: Element): string {
  const { name } = element;
  if (/^m(?:i|n|o|s|text)$/.test(name))
    return token(
      name,
      textOf(element)
        .replace(/[\u2061-\u2064]/g, "")
        .trim(),
    );
  if (/^(?:annotation|annotation-xml|mphantom)$/.test(name)) return "";
  const children = elementsOf(element);
  const parts = children.map(texOfMathml);
  const [first = "", second = "", third = ""] = parts;
  const base = /^(?:.|\d+|\\[a-z]+ )$/u.test(first) ? first.trimEnd() : `{${first}}`;
  switch (name) {
    case "mfrac":
      return `\\frac{${first}}{${second}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("")}}`;
    case "mroot":
      return `\\sqrt[${second}]{${first}}`;
    case "msub":
    case "munder":
      return `${base}_{${second}}`;
    case "msup":
    case "mover": {
      const accent = name === "mover" && second.length === 1 ? ACCENTS[second] : undefined;
      return accent === undefined ? `${base}^{${second}}` : `\\${accent}{${first}}`;
    }
    case "msubsup":
    case "munderover":
      return `${base}_{${second}}^{${third}}`;
    case "mfenced":
      return (
        token("mo", element.attribute("open") ?? "(") + parts.join(",") + token("mo", element.attribute("close") ?? ")")
      );
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    case "mspace":
      return "\\,";
    default:
      return children.length === 0 ? textOf(element).trim() : parts.join("");
  }
}

function token(name: string, text: string): string {
  if (FUNCTIONS.test(text)) return `\\${text} `;
  const safe = text.replace(/[{}%#&$_]|[−±×⋅∑∏∫∞≤≥≠\\]/g, (sign) => OPERATORS[sign] ?? `\\${sign}`);
  if (name === "mtext" || name === "ms") return text && `\\text{${safe}}`;
  return name === "mi" && /^[a-z]{2,}$/i.test(text) ? `\\mathrm{${safe}}` : safe;
}
