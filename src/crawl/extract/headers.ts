import type { Headers } from "../../model/page.js";
import { shortHash } from "../../parse/hash.js";

/** Secrets, and what describes the transfer and not the stored body. */
const UNSTORED_HEADER =
  /cookie|auth|token|secret|session|csrf|api-?key|^(?:content-(?:encoding|length|md5|digest)|transfer-encoding|connection|keep-alive)$/;
const HEADERS_READ = ["content-type", "content-language", "x-robots-tag", "link", "refresh"];

/**
 * A hash of a response's bytes, which are given by their own hash, and of the headers that affect how they are read.
 */
export function digestOf(hash: string, headers: Headers): string {
  return shortHash(hash + HEADERS_READ.map((name) => headers[name]).join("\n"));
}

export function storedHeaders(headers: Headers): string {
  return JSON.stringify(
    headers,
    Object.keys(headers).filter((name) => !UNSTORED_HEADER.test(name)),
  );
}
