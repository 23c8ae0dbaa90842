import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import type { TextSplice } from "../../parse/html/splice-places.js";
import { areAlikeBut, MOST_PROOF } from "./noise.js";

const PROOF_PAGES = 3;
const MOST_PLACES = 64;
const MOST_TEXTS = 32;
const IN_CONTENT = -1;
const STAMP_CHARS = 40;
/** Markup that has no word just before it. */
const OPENS_LINE = /(?:^[^<>]*|>\s*<[a-z][^<>]*)>$/i;

/** The places in a site's template where a token or a clock stands outside the content, as this run has found them. */
export class IdlePlaces {
  #pages: LRUCache<string, number> | undefined;
  #inTurn: LimitFunction | undefined;

  /**
   * Whether these differing runs of text, read at those times, are noise, so that the page need not be read.
   * `saysTheSame` finds that out the slow way, by reading it. Pages do so one at a time, so that the first few can
   * decide for the rest.
   */
  async explain(
    texts: readonly TextSplice[],
    times: [number, number],
    saysTheSame: () => Promise<boolean>,
  ): Promise<boolean> {
    const isNoise =
      (proof: number) =>
      ({ before, after }: TextSplice) =>
        areAlikeBut(proof, [before, after], times);
    if (texts.length > MOST_TEXTS || !texts.every(isNoise(MOST_PROOF))) return false;
    const key = texts.map(({ place }) => place).join("\n");
    const pages = (this.#pages ??= new LRUCache({ max: MOST_PLACES }));
    if ((pages.get(key) ?? 0) >= PROOF_PAGES || texts.every((text) => standsAlone(text) && isNoise(0)(text)))
      return true;
    return (this.#inTurn ??= pLimit(1))(async () => {
      const proof = pages.get(key) ?? 0;
      if (proof === IN_CONTENT || proof >= PROOF_PAGES) return proof !== IN_CONTENT;
      const isIdle = await saysTheSame();
      pages.set(key, isIdle ? proof + 1 : IN_CONTENT);
      return isIdle;
    });
  }
}

/** A piece of a sentence, such as "30 days ago" in bold, cannot be judged without the rest. */
function standsAlone({ place, after }: TextSplice): boolean {
  return after.trim().length <= STAMP_CHARS && OPENS_LINE.test(place);
}
