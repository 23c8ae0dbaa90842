import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Query } from "../../routes/query.js";
import type { Answer, ReadName } from "../api.js";
import { revisionOf, useActivity } from "./activity.js";
import { useKept } from "./place.js";
import { isPending, poll } from "./polling.js";

export interface Feed<Value> {
  /** Null until the first has come. It stays when a later request fails. */
  answer: Value | null;
  error: unknown;
}

/** What the server says. It is loaded again after the user's edits and whatever else it `follows`, or else never. */
export function useFeed<Name extends ReadName>(
  name: Name,
  query: Query = {},
  follows: "crawl" | "clock" | "edits" | "nothing" = "crawl",
): Feed<Answer<Name>> {
  const key = JSON.stringify([name, query]);
  const [answer, setAnswer, shown] = useKept<Answer<Name> | null>(key, null);
  const [failure, setFailure] = useState<{ key: string; error: unknown } | null>(null);
  const revision = useRef("");
  revision.current = revisionOf(useActivity());

  useLayoutEffect(() => {
    const isWhole = (): boolean => {
      const before = shown();
      return before !== null && !isPending(before);
    };
    if (follows === "nothing" && isWhole()) return undefined;
    const paces = { crawl: () => revision.current, clock: "always", edits: () => "", nothing: "never" } as const;
    const leave = new AbortController();
    void poll({
      name,
      query,
      again: paces[follows],
      signal: leave.signal,
      show(fresh) {
        setFailure(null);
        // A whole answer that is a little old is better than the start of a new one.
        if (!isPending(fresh) || !isWhole()) setAnswer(fresh);
      },
      fail: (error) => setFailure({ key, error }),
    });
    return () => leave.abort();
  }, [key, follows]);
  return { answer, error: failure?.key === key ? failure.error : null };
}
