// Which responses --assets and --download store, and what may not replace a stored file.
import type { Failure } from "../model/failure.js";
import type { FileVersion } from "../model/file.js";
import type { Headers } from "../model/page.js";
import type { Settings } from "../model/settings.js";
import { declaredType, isHtml, sniffType } from "../parse/http/media-type.js";
import { CSS_TYPE } from "../parse/references/css.js";
import { formatSize } from "../parse/units.js";
import { failure, isMessageType } from "./outcome.js";

/** A longer text is no notice. */
const NOTICE_BYTES = 2048;
const VAGUE_TYPE = /^(?:text\/plain|(?:application|binary)\/octet-stream|)$/;
const HAS_SIGNATURE = /^(?:image|audio|video)\/|^application\/pdf$/;

export const ENDLESS = failure("placeholder", "the answer is a live stream, which has no end");
export const WEB_PAGE = failure("placeholder", "the answer is a web page, and not the file");

export function storesFiles({ assets, downloads }: Pick<Settings, "assets" | "downloads">): boolean {
  return assets || downloads.length > 0;
}

/** Whether the addresses of what a page loads are needed. */
export function readsAssets(settings: Settings): boolean {
  return settings.checkAssets || storesFiles(settings);
}

/** Such as the picture of a webcam. */
export function isEndless(headers: Headers): boolean {
  return /^(?:multipart\/x-mixed-replace|text\/event-stream)$/.test(declaredType(headers) ?? "");
}

export function isCss(url: string, headers: Headers): boolean {
  const type = declaredType(headers);
  return type === CSS_TYPE || (VAGUE_TYPE.test(type ?? "") && /^[^?]*\.css(?:$|\?)/i.test(url));
}

/** What a file is to be stored as. Scripts that send a picture often leave their server's default type on it. */
export function typeOfFile(url: string, headers: Headers, head: Uint8Array): string {
  if (isCss(url, headers)) return CSS_TYPE;
  const [declared, sniffed] = [declaredType(headers), sniffType(head)];
  const saysLittle = declared === null || isHtml(declared) || VAGUE_TYPE.test(declared);
  return saysLittle && HAS_SIGNATURE.test(sniffed) ? sniffed : (declared ?? sniffed);
}

export function isNamedAsPage(url: string): boolean {
  return /^[^?]*\.x?html?(?:$|\?)/i.test(url);
}

export function tooLargeFile(maxFileBytes: number): Failure {
  return failure("too-large", `the file is over --max-file (${formatSize(maxFileBytes)})`);
}

interface Answer {
  /** Its address is that of a web page, and the user has asked for it. */
  isPageWanted: boolean;
  type: string;
  size: number;
  /** Its first bytes. */
  head: Uint8Array;
}

/** Why a success is not the file, but a sign-in page, an error or the like; null if it is the file. */
export function standInFor({ isPageWanted, type, size, head }: Answer, before: FileVersion | null): Failure | null {
  const was = before?.bytes ? before.contentType : null;
  if (size === 0 && before?.bytes?.size) return failure("placeholder", "the answer has nothing in it");
  const mayBePage = isHtml(was) || isPageWanted;
  if (isHtml(type) && !mayBePage && (was !== null || isHtml(sniffType(head)))) return WEB_PAGE;
  const isNotice = was !== null && !isMessageType(was) && isMessageType(type) && size <= NOTICE_BYTES;
  return isNotice ? failure("placeholder", `the answer is a short text, where it was ${was}`) : null;
}
