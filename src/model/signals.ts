/** What a terminal, `timeout` or a service manager sends to every process of a job, in no certain order. */
export const STOP_SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"] as const;

export function isStopSignal(signal: unknown): boolean {
  return STOP_SIGNALS.some((name) => name === signal);
}
