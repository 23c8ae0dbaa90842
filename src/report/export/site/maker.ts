import { buffer } from "node:stream/consumers";
import { LRUCache } from "lru-cache";
import type { FileBytes } from "../../../model/file.js";
import type { Response } from "../../../parse/content/page-content.js";
import { shortHash } from "../../../parse/hash.js";
import { compileUrlPattern } from "../../../parse/pattern.js";
import { Routes } from "../../../parse/routes.js";
import type { FilePlan, FileRewriter } from "../folder/file-copies.js";
import { Lookups, type Target } from "../folder/targets.js";
import type { FolderUpdate, MadeBytes, Plan } from "../folder/update.js";
import { htmlPage, script, styleSheet, svgImage, textFile } from "./documents.js";
import { MOST_REWRITTEN_BYTES, REWRITTEN } from "./layout.js";
import type { Inlined, Making } from "./places.js";

/** Of one file that is taken into another, and of all that one takes in. */
const MOST_INLINED_BYTES = { each: 1024 * 1024, all: 8 * 1024 * 1024 };
const CACHED_BYTES = 16 * 1024 * 1024;

/** Makes the files of a copy that are not copied as they are. */
export class SiteMaker implements FileRewriter {
  readonly #routes: Routes;
  readonly #rendered: ((url: string) => boolean)[];
  readonly #read = new LRUCache<string, Uint8Array>({
    maxSize: CACHED_BYTES,
    sizeCalculation: ({ length }) => length + 1,
  });

  constructor(
    private readonly update: FolderUpdate,
    readonly inputs: { scripts: boolean },
  ) {
    this.#routes = new Routes(update.source.settings.render);
    this.#rendered = update.source.settings.render.map(compileUrlPattern);
  }

  page(plan: Plan, response: Response): Promise<MadeBytes> {
    if (!plan.path.endsWith(".html")) return this.#make(plan, () => textFile(response));
    // The scripts of a rendered page have run, and would add to it all that they have added already.
    const keepsScripts = this.inputs.scripts && !this.#rendered.some((matches) => matches(plan.url));
    return this.#make(plan, (making) => htmlPage(response, making, keepsScripts));
  }

  async make(plan: FilePlan): Promise<MadeBytes | null> {
    const { url, path, file } = plan;
    const { type, charset, size } = file;
    const isForeignScript =
      path.endsWith(".js") && !/^(?:utf-?8)?$/i.test(charset ?? "") && size < MOST_REWRITTEN_BYTES;
    if (!REWRITTEN.test(path) && !isForeignScript) return null;
    const headers = { "content-type": `${type ?? "text/plain"}${charset === null ? "" : `; charset=${charset}`}` };
    const response = { url, headers, bytes: await this.#bytesOf(file) };
    if (path.endsWith(".html")) return this.page(plan, response);
    const rewrite = isForeignScript ? script : path.endsWith(".css") ? styleSheet : svgImage;
    return this.#make(plan, (making) => rewrite(response, making));
  }

  /** Rewriting does not wait for the store. It is done again if it has asked for bytes that were not at hand. */
  async #make({ kind, url, path, inputs }: Plan, rewrite: (making: Making) => Uint8Array): Promise<MadeBytes> {
    const atHand = new Map<string, Uint8Array>();
    for (;;) {
      const lookups = new Lookups(this.update.layout.targets);
      const missed = new Map<string, FileBytes>();
      let room = MOST_INLINED_BYTES.all;
      const inline = (target: Target): Inlined | null => {
        const { hash, size = 0, type } = this.update.index.placedFile(target.url) ?? {};
        if (!hash || size > Math.min(room, MOST_INLINED_BYTES.each)) return null;
        room -= size;
        const bytes = atHand.get(hash) ?? this.#read.get(hash);
        if (!bytes) missed.set(hash, { hash, size });
        return bytes ? { bytes, type: type ?? "" } : null;
      };
      const bytes = rewrite({ path, lookups, routes: this.#routes, inline });
      if (missed.size === 0) return { kind, url, path, inputs, bytes, hash: shortHash(bytes), ...lookups.dependencies };
      for (const [hash, file] of missed) {
        atHand.set(hash, await this.#bytesOf(file));
        this.#read.set(hash, atHand.get(hash));
      }
    }
  }

  #bytesOf(file: FileBytes): Promise<Uint8Array> {
    return buffer(this.update.source.store.files.read(file));
  }
}
