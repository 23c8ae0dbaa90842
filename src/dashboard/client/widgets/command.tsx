import { useActivity } from "../state/activity.js";

/** A command for this crawl, ready to paste into any terminal. A click selects all of it. */
export function Command({ words }: { words: string }) {
  const { program, places } = useActivity().commands;
  return <code class="command">{`${program} ${words} ${places}`}</code>;
}

/** A site's own words may stand in such a sentence, so only commands that can lose nothing are made ready to run. */
const SUGGESTED = /`crawlite ((?:changes|report|requeue|verify|why)(?: [\w-]+)*|config \w+ \w+clude PATTERN)`/;

/** A sentence of the library's, in which the commands name this crawl. */
export function Advice({ text }: { text: string }) {
  return <>{text.split(SUGGESTED).map((part, n) => (n % 2 === 0 ? part : <Command key={n} words={part} />))}</>;
}

/** What to run to have some pages. */
export function HowToStart() {
  const { seeds, running } = useActivity();
  if (running) return <>The crawl has only just begun.</>;
  return (
    <>
      <Command words={seeds === 0 ? "crawl https://example.com" : "crawl"} /> starts, and this page follows it.
    </>
  );
}
