import type { HTMLElement } from "node-html-parser";
import { MARK, UNMARKED } from "../../model/link-marks.js";
import type { Body, Content, Headers } from "../../model/page.js";
import type { Settings } from "../../model/settings.js";
import {
  documentOf,
  encodePageContent,
  type ExtractionRules,
  fingerprintOf,
  type PageContent,
  pageContentOf,
} from "../../parse/content/page-content.js";
import { fileOf, type TextFile } from "../../parse/files/file.js";
import { parseMarkdownPage } from "../../parse/files/links.js";
import { shortHash } from "../../parse/hash.js";
import { type ParsedPage, parsePage } from "../../parse/html/page.js";
import { selectAll } from "../../parse/html/selectors.js";
import { headerValue } from "../../parse/http/headers.js";
import { Routes } from "../../parse/routes.js";
import { isCommand, marksOf } from "../../policy/actions/links.js";
import { type PageSigns, readSigns } from "../../policy/roles/judge.js";
import { type PageMarks, readMarks } from "../../policy/traps/marks.js";
import { UNREAD } from "../../policy/unread.js";
import { isBrief, mayBeWall, type Wall, wallOf } from "../../policy/walls/page.js";
import { type Audience, audienceOf } from "../../policy/walls/sign-in.js";
import { digestOf, storedHeaders } from "./headers.js";

const SHELL_CHARS = 30;

export interface ExtractJob {
  url: string;
  headers: Headers;
  /** The body of a page or of a text file. */
  html: Uint8Array;
  agent: string;
  wantsMarks: boolean;
  wantsAssets: boolean;
  /** Its address or its links suggest a tool, so its text is read whatever else is wanted. */
  mayBeTool?: boolean;
  wantsAudience?: boolean;
  ignoreNofollow?: boolean;
  /** The patterns of `--render`, under which a hash route is a page. */
  render?: readonly string[];
  /** Null if no page content is wanted, which saves reading the text. The stored HTML can give it later. */
  extraction: ExtractionRules | null;
  store: Settings["store"];
  requireSelector: string | null;
}

export interface Extracted {
  /** Its `body` is null until `body` here has been packed. */
  content: Content;
  /** It has no bytes if they are the response's own, so that a worker thread need not send them back. */
  body: (Omit<Body, "bytes"> & Partial<Body>) | null;
  links: string[];
  /** `linkMarks` has the marks of single links, and `pageMarks` those that apply to every link of the page. */
  linkMarks: Map<string, number> | null;
  pageMarks: number;
  feeds: string[];
  assets: string[];
  media: string[];
  otherLinks: number;
  marks: PageMarks | null;
  pageContent: PageContent | null;
  lacksRequired: boolean;
  /** It has scripts and next to no text; null if its text was not read. */
  isShell: boolean | null;
  wall: Wall | null;
  /** Null unless it is HTML. */
  signs: PageSigns | null;
  /** `audience` and `isBrief` are filled in only if the job has `wantsAudience`. */
  audience: Audience;
  isBrief: boolean;
}

/** What is said of a response that is not HTML. */
const NOTHING_FOUND = {
  linkMarks: null,
  pageMarks: UNMARKED,
  otherLinks: 0,
  marks: null,
  lacksRequired: false,
  isShell: null,
  wall: null,
  signs: null,
  audience: null,
  isBrief: false,
} satisfies Partial<Extracted>;

export function extractHtml(job: ExtractJob): Extracted {
  const { url, headers, html: bytes, agent, extraction, requireSelector, wantsMarks } = job;
  const hash = shortHash(bytes);
  const digest = digestOf(hash, headers);
  const file = fileOf({ url, headers, bytes });
  if (file) return extractFile(job, file, hash, digest);
  const response = { url, headers, bytes, agent, assets: job.wantsAssets, text: extraction !== null || wantsMarks };
  const labels = { isCommand, allLabels: job.wantsAudience === true, routes: routesOf(job) };
  let hasText = response.text || job.mayBeTool === true;
  let page = parsePage({ ...response, text: hasText, ...labels });
  if (!hasText && (page.noindex || mayBeWall(page, bytes.length))) {
    hasText = true;
    page = parsePage({ ...response, text: true, ...labels });
  }
  let document: HTMLElement | undefined;
  const tree = (): HTMLElement => (document ??= documentOf(response));
  const lacksRequired = requireSelector !== null && selectAll(tree(), requireSelector).length === 0;
  const pageContent = extraction && pageContentOf(response, page, extraction, tree);
  const { title, description, language, canonical } = page;
  return {
    content: {
      title,
      description,
      language,
      canonical,
      fields: pageContent?.fields ?? null,
      fingerprint: pageContent ? fingerprintOf(pageContent) : "",
      extraction: extraction?.name ?? "",
      digest,
      headers: storedHeaders(headers),
      body: null,
    },
    body: job.store === "html" ? { hash, kind: "html" } : pageContent && textBody(pageContent, job.store),
    ...linksOf(job, page),
    pageContent,
    lacksRequired,
    isShell: response.text
      ? page.scripts > 0 &&
        page.blocks.length <= 4 &&
        page.blocks.filter((line) => !/javascript/i.test(line)).join().length < SHELL_CHARS
      : null,
    wall: hasText ? wallOf(url, page, bytes) : null,
    signs: readSigns(url, page),
    audience: job.wantsAudience ? audienceOf(url, page, bytes) : null,
    isBrief: job.wantsAudience === true && hasText && isBrief(page),
  };
}

/** Only a Markdown file has links. A file is its own text, so `--store text` keeps it whole. */
function extractFile(job: ExtractJob, file: TextFile, hash: string, digest: string): Extracted {
  const { headers, agent, extraction, wantsAssets: assets, wantsMarks: text } = job;
  const pageContent = extraction && file.pageContent(extraction.fields);
  const labels = { isCommand, routes: routesOf(job) };
  const language = headerValue(headers, "content-language")?.split(",")[0]?.trim();
  return {
    ...NOTHING_FOUND,
    ...(file.format === "markdown"
      ? linksOf(job, parseMarkdownPage(file, { agent, assets, text, ...labels }))
      : { links: [], feeds: [], assets: [], media: [] }),
    content: {
      title: pageContent?.title ?? file.title,
      description: file.description,
      language: language || null,
      canonical: null,
      fields: pageContent?.fields ?? null,
      fingerprint: pageContent ? fingerprintOf(pageContent) : "",
      extraction: extraction?.name ?? "",
      digest,
      headers: storedHeaders(headers),
      body: null,
    },
    body: job.store === "none" ? null : { hash, kind: "html" },
    pageContent,
  };
}

function linksOf({ url, ignoreNofollow, wantsMarks }: ExtractJob, page: ParsedPage) {
  return {
    links: page.links,
    linkMarks:
      page.marked.size === 0 ? null : new Map(Array.from(page.marked, ([to, links]) => [to, marksOf(to, links)])),
    pageMarks: page.nofollow ? MARK.nofollow : UNMARKED,
    feeds: page.nofollow && !ignoreNofollow ? [] : page.feeds,
    assets: page.assets,
    media: page.media,
    otherLinks: page.otherLinks,
    marks: wantsMarks ? readMarks(url, page) : null,
  } satisfies Partial<Extracted>;
}

function routesOf({ render }: ExtractJob): Routes | undefined {
  return render?.length ? new Routes(render) : undefined;
}

/** A response that is neither HTML nor a text file. With no page content, all there is to know is that it exists. */
export function extractOther(
  headers: Headers,
  pageContent: PageContent | null,
  extraction: ExtractionRules,
  store: Settings["store"],
): Extracted {
  const content: Content = {
    title: pageContent?.title ?? null,
    description: null,
    language: null,
    canonical: null,
    fields: null,
    fingerprint: pageContent ? fingerprintOf(pageContent) : UNREAD,
    extraction: extraction.name,
    digest: "",
    headers: storedHeaders(headers),
    body: null,
  };
  const body = pageContent && textBody(pageContent, store);
  return { ...NOTHING_FOUND, links: [], feeds: [], assets: [], media: [], content, body, pageContent };
}

function textBody(pageContent: PageContent, store: Settings["store"]): Body | null {
  if (store === "none") return null;
  const bytes = encodePageContent(pageContent);
  return { hash: shortHash(bytes), kind: "text", bytes };
}
