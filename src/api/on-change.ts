import pLimit from "p-limit";
import type { Clock } from "../model/clock.js";
import type { Summary } from "../model/run.js";
import type { Settings } from "../model/settings.js";
import type { Source } from "../report/source.js";
import type { Store } from "../store/store.js";

/** What went wrong in telling of changes. */
type Untold = Pick<Summary, "onChangeError" | "webhookError">;

/** The `onChange` command and the webhook of one run. Their calls never overlap, in this worker or across workers. */
interface OnChange {
  /** Settles what the changes are, and gives each of the two those that it has not had. */
  run(): Promise<Untold>;
  /** Waits for the calls that have been made. */
  idle(): Promise<Untold>;
}

interface Run {
  store: Store;
  settings: Settings;
  clock: Clock;
  cwd: string;
  signal: AbortSignal | undefined;
}

export async function startOnChange({ store, settings, clock, cwd, signal }: Run): Promise<OnChange> {
  const { onChange: command, webhook } = settings;
  const { settleChanges } = await import("../crawl/run/settle.js");
  const { heedingStop } = await import("../crawl/run/stop-request.js");
  const news = command === null && webhook === null ? null : await import("../crawl/run/notify/news.js");
  if (command !== null) await news?.startCursor(store, news.HOOK_CURSOR);
  if (webhook !== null) await news?.startCursor(store, news.WEBHOOK_CURSOR);

  // One that fails does not keep the other from being told.
  const tell = async (source: Source, stopped: AbortSignal): Promise<Untold> => {
    const onChangeError =
      command !== null && (await (await import("../crawl/run/notify/hook.js")).runHook(source, command, cwd, stopped));
    const webhookError =
      webhook !== null &&
      (await (await import("../crawl/run/notify/webhook.js")).runWebhook(source, webhook, clock, stopped));
    return { ...(onChangeError && { onChangeError }), ...(webhookError && { webhookError }) };
  };
  const inOrder = pLimit(1);
  const call = async (stopped: AbortSignal): Promise<Untold> => {
    const source = { store, settings, now: clock.now() };
    await settleChanges(source, stopped);
    if (!news || stopped.aborted) return {};
    return (await store.runs.inTurn(() => tell(source, stopped), stopped)) ?? {};
  };
  return {
    run: () => inOrder(() => (signal?.aborted ? {} : heedingStop({ store, clock, signal }, call))),
    idle: () => inOrder(() => ({})),
  };
}
