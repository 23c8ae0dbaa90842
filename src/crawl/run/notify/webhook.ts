import { fetcherFor } from "../../../fetch/http/http-fetcher.js";
import type { Clock } from "../../../model/clock.js";
import { messageOf } from "../../../model/errors.js";
import type { Fetcher } from "../../../model/fetcher.js";
import type { AnyChange } from "../../../report/changes/change.js";
import type { Source } from "../../../report/source.js";
import { IN_FULL, News, WEBHOOK_CURSOR } from "./news.js";
import { post } from "./post.js";
import { formatOf, JSON_HEADERS, type Message, SERVICES, type WebhookFormat } from "./services.js";

/** A program must get every change, so what is more than this goes in a further post. */
const CHANGES_PER_POST = 1000;
const BYTES_PER_POST = 900_000;

/**
 * Posts the changes that the webhook has not had, if there are any.
 * Gives what went wrong, in which case it gets them again the next time.
 */
export async function runWebhook(
  source: Source,
  url: string,
  clock: Clock,
  signal: AbortSignal,
): Promise<string | null> {
  const news = await News.for(source, WEBHOOK_CURSOR);
  if (!news) return null;
  const { webhookFormat, userAgent } = source.settings;
  let fetcher: Required<Fetcher>;
  try {
    fetcher = fetcherFor(source.settings);
  } catch (error) {
    // The file of authorities has gone since the run began.
    return `the webhook was not posted to: ${messageOf(error)}. It will get the same changes again.`;
  }
  try {
    for await (const { message, lastId } of postsOf(news, webhookFormat ?? formatOf(new URL(url)))) {
      const problem = await post(url, message, { fetcher, userAgent, clock, signal });
      if (problem !== null) return `the webhook ${problem}. It will get the same changes again.`;
      await news.markTold(lastId);
    }
  } finally {
    await fetcher.close();
  }
  await news.markTold();
  return null;
}

async function* postsOf(news: News, format: WebhookFormat): AsyncGenerator<{ message: Message; lastId?: number }> {
  if (format !== "json") {
    const digest = await news.digest(SERVICES[format]);
    if (digest.changes > 0) yield { message: SERVICES[format].message(digest) };
    return;
  }
  for await (const changes of inPosts(news.forPerson(IN_FULL))) {
    const { text, lastId } = await news.digest(undefined, changes);
    yield { message: { headers: JSON_HEADERS, body: JSON.stringify({ text, changes }) }, lastId: lastId ?? 0 };
  }
}

async function* inPosts(changes: AsyncIterable<AnyChange>): AsyncGenerator<AnyChange[]> {
  let batch: AnyChange[] = [];
  let bytes = 0;
  for await (const change of changes) {
    const size = Buffer.byteLength(JSON.stringify(change));
    if (batch.length === CHANGES_PER_POST || (batch.length > 0 && bytes + size > BYTES_PER_POST)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(change);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}
