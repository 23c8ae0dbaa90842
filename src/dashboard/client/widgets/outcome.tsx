import { useEffect, useState } from "preact/hooks";
import { refresh } from "../state/polling.js";
import { Problem } from "./basics.js";

const SHOWN_MS = 8000;

type Outcome = { text: string } | { error: unknown } | null;

/** Tells how an edit went, and gives whether it worked. */
export type Tell = (edit: Promise<string>) => Promise<boolean>;

/** What came of the user's last edit. It floats over the page, since a line that appeared would move the controls. */
export function useOutcome() {
  const [outcome, setOutcome] = useState<Outcome>(null);
  useEffect(() => {
    const timer = outcome && "text" in outcome ? setTimeout(() => setOutcome(null), SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [outcome]);

  const tell: Tell = async (edit) => {
    const ended = await edit.then(
      (text) => ({ text }),
      (error: unknown) => ({ error }),
    );
    setOutcome(ended);
    refresh();
    return "text" in ended;
  };
  const element = (
    <div class="outcome" role="status">
      {outcome && ("text" in outcome ? <p>{outcome.text}</p> : <Problem error={outcome.error} />)}
    </div>
  );
  return [element, tell] as const;
}
