/**
 * What the markup of a link says against following it, as bits. A URL keeps the marks that all its links share, so one
 * plain link clears them. They are stored, and none may change its value.
 */
export const MARK = {
  /** `rel=nofollow`. It is a sign of a tool, and holds nothing back. */
  rel: 1,
  /** The page that it stands on says `nofollow`. */
  nofollow: 2,
  /** Its label is a command that could do harm under a sign-in. */
  risky: 4,
  /** It would alter something whoever follows it: by its label, unless one of the next two is set as well. */
  action: 8,
  method: 16,
  confirm: 32,
} as const;

export const UNMARKED = 0;

/** It has every lesser mark too, so that it clears none that another link has set. */
export const ACTION_MARKS = MARK.rel | MARK.nofollow | MARK.risky | MARK.action;

/** For a link whose markup is no longer at hand. It clears no mark, and lifts no skip that a mark is the reason for. */
export const MARKS_UNKNOWN = -1;
