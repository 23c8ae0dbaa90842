import type { FetchRequest, FetchResult } from "../../model/fetcher.js";
import type { Headers } from "../../model/page.js";
import { BodyBuffer, type BufferBudget } from "./body-buffer.js";
import { type Coding, codingsOf, decodeBody, encodedLimit } from "./decode.js";
import { bodyTooLarge, failureIn, type FetchError } from "./failure.js";
import type { Breakage, Receiver, Transfer } from "./transport.js";

/** An unwanted body is read and dropped if that is cheaper than a new connection. */
const DRAIN_BYTES = 64 * 1024;
const DRAIN_MS = 500;

export interface DownloadOwner {
  readonly request: FetchRequest;
  /** The failure that a status stands for, if it is not the site's answer. */
  refusal(status: number): FetchError | null;
  /** True if the owner makes another attempt, and so wants no result from this one. */
  recover(error: FetchError, breakage: Breakage): boolean;
  settle(result: FetchResult): void;
}

/** Turns what one transfer receives into a result, within the body limit. */
export class Download implements Receiver {
  readonly #owner: DownloadOwner;
  readonly #transfer: Transfer;
  readonly #body: BodyBuffer;
  #head: { status: number; headers: Headers } | undefined;
  #codings: readonly Coding[] = [];
  #limit = 0;
  #wireLimit = 0;
  #drain: { bytes: number; timer?: NodeJS.Timeout } | undefined;
  /** Once ended, the connection may be another request's. */
  #ended = false;

  constructor(owner: DownloadOwner, transfer: Transfer, budget: BufferBudget) {
    this.#owner = owner;
    this.#transfer = transfer;
    this.#body = new BodyBuffer(budget, transfer);
  }

  onSent(): void {
    this.#owner.request.onSent?.();
  }

  onHead(status: number, headers: Headers): void {
    const refusal = this.#owner.refusal(status);
    if (refusal) return this.fail(refusal);
    this.#head = { status, headers };
    const { request } = this.#owner;
    try {
      this.#limit = request.bodyLimit(status, headers);
    } catch (error) {
      return this.fail(failureIn("protocol", error));
    }

    // These have no body, whatever their headers say.
    if (status === 204 || status === 304) return this.#finishAtHead(this.#limit > 0 ? Buffer.alloc(0) : null, 0);
    const length = Number(headers["content-length"]);
    if (this.#limit <= 0) return this.#finishAtHead(null, length);
    this.#codings = codingsOf(headers);
    this.#wireLimit = this.#codings.length > 0 ? encodedLimit(this.#limit) : this.#limit;
    if (length > this.#wireLimit && !request.truncate) this.fail(bodyTooLarge(this.#limit));
  }

  onData(chunk: Buffer): boolean {
    if (this.#drain) {
      this.#drain.bytes += chunk.length;
      if (this.#drain.bytes > DRAIN_BYTES) this.#stop();
      return true;
    }
    const mayGoOn = this.#body.add(chunk);
    if (this.#body.size <= this.#wireLimit) return mayGoOn;
    if (this.#owner.request.truncate) this.#deliver(this.#body.take(), true);
    else this.fail(bodyTooLarge(this.#limit));
    this.#stop();
    return true;
  }

  onEnd(): void {
    this.#ended = true;
    if (this.#drain) clearTimeout(this.#drain.timer);
    else this.#deliver(this.#body.take(), false);
  }

  onError(error: FetchError, breakage: Breakage): void {
    this.#stop();
    if (!this.#drain && !this.#owner.recover(error, breakage)) this.fail(error);
  }

  fail({ failure, message }: FetchError): void {
    this.#stop();
    this.#owner.settle({ kind: "failure", code: failure, message, ...this.#head });
  }

  #stop(): void {
    if (!this.#ended) this.#transfer.cancel();
    this.#ended = true;
    this.#body.discard();
    clearTimeout(this.#drain?.timer);
  }

  #finishAtHead(body: Buffer | null, length: number): void {
    if (length > DRAIN_BYTES) this.#stop();
    else this.#drain = { bytes: 0 };
    this.#respond(body);
    // Most often the message ends in this same turn, and needs no timer.
    queueMicrotask(() => {
      if (this.#drain && !this.#ended) this.#drain.timer = setTimeout(() => this.#stop(), DRAIN_MS).unref();
    });
  }

  #deliver(bytes: Buffer, partial: boolean): void {
    const limit = this.#limit;
    if (this.#codings.length === 0) return this.#respond(partial ? bytes.subarray(0, limit) : bytes);
    decodeBody(bytes, this.#codings, { limit, truncate: this.#owner.request.truncate ?? false, partial }).then(
      (body) => this.#respond(body),
      (error: unknown) => this.fail(failureIn("decode", error)),
    );
  }

  #respond(body: Buffer | null): void {
    if (this.#head)
      this.#owner.settle({ kind: "response", status: this.#head.status, headers: this.#head.headers, body });
  }
}
