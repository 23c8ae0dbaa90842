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
 * For ways to a URL that have no markup, and so clear only some of the marks that its links have set. Like no link's marks, they
 * are below 0. A new URL that is reached by one has none.
 */
export const CLEARS_NOTHING = -1;
export const BY_REDIRECT = ~(MARK.rel | MARK.nofollow);

export const BY_ENQUEUE = BY_REDIRECT & ~MARK.refused;
/** For a stored link that `follow` has been asked about again. */
export const ACCEPTED_AGAIN = ~MARK.refused;

/** For a link that no `follow` was asked about. It clears no refusal, and its further bit, which is never stored, says that it is none. */
export const UNASKED = MARK.refused | 128;

/** The marks of a way to `url`, with what `follow` said of it. `refused` is undefined if that was not asked. */
export function withVerdict(marks: number, url: string, refused: ReadonlySet<string> | undefined): number {
  return refused ? (marks & ~UNASKED) | (refused.has(url) ? MARK.refused : 0) : marks | UNASKED;
}

/** What a new URL has of the marks of the way to it. */
export function ownMarks(marks: number): number {
  return (Math.max(UNMARKED, marks) & ~UNASKED) | ((marks & UNASKED) === MARK.refused ? MARK.refused : 0);
}
