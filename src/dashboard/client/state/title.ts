import { useLayoutEffect } from "preact/hooks";
import { plain } from "../words.js";
import { useActivity } from "./activity.js";

/** Names the browser's tab and its entry in the history, from the most particular part to the crawl. */
export function useTitle(...parts: (string | null | undefined | false)[]): void {
  const crawl = useActivity().name.replace(/\?.*/, "").split(/[\\/]/).at(-1);
  const title = plain([...parts, crawl, "crawlite"].filter(Boolean).join(" · "));
  useLayoutEffect(() => void (document.title = title), [title]);
}
