import { readFileSync } from "node:fs";
import { builtFile } from "../built.js";

interface Asset {
  type: string;
  body: string | Buffer;
}

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#0f766e"/>
<path d="M22 10 10 16l12 6" fill="none" stroke="#fff" stroke-width="2"/>
<g fill="#fff"><circle cx="10" cy="16" r="4"/><circle cx="22" cy="10" r="3"/><circle cx="22" cy="22" r="3"/></g></svg>`;

/** The page and all that it loads, by path. It holds nothing of the crawl: its script asks for that. */
export function assetsFor(token: string): Map<string, Asset> {
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>crawlite</title>
<link rel="icon" href="/icon.svg?token=${token}">
<link rel="stylesheet" href="/app.css?token=${token}">
<script defer src="/app.js?token=${token}"></script>
<body><noscript>The dashboard needs JavaScript.</noscript></body>
</html>
`;
  return new Map([
    ["/", { type: "text/html; charset=utf-8", body: page }],
    ["/icon.svg", { type: "image/svg+xml", body: ICON }],
    ["/app.js", { type: "text/javascript; charset=utf-8", body: readFileSync(builtFile("dashboard/app.js")) }],
    ["/app.css", { type: "text/css; charset=utf-8", body: readFileSync(builtFile("dashboard/app.css")) }],
  ]);
}
