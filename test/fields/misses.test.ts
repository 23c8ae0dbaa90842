import { expect, test } from "vitest";
import { DAY, links, startCrawler } from "../support/crawl.js";
import { article } from "../support/history.js";
import { startSite } from "../support/site.js";

const missed = (names: string): string[] => [`--extract matched nothing on the pages that were read, for: ${names}`];

test("a field is said to match nothing only if no page of the crawl has it", async () => {
  const site = await startSite({
    "/": article("home", links("/item")),
    "/item": article("item", "<b class=price>5</b>"),
  });
  const crawler = await startCrawler();
  const notesAfterADay = async (extract: string[]): Promise<string[]> => {
    crawler.clock.skip(2 * DAY);
    return (await crawler.crawl({ seeds: [site.url()], extract })).notes;
  };
  expect(await notesAfterADay(["price=.price"])).toEqual([]);

  site.serve({ "/": article("home", `<p>Now open on Sundays.</p>${links("/item")}`) });
  expect(await notesAfterADay(["price=.price"])).toEqual([]);
  expect(await notesAfterADay(["price=.price"])).toEqual([]);

  // The page that has the new field is unchanged, so it is not read again.
  site.serve({ "/": article("home", `<p>Closed for the winter.</p>${links("/item")}`) });
  expect(await notesAfterADay(["price=.price", "bold=b", "size=.szie"])).toEqual(missed("size"));

  site.serve({ "/item": article("item", "<b class=cost>5</b>") });
  expect(await notesAfterADay(["price=.price", "bold=b", "size=.szie"])).toEqual(missed("price, size"));
});
