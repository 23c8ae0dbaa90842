import { type PageContext, type ParsedPage, parsePage } from "../html/page.js";
import type { TextFile } from "./file.js";
import { isLlmsTxt } from "./format.js";
import { escaped } from "./xml.js";

/** The line by which an llms.txt says what its links are relative to. */
const BASE_URL = /^Base URL:[ \t]*(https?:\/\/[^\s"]+)[ \t]*$/im;

/** A Markdown file read as the page that it stands for, so that its links go by the same rules. */
export function parseMarkdownPage(file: TextFile, context: Omit<PageContext, "url" | "headers">): ParsedPage {
  const { url, headers } = file.response;
  const base = isLlmsTxt(url) ? BASE_URL.exec(file.text)?.[1]?.replace(/\/?$/, "/") : undefined;
  const bytes = Buffer.from((base ? `<base href="${escaped(base)}">` : "") + file.markdown.html);
  return parsePage({ ...context, url, headers: { ...headers, "content-type": "text/html; charset=utf-8" }, bytes });
}
