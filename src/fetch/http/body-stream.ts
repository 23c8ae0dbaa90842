import { pipeline, type Transform, Writable } from "node:stream";
import type { BodySink } from "../../model/fetcher.js";
import { checkCodings, decodingFailure } from "./decode.js";
import { type Coding, decoderFor } from "./decompress.js";
import { bodyTooLarge, failureIn, type FetchError } from "./failure.js";

export interface StreamEvents {
  /** It can take more, after `add` gave false. */
  resume(): void;
  end(): void;
  fail(error: FetchError): void;
}

/** Passes a body on as it arrives, with its content codings undone, and holds next to none of it. */
export class BodyStream {
  #decoder: Transform | undefined;
  #size = 0;

  constructor(
    private readonly sink: BodySink,
    private readonly codings: readonly Coding[],
    private readonly limit: number,
    private readonly events: StreamEvents,
  ) {}

  /** False if the transfer must pause. */
  add(chunk: Buffer): boolean {
    try {
      if (this.codings.length > 0) this.#decoder ??= this.#startDecoding(chunk);
      if (this.#decoder) return this.#decoder.write(chunk);
      this.#pass(chunk);
    } catch (error) {
      this.events.fail(failureIn("decode", error));
    }
    return true;
  }

  end(): void {
    if (this.#decoder) this.#decoder.end();
    else this.events.end();
  }

  discard(): void {
    this.#decoder?.destroy();
  }

  #pass(chunk: Buffer): void {
    this.#size += chunk.length;
    if (this.#size > this.limit) throw bodyTooLarge(this.limit);
    this.sink(chunk);
  }

  #startDecoding(start: Buffer): Transform | undefined {
    checkCodings(this.codings);
    const decoders = this.codings.map((coding, index) => decoderFor(coding, index === 0 ? start : undefined));
    const write: Writable["_write"] = (chunk: Buffer, _, done) => {
      try {
        this.#pass(chunk);
        done();
      } catch (error) {
        done(failureIn("decode", error));
      }
    };
    pipeline([...decoders, new Writable({ write })], (error) =>
      error ? this.events.fail(decodingFailure(this.codings.join(), error)) : this.events.end(),
    );
    return decoders[0]?.on("drain", () => this.events.resume());
  }
}
