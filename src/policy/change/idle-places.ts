import { LRUCache } from "lru-cache";
import type { TextSplice } from "../../parse/html/splice-places.js";
import { masked, MOST_PROOF } from "./noise.js";

const PROOF_PAGES = 3;
const MOST_PLACES = 64;
const MOST_TEXTS = 32;

/** The places in a site's template where a token or a clock stands outside the content, as this run has found them. */
export class IdlePlaces {
  #pages: LRUCache<string, number> | undefined;

  /** Whether these runs of text are noise that no reading of the page could make a change of. */
  explain(texts: readonly TextSplice[], [wasAt, isAt]: [number, number]): boolean {
    if (texts.length > MOST_TEXTS) return false;
    return texts.every(({ before, after, place }) => {
      const proof = (this.#pages?.get(place) ?? 0) >= PROOF_PAGES ? MOST_PROOF : 0;
      return masked(before, proof, wasAt) === masked(after, proof, isAt);
    });
  }

  /** A page in which just these differed has been read, and they were in its content or not. */
  note(texts: readonly TextSplice[], wereContent: boolean): void {
    if (texts.length > MOST_TEXTS) return;
    for (const place of new Set(texts.map((text) => text.place))) {
      this.#pages ??= new LRUCache({ max: MOST_PLACES });
      this.#pages.set(place, wereContent ? Number.NEGATIVE_INFINITY : (this.#pages.get(place) ?? 0) + 1);
    }
  }
}
