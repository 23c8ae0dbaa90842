import type { Settings } from "../model/settings.js";
import { compilePattern, compileUrlPattern } from "../parse/pattern.js";

/** What `--exclude` and `--include` silence. */
export class Exclusions {
  readonly #exclude: ((url: string) => boolean)[];
  readonly #include: ((url: string) => boolean)[];
  readonly #written: ((address: string) => boolean)[];

  constructor({ exclude, include }: Pick<Settings, "exclude" | "include">) {
    this.#exclude = exclude.map(compileUrlPattern);
    this.#include = include.map(compileUrlPattern);
    this.#written = exclude.map(compilePattern);
  }

  /** `url` may have a fragment. */
  excludes(url: string): boolean {
    return this.#exclude.some((matches) => matches(url));
  }

  /** For an address that is no URL. */
  excludesWritten(address: string): boolean {
    return this.#written.some((matches) => matches(address.trim()));
  }

  wantsPage(url: string): boolean {
    return !this.excludes(url) && (this.#include.length === 0 || this.#include.some((matches) => matches(url)));
  }
}
