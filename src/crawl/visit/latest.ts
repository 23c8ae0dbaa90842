// Sets a response against the latest one that is stored, byte for byte. That spares reading most pages of a recrawl.
import type { Content, Headers } from "../../model/page.js";
import { unpackBody } from "../../parse/body.js";
import { shortHash } from "../../parse/hash.js";
import { type TextSplice, textSplices } from "../../parse/html/splice-places.js";
import { bufferOf } from "../../parse/html/syntax/source.js";
import { splicesBetween } from "../../parse/patch.js";
import type { StoredVersion } from "../../store/pages.js";
import { digestOf, storedHeaders } from "../extract/headers.js";

export interface AgainstLatest {
  stored: StoredVersion;
  /** What turns the stored body into this response; null if it needs a copy of its own. */
  patch: string | null;
  /** The pieces of text that differ. Null if some other difference could affect what is read from the page. */
  texts: TextSplice[] | null;
}

interface Response {
  headers: Headers;
  bytes: Uint8Array;
  isHtml: boolean;
}

export function againstLatest(stored: StoredVersion, response: Response, checksAddresses: boolean): AgainstLatest {
  const { body } = stored;
  const next = bufferOf(response.bytes);
  const splices = body?.kind === "html" ? splicesBetween(unpackBody({ ...body, patch: undefined }), next) : null;
  if (!body || !splices) return { stored, patch: null, texts: null };
  const against = { stored, patch: JSON.stringify(splices), texts: null };
  if (!response.isHtml || digestOf("", response.headers) !== digestOf("", JSON.parse(stored.headers) as Headers))
    return against;
  const latest = unpackBody(body);
  const recent = body.patch === undefined ? splices : splicesBetween(latest, next);
  return { ...against, texts: recent && textSplices(latest, recent, checksAddresses) };
}

export function isStoredAgain({ headers, bytes }: Response, digest: string | null): boolean {
  return digestOf(shortHash(bytes), headers) === digest;
}

/** The content to store for a response that was not read: what was read from the previous one, with a patch. */
export function patchedContent({ stored, patch }: AgainstLatest, headers: Headers): Content | null {
  return patch === null ? null : { ...stored, headers: storedHeaders(headers), body: null, patch };
}
