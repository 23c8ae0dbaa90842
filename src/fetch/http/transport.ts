import type { Headers } from "../../model/page.js";
import type { FetchError } from "./failure.js";

/** A request as it goes on the wire. */
export interface Message {
  method: string;
  body: Uint8Array | undefined;
  path: string;
  headers: Readonly<Record<string, string>>;
}

/**
 * Why a transfer broke off. `stale`: a connection that had served before ended with no answer. `malformed`: the
 * lenient parser may be able to read the answer.
 */
export type Breakage = "stale" | "malformed" | "final";

/** Hears of one transfer. Once it has cancelled the transfer, it ignores whatever else it is told. */
export interface Receiver {
  /** Called just before the request is written. If false, it must not be. */
  onSend(transfer: Transfer): boolean;
  /** The final response; interim (1xx) ones are passed over. */
  onHead(status: number, headers: Headers): void;
  /** Returning false pauses the transfer. */
  onData(chunk: Buffer): boolean;
  onEnd(): void;
  onError(error: FetchError, breakage: Breakage): void;
}

export interface Transfer {
  /** Not to be called from within any receiver's method: undici's parser is shared and cannot be re-entered. */
  resume(): void;
  cancel(): void;
}

/** From names and values in turn, without HTTP/2's pseudo-headers. */
export function headersFrom(raw: readonly (Buffer | string)[]): Headers {
  const headers: Record<string, string | string[]> = {};
  for (let i = 0; i < raw.length; i += 2) {
    const name = trimBlanks(latin1(raw[i])).toLowerCase();
    if (name === "__proto__" || name.startsWith(":")) continue;
    const value = trimBlanks(latin1(raw[i + 1]));
    const earlier = Object.hasOwn(headers, name) ? headers[name] : undefined;
    if (earlier === undefined) headers[name] = value;
    else if (typeof earlier === "string") headers[name] = [earlier, value];
    else earlier.push(value);
  }
  return headers;
}

function latin1(text: Buffer | string = ""): string {
  return typeof text === "string" ? text : text.toString("latin1");
}

/** `trim` would also take 0xA0, which ends many a UTF-8 character. */
export function trimBlanks(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= 0x20) start++;
  while (start < end && text.charCodeAt(end - 1) <= 0x20) end--;
  return text.slice(start, end);
}
