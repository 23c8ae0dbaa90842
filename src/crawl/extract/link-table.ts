/** A table is started anew at this many characters. */
const MOST_CHARS = 4 * 1024 * 1024;
/** What an entry costs beside its characters. */
const ENTRY_CHARS = 40;

/** What the receiver's table lacks. */
export interface TableNews {
  startsAnew: boolean;
  urls: string[];
}

/**
 * Numbers the URLs that a worker finds. Most links of a page were on earlier pages too, and a number crosses between
 * threads, and is then looked up, at a fraction of the cost of a new string.
 */
export class LinkNumbers {
  readonly #numbers = new Map<string, number>();
  #chars = 0;

  /** Numbers the links of some pages. */
  number(pages: readonly (readonly string[])[]): { links: number[][]; news: TableNews } {
    const news: TableNews = { startsAnew: this.#chars >= MOST_CHARS, urls: [] };
    if (news.startsAnew) {
      this.#numbers.clear();
      this.#chars = 0;
    }
    const numberOf = (url: string): number => {
      const known = this.#numbers.get(url);
      if (known !== undefined) return known;
      this.#chars += url.length + ENTRY_CHARS;
      news.urls.push(url);
      return this.#numbers.set(url, this.#numbers.size).size - 1;
    };
    return { links: pages.map((urls) => urls.map(numberOf)), news };
  }
}

/** The receiver's copy of a `LinkNumbers`. */
export class LinkTable {
  #urls: string[] = [];

  learn({ startsAnew, urls }: TableNews): void {
    if (startsAnew) this.#urls = [];
    for (const url of urls) this.#urls.push(url);
  }

  urlsOf(numbers: readonly number[]): string[] {
    return numbers.map((number) => this.#urls[number] ?? "");
  }
}
