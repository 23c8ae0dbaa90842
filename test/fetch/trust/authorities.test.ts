import { createServer as createPlainServer } from "node:http";
import { createServer } from "node:https";
import { dirname, join } from "node:path";
import tls from "node:tls";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { createHttpFetcher, type HttpFetcherOptions } from "../../../src/fetch/http/http-fetcher.js";
import { UsageError } from "../../../src/model/errors.js";
import { Cli, FAST, ROOT } from "../../support/cli.js";
import { startSite } from "../../support/site.js";
import { listen, outcome, startFetcher } from "../support.js";
import { type Issued, startPki, startSecureSite } from "./support.js";

type Pki = ReturnType<typeof startPki>;

/** A site under a root of its own. */
async function privateSite(pki: Pki, name: string) {
  const root = pki.authority(name);
  return { root, ...(await startSecureSite([pki.leaf({ by: root })])) };
}

describe("a file of authorities", () => {
  test.each<[string, (root: Issued, pki: Pki) => string | Buffer]>([
    ["PEM among other text", (root, pki) => `# Ours\n${root.key}${pki.authority("other").cert}${root.cert.trim()}`],
    ["UTF-16", (root) => Buffer.from(`\ufeff${root.cert.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["DER", (root) => root.der],
    ["PKCS #7", (root, pki) => pki.pkcs7("DER", pki.authority("other"), root)],
  ])("is read as %s, for this fetcher alone", async (_, contentOf) => {
    const pki = startPki();
    const { root, url } = await privateSite(pki, "root");
    expect(outcome(await startFetcher({ caFile: pki.write("ca", contentOf(root, pki)) }).get(url))).toBe("2.0");
    expect(outcome(await startFetcher().get(url))).toBe("<tls>");
  });

  test.each<[RegExp, (root: Issued, pki: Pki) => string]>([
    [/the ca-file \S+\.lost does not exist; .*config unset ca-file/, (root) => `${root.path}.lost`],
    [/is a folder, not a file/, (root) => dirname(root.path)],
    [/holds no certificate/, (_, pki) => pki.write("ca", "")],
    [/holds no certificate/, (root, pki) => pki.write("ca", root.key)],
    [/holds no certificate/, (root, pki) => pki.write("ca", root.der.subarray(0, -9))],
    [/has a damaged certificate/, (root, pki) => pki.write("ca", root.cert + root.cert.slice(0, 200))],
  ])("is refused with %s", (message, pathOf) => {
    const pki = startPki();
    const caFile = pathOf(pki.authority("root"), pki);
    expect(() => createHttpFetcher({ env: {}, caFile })).toThrow(UsageError);
    expect(() => createHttpFetcher({ env: {}, caFile })).toThrow(message);
  });

  test("vouches for a self-signed certificate, and for an https proxy", async () => {
    const own = startPki().leaf();
    const { port } = await listen(createServer(own, (_, response) => response.end("forwarded")));
    const proxy = `https://127.0.0.1:${port}`;
    expect(outcome(await startFetcher({ proxy, caFile: own.path }).get(`http://127.0.0.1:${port}/`))).toBe("forwarded");
    expect(await startFetcher({ proxy }).get(`http://127.0.0.1:${port}/`)).toMatchObject({
      code: "proxy",
      message: expect.stringContaining("--ca-file"),
    });
  });
});

describe("the command", () => {
  test("remembers --ca-file, and trusts NODE_EXTRA_CA_CERTS beside it", async () => {
    const [cli, pki] = [new Cli(), startPki()];
    const [first, second] = [await privateSite(pki, "first"), await privateSite(pki, "second")];
    cli.env.NODE_EXTRA_CA_CERTS = second.root.path;
    cli.write("ca.pem", first.root.cert);
    await cli.crawl(first.url, second.url, "--ca-file", "ca.pem");
    await cli.crawl("--recrawl-after", "0");
    for (const { requests } of [first, second]) expect(requests.filter((path) => path === "/")).toHaveLength(2);
  });

  test("fetches an intermediate from another private host only with --allow-private", async () => {
    const [cli, pki] = [new Cli(), startPki()];
    const root = pki.authority("root");
    const middle = pki.authority("middle", { by: root });
    const { port } = await listen(createPlainServer((_, response) => response.end(middle.der)));
    const site = await startSecureSite([pki.leaf({ by: middle, issuerAt: [`http://localhost:${port}/`] })]);
    const refused = await cli.run("crawl", site.url, FAST, "--retries", 0, "--ca-file", root.path);
    expect(refused.stderr).toContain("use --allow-private");
    await cli.crawl("--allow-private");
    expect(site.requests).toContain("/");
  });

  test("uses it for a check", async () => {
    const cli = new Cli();
    const { root, url, requests } = await privateSite(startPki(), "root");
    await cli.ok("check", url, FAST, "--ca-file", root.path);
    expect(requests).toContain("/");
  });

  test("uses it for the webhook, whose error names it", async () => {
    const [cli, site] = [new Cli(), await startSite({ "/": "<p>The ferry leaves at noon.</p>" })];
    const hook = await privateSite(startPki(), "root");
    await cli.crawl(site.url(), "--webhook", hook.url);
    site.serve({ "/": "<p>No boats run until the spring.</p>" });
    const refused = await cli.run("crawl", FAST, "--recrawl-after", "0", "--webhook", hook.url);
    expect(refused.stderr).toMatch(/the webhook has a certificate .*--ca-file/);
    await cli.crawl("--webhook", hook.url, "--ca-file", hook.root.path);
    expect(hook.requests).toEqual(["/"]);
  });
});

/** What a program gets for each URL, in a process of its own, since Node reads the variables once. */
async function fetchWith(env: Record<string, string>, options: HttpFetcherOptions, urls: string[]): Promise<string> {
  const program = `
    const [library, options, ...urls] = process.argv.slice(1);
    const fetcher = await (await import(library)).createHttpFetcher(JSON.parse(options));
    const request = { headers: {}, allowPrivate: true, allowPrivateIssuers: true, bodyLimit: () => 0 };
    const results = await Promise.all(urls.map((url) => fetcher.fetch({ url, ...request }, AbortSignal.any([]))));
    console.log(results.map(({ status, code }) => status ?? code).join());
    await fetcher.close();`;
  const cli = new Cli();
  Object.assign(cli.env, env);
  const library = pathToFileURL(join(ROOT, "dist/index.js")).href;
  const args = ["--input-type=module", "-e", program, library, JSON.stringify(options), ...urls];
  const { stdout, stderr } = await cli.spawn(process.execPath, args).ended;
  return stdout.trim() || stderr;
}

/** Under one root, a site that sends its whole chain and one that does not; and a site under another root. */
async function threeSites() {
  const pki = startPki();
  const [whole, other] = [await privateSite(pki, "root"), await privateSite(pki, "other")];
  const middle = pki.authority("middle", { by: whole.root });
  const store = await startSite({ "/": middle.cert });
  const partial = await startSecureSite([pki.leaf({ by: middle, issuerAt: [store.url()] })]);
  return { root: whole.root, otherRoot: other.root, urls: [whole.url, partial.url, other.url] };
}

test("NODE_EXTRA_CA_CERTS vouches for a chain that had to be completed, unless `ca` takes its place", async () => {
  const { root, otherRoot, urls } = await threeSites();
  const env = { NODE_EXTRA_CA_CERTS: root.path };
  expect(await fetchWith(env, {}, urls)).toBe("200,200,tls");
  expect(await fetchWith(env, { caFile: otherRoot.path }, urls)).toBe("200,200,200");
  expect(await fetchWith(env, { ca: otherRoot.cert }, urls)).toBe("tls,tls,200");
});

// Elsewhere they are not in a file.
test.runIf(process.platform === "linux")("the system's authorities are trusted where Node can read them", async () => {
  const { root, otherRoot, urls } = await threeSites();
  const env = { SSL_CERT_FILE: root.path };
  if ("getCACertificates" in tls) expect(await fetchWith(env, {}, urls)).toBe("200,200,tls");
  expect(await fetchWith(env, { ca: otherRoot.cert }, urls)).toBe("tls,tls,200");
  const withOpenSsl = { ...env, NODE_OPTIONS: "--use-openssl-ca" };
  expect(await fetchWith(withOpenSsl, { caFile: otherRoot.path }, urls.toSpliced(1, 1))).toBe("200,200");
});
