import type { Body, Content } from "../../model/page.js";
import { BEST_QUALITY, PACK_BYTES, packBodies } from "../../parse/body.js";
import { SECOND } from "../../parse/units.js";

const MEGABYTE = 1024 * 1024;
/** The quality for each rate of bytes a second, so that compressing takes no more than about a fifth of a core. */
const QUALITIES = [
  { below: 4 * MEGABYTE, quality: BEST_QUALITY },
  { below: 8 * MEGABYTE, quality: 2 },
  { below: 14 * MEGABYTE, quality: 1 },
];

/** Gathers bodies into packs on their way to the store, and starts to compress each pack as soon as it is full. */
export class Packer {
  #open = new Map<string, { body: Body; owners: Content[] }>();
  #openBytes = 0;
  #packing: Promise<void>[] = [];
  /** Bytes added, fading as time passes. */
  #recentBytes = 0;
  #fadedAt: number;

  constructor(private readonly monotonic: () => number) {
    this.#fadedAt = monotonic();
  }

  /** `content.body` is set by the time that the next `finish` resolves. */
  add(content: Content, body: Body): void {
    const twin = this.#open.get(body.hash);
    if (twin) return void twin.owners.push(content);
    this.#open.set(body.hash, { body, owners: [content] });
    this.#openBytes += body.bytes.length;
    if (this.#openBytes >= PACK_BYTES) this.#close();
  }

  async finish(): Promise<void> {
    if (this.#open.size > 0) this.#close();
    await Promise.all(this.#packing.splice(0));
  }

  #close(): void {
    const entries = [...this.#open.values()];
    const owners = entries.map((entry) => entry.owners);
    const packing = packBodies(
      entries.map(({ body }) => body),
      this.#quality(),
    ).then((packed) => {
      for (const [index, body] of packed.entries()) for (const content of owners[index] ?? []) content.body = body;
    });
    // A failure is reported by `finish`.
    packing.catch(() => undefined);
    this.#packing.push(packing);
    this.#open = new Map();
    this.#openBytes = 0;
  }

  #quality(): number {
    const now = this.monotonic();
    const fadeMs = SECOND / 4;
    this.#recentBytes = this.#recentBytes * Math.exp((this.#fadedAt - now) / fadeMs) + this.#openBytes;
    this.#fadedAt = now;
    return QUALITIES.find(({ below }) => (this.#recentBytes * SECOND) / fadeMs < below)?.quality ?? 0;
  }
}
