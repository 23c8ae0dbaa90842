import type { OptionSet } from "./options.js";

const NOTES: readonly (readonly [placeholder: RegExp, note: string])[] = [
  [/DURATION/, "A DURATION is written as 0, 250ms, 30s, 90m, 1h30m or 7d."],
  [/TIME/, "A TIME is a date in ISO 8601, such as 2025-01-31T09:00Z, or how long ago it was, such as 7d."],
  [
    /PATTERN/,
    "A PATTERN matches from the start of a URL, or of its path if it begins with /. As in robots.txt, * matches " +
      "anything and a final $ marks the end. Quote it in a shell: '/*.pdf$'.",
  ],
  [
    /RULE/,
    "A HOSTRULE is example.com, or *.example.com to include its subdomains. A RULE is a HOSTRULE, or a PATTERN " +
      "if it contains a /, as in --recrawl-after /archive/=never.",
  ],
  [
    /prefix\|domain/,
    "With --scope host a crawl stays on the seed's host, with prefix in the seed's folder, and with domain on the " +
      "seed's host and its subdomains. With any it follows links to every site.",
  ],
];

/** Explains the kinds of value that these flags take, so that each flag's own line can stay short. */
export function notesOnValues(flags: OptionSet): string[] {
  const placeholders = Object.values(flags).map(({ placeholder = "" }) => placeholder);
  return NOTES.filter(([kind]) => placeholders.some((placeholder) => kind.test(placeholder))).map(([, note]) => note);
}
