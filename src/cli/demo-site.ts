import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

type Pages = Record<string, [title: string, body: string]>;

const link = (path: string, text: string): string => `<a href="${path}">${text}</a>`;
const recipeList = (...links: string[]): string => `Bake them at home: ${links.join(", ")}.`;
const RYE = link("/recipes/rye", "dark rye");
const BUNS = link("/recipes/buns", "cardamom buns");

const MONDAY: Pages = {
  "/": ["Harbour Bakery", `Bread and buns by the ferry, since 1987. ${link("/hours", "When are we open?")}`],
  "/menu": ["Menu", "Sourdough 5.00, dark rye 5.50, cardamom bun 3.00."],
  "/recipes": ["Recipes", recipeList(RYE, BUNS, link("/recipes/plum-tart", "plum tart"))],
  "/recipes/rye": ["Dark rye", "Rye flour, starter, molasses and two days of patience."],
  "/recipes/buns": ["Cardamom buns", "Crush the seeds yourself, and be generous with the butter."],
  "/recipes/plum-tart": ["Plum tart", "Only while the plums last."],
  "/visit": ["Visit us", `Quay Street 4, every day from seven. ${link("/staff", "Staff rota")}`],
  "/staff": ["Staff rota", "Not for crawlers."],
};

const { "/recipes/plum-tart": _outOfSeason, ...KEPT } = MONDAY;

const TUESDAY: Pages = {
  ...KEPT,
  "/menu": ["Menu", "Sourdough 5.00, dark rye 5.80, cardamom bun 3.00, apple cake 4.00."],
  "/recipes": ["Recipes", recipeList(RYE, BUNS, link("/recipes/apple-cake", "apple cake"))],
  "/recipes/apple-cake": ["Apple cake", "More apple than cake."],
};

const NAVIGATION = [link("/", "Home"), link("/menu", "Menu"), link("/recipes", "Recipes"), link("/visit", "Visit")];

/** The site that `demo` crawls, on loopback. */
export class DemoSite {
  #pages = MONDAY;
  readonly #server = createServer((request, response) => this.#answer(request, response));

  static async start(): Promise<DemoSite> {
    const site = new DemoSite();
    await once(site.#server.listen(0, "127.0.0.1"), "listening");
    return site;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  edit(): void {
    this.#pages = TUESDAY;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  #answer({ url = "/", headers }: IncomingMessage, response: ServerResponse): ServerResponse {
    if (url === "/robots.txt") return response.end("User-agent: *\nDisallow: /staff\n");
    if (url === "/hours") return response.writeHead(301, { location: "/visit" }).end();
    const page = this.#pages[url];
    if (!page) return response.writeHead(url in MONDAY ? 410 : 404).end();
    const [title, body] = page;
    const html = `<!doctype html><html lang="en"><title>${title}</title><nav>${NAVIGATION.join(" ")}</nav>
      <main><h1>${title}</h1><p>${body}</p></main></html>`;
    const etag = `"${createHash("sha256").update(html).digest("base64url")}"`;
    if (headers["if-none-match"] === etag) return response.writeHead(304, { etag }).end();
    return response.writeHead(200, { "content-type": "text/html; charset=utf-8", etag }).end(html);
  }
}
