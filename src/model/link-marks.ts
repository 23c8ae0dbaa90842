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
  /** The program's `follow` has turned it down. */
  refused: 64,
} as const;

export const UNMARKED = 0;

/** It has every lesser mark too, so that it clears none that another link has set. */
export const ACTION_MARKS = MARK.rel | MARK.nofollow | MARK.risky | MARK.action;

/**
 * A URL's stored marks are ANDed with those of each new way to it. These masks are for the ways that have no markup,
 * such as a redirect, and so clear only some marks or none. They are negative, which no link's marks are. A new URL
 * that is reached in such a way starts with no marks.
 */
export const CLEARS_NOTHING = -1;
export const BY_REDIRECT = ~(MARK.rel | MARK.nofollow);

/** For a link that `onPage` has enqueued, which also clears a refusal. */
export const BY_ENQUEUE = BY_REDIRECT & ~MARK.refused;
/** For a stored link that `follow` has been asked about again. */
export const ACCEPTED_AGAIN = ~MARK.refused;

/**
 * For a link that `follow` was not asked about. It has the bit of `refused`, so that it clears no earlier refusal. The
 * bit 128, which is never stored, says that the link is not itself refused.
 */
export const UNASKED = MARK.refused | 128;

/** The marks of a way to `url`, with what `follow` said of it. `refused` is undefined if that was not asked. */
export function withVerdict(marks: number, url: string, refused: ReadonlySet<string> | undefined): number {
  return refused ? (marks & ~UNASKED) | (refused.has(url) ? MARK.refused : 0) : marks | UNASKED;
}

/** The marks that a new URL starts with, if it is first reached by a way that has these. */
export function ownMarks(marks: number): number {
  return (Math.max(UNMARKED, marks) & ~UNASKED) | ((marks & UNASKED) === MARK.refused ? MARK.refused : 0);
}
