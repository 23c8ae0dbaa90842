import type { Store } from "../../store/store.js";
import { counted } from "../../parse/units.js";
import type { FileResult, Result } from "../result.js";
import { Sample } from "../sample.js";
import { IGNORE_ROBOTS } from "./held-back.js";

/** The files that a run has not stored, for its summary. */
export class FileNotes {
  readonly #large = new Sample();
  readonly #forbidden = new Sample();
  /** Those that could not be had, by their ids, each with why. */
  readonly #lost = new Map<number, string>();
  /** Those that have come to redirect elsewhere. */
  readonly #moved = new Set<number>();

  get anyLost(): boolean {
    return this.#lost.size > 0;
  }

  /** Those that a site may have refused, or sent to a form, because we were not signed in. */
  get refused(): { id: number }[] {
    return [...this.#lost.keys(), ...this.#moved].map((id) => ({ id }));
  }

  addFile({ id, url, failure, response, isNew }: FileResult): void {
    if (isNew && response?.redirectTo) this.#moved.add(id);
    if (failure?.kind === "too-large") this.#large.add(url);
    else if (failure) this.#lost.set(id, `${url} (${failure.message})`);
  }

  /** A file that was not asked for has only the result of its check. */
  addCheck({ claim: { id, url, kind }, failure }: Extract<Result, { kind: "check" }>): void {
    if (kind !== "file" && kind !== "download") return;
    if (failure?.kind === "robots") this.#forbidden.add(url);
    if (failure?.kind === "private-address") this.#lost.set(id, `${url} (a private address; see --allow-private)`);
  }

  /** It is no news that a file is gone which the site has stopped using, as it does with each release. */
  async dropUnused(files: Pick<Store["files"], "state">): Promise<void> {
    for (const id of this.#lost.keys()) if ((await files.state(id))?.isUnused) this.#lost.delete(id);
  }

  notes(): (string | false)[] {
    const [large, forbidden, lost] = [this.#large, this.#forbidden, new Sample()];
    for (const file of this.#lost.values()) lost.add(file);
    return [
      large.count > 0 && `${counted(large.count, "file")} not stored for being over --max-file: ${String(large)}`,
      forbidden.count > 0 &&
        `robots.txt forbids ${counted(forbidden.count, "file")}: ${String(forbidden)}${IGNORE_ROBOTS}`,
      lost.count > 0 &&
        `${counted(lost.count, "file")} could not be downloaded (any stored copy is kept): ${String(lost)}`,
    ];
  }
}
