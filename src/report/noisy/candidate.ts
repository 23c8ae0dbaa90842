/** A rule that might quiet a page. */
export interface Candidate {
  option: "ignoreText" | "ignoreSelector";
  /** The text or the selector, with no pattern. */
  value: string;
  /** Whether it would hide this line. */
  hides: (line: string) => boolean;
  /** It names an element by its place among others. */
  isByPosition?: boolean;
}
