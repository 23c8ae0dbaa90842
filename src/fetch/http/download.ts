import type { FetchRequest, FetchResult } from "../../model/fetcher.js";
import type { Headers } from "../../model/page.js";
import { BodyBuffer, type BufferBudget, compact } from "./body-buffer.js";
import { BodyStream } from "./body-stream.js";
import { codingsOf, decodeBody, encodedLimit } from "./decode.js";
import type { Coding } from "./decompress.js";
import { bodyTooLarge, failureIn, type FetchError, PROXY_WANTS_CREDENTIALS, proxyFailure } from "./failure.js";
import type { Proxy } from "./proxy.js";
import type { Breakage, Receiver, Transfer } from "./transport.js";

/** An unwanted body is read and dropped if that is cheaper than a new connection. */
const DRAIN_BYTES = 64 * 1024;
const DRAIN_MS = 500;

type Pauser = "budget" | "caller" | "decoder";

/** One try of a request: turns what its transfer receives into a result, within the body limit. */
export class Download implements Receiver {
  /** Aborted if the download ends before its request is sent. */
  readonly dialing = new AbortController();
  readonly result: Promise<FetchResult>;
  /** Why it failed, if it did. */
  breakage: Breakage = "final";
  readonly #request: FetchRequest;
  readonly #forwarder: Proxy | null;
  readonly #body: BodyBuffer;
  readonly #pausedBy = new Set<Pauser>();
  #settle: (result: FetchResult) => void = () => {};
  #transfer: Transfer | undefined;
  /** In place of `#body`, for a body that goes to a sink. */
  #stream: BodyStream | undefined;
  #wireBytes = 0;
  #head: { status: number; headers: Headers } | undefined;
  #codings: readonly Coding[] = [];
  #limit = 0;
  #wireLimit = 0;
  #drain: { bytes: number; timer?: NodeJS.Timeout } | undefined;
  /** Once ended, the connection may be another request's. */
  #ended = false;

  /** `forwarder` is the proxy, if there is one that reads the request. */
  constructor(request: FetchRequest, forwarder: Proxy | null, budget: BufferBudget) {
    this.#request = request;
    this.#forwarder = forwarder;
    this.#body = new BodyBuffer(budget, { resume: () => this.#resume("budget") });
    this.result = new Promise((resolve) => (this.#settle = resolve));
  }

  onSend(transfer: Transfer): boolean {
    if (this.#ended) return false;
    this.#transfer = transfer;
    this.#request.onSent?.();
    return !this.#ended;
  }

  onHead(status: number, headers: Headers): void {
    if (this.#ended) return;
    if (status === 407 && this.#forwarder) return this.fail(proxyFailure(this.#forwarder, PROXY_WANTS_CREDENTIALS));
    this.#head = { status, headers };
    try {
      this.#limit = this.#request.bodyLimit(status, headers);
    } catch (error) {
      return this.fail(failureIn("protocol", error));
    }

    // These have no body, whatever their headers say.
    if (status === 204 || status === 304) return this.#finishAtHead(this.#limit > 0 ? Buffer.alloc(0) : null, 0);
    const length = Number(headers["content-length"]);
    if (this.#limit <= 0) return this.#finishAtHead(null, length);
    this.#request.cut?.addEventListener("abort", () => this.#cut());
    this.#codings = codingsOf(headers);
    this.#wireLimit = this.#codings.length > 0 ? encodedLimit(this.#limit) : this.#limit;
    if (length > this.#wireLimit && !this.#request.truncate) return this.fail(bodyTooLarge(this.#limit));
    const sink = this.#request.bodySink?.(status, headers);
    if (sink) {
      this.#stream = new BodyStream(sink, this.#codings, this.#limit, {
        resume: () => this.#resume("decoder"),
        end: () => this.#respond(null),
        fail: (error) => this.fail(error),
      });
    } else if (length <= this.#wireLimit) this.#body.expect(length);
  }

  onData(chunk: Buffer): boolean {
    if (this.#ended) return true;
    if (this.#drain) {
      this.#drain.bytes += chunk.length;
      if (this.#drain.bytes > DRAIN_BYTES) this.#stop();
      return true;
    }
    const pause = this.#request.onData?.(chunk.length);
    if (pause instanceof Promise) {
      this.#pausedBy.add("caller");
      void pause.then(() => this.#resume("caller"));
    }
    if (!(this.#stream ?? this.#body).add(chunk)) this.#pausedBy.add(this.#stream ? "decoder" : "budget");
    this.#wireBytes += chunk.length;
    if (this.#wireBytes <= this.#wireLimit) return this.#pausedBy.size === 0;
    if (this.#request.truncate) this.#deliver(this.#body.take(), true);
    else this.fail(bodyTooLarge(this.#limit));
    this.#stop();
    return true;
  }

  onEnd(): void {
    if (this.#ended) return;
    this.#ended = true;
    if (this.#drain) clearTimeout(this.#drain.timer);
    else if (this.#stream) this.#stream.end();
    else this.#deliver(this.#body.take(), false);
  }

  onError(error: FetchError, breakage: Breakage): void {
    if (this.#ended) return;
    this.breakage = breakage;
    this.fail(error);
  }

  /** Ends the download at once, in whatever phase it is. */
  fail({ failure, message }: FetchError): void {
    this.#stop();
    this.#stream?.discard();
    this.#settle({ kind: "failure", code: failure, message, ...this.#head });
  }

  #cut(): void {
    if (this.#ended) return;
    this.#deliver(this.#body.take(), true);
    this.#stop();
  }

  #resume(by: Pauser): void {
    this.#pausedBy.delete(by);
    if (this.#pausedBy.size === 0 && !this.#ended) this.#transfer?.resume();
  }

  #stop(): void {
    if (this.#ended) return;
    this.#ended = true;
    if (this.#transfer) this.#transfer.cancel();
    else this.dialing.abort();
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
    decodeBody(bytes, this.#codings, { limit, truncate: this.#request.truncate ?? false, partial }).then(
      (body) => this.#respond(body),
      (error: unknown) => this.fail(failureIn("decode", error)),
    );
  }

  #respond(body: Buffer | null): void {
    if (this.#head) this.#settle({ kind: "response", ...this.#head, body: body && compact(body) });
  }
}
