import type { ComponentChildren } from "preact";
import { OfflineError } from "../api.js";
import type { Feed } from "../state/feed.js";
import { moment, sentence } from "../words.js";

export interface Parent {
  children?: ComponentChildren;
}

// biome-ignore format: a line for each tone
const TONES: Readonly<Record<string, string>> = {
  ok: "good", added: "good", back: "good", done: "good", up: "good",
  changed: "info", queued: "info", redirect: "info", sitewide: "info",
  moved: "warn", missing: "warn", offline: "warn", "signed-out": "warn", killed: "warn", failing: "warn",
  gone: "bad", failed: "bad", disk: "bad", down: "bad",
};

export const badgeClass = (kind: string): string => `badge ${TONES[kind] ?? ""}`;

export function Badge({ kind, children = kind }: Parent & { kind: string }) {
  return <span class={badgeClass(kind)}>{children}</span>;
}

export function Note({ children }: Parent) {
  return <p class="faint note">{children}</p>;
}

/** A view's title, with controls beside it. */
export function Heading({ title, children }: Parent & { title: string }) {
  return (
    <div class="heading">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function Card({ title, children }: Parent & { title: ComponentChildren }) {
  return (
    <section class="card">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Empty({ title, children }: Parent & { title: string }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Problem({ error }: { error: unknown }) {
  return (
    <p class="problem" role="alert">
      {sentence(error instanceof Error ? error.message : String(error))}
    </p>
  );
}

function Loading() {
  return <p class="loading">Loading…</p>;
}

/** Draws a feed's answer once there is one. That the server has stopped is said once, at the top of the page. */
export function Loaded<Value>({
  feed,
  children,
}: {
  feed: Feed<Value>;
  children: (answer: Value) => ComponentChildren;
}) {
  const { answer, error } = feed;
  const isTold = error !== null && (answer === null || !(error instanceof OfflineError));
  return (
    <div class="live">
      {isTold && <Problem error={error} />}
      {(answer !== null && children(answer)) || (!isTold && <Loading />)}
    </div>
  );
}

export function Time({ at }: { at: string | null | undefined }) {
  if (!at) return null;
  return (
    <time dateTime={at} title={at}>
      {moment(at)}
    </time>
  );
}

export type Tab = readonly [name: string, target: string, isCurrent: boolean];

export function Tabs({ label, items }: { label: string; items: readonly Tab[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {items.map(([name, target, isCurrent]) => (
        <a key={name} href={target} aria-current={isCurrent ? "page" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}
