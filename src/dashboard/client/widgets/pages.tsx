// How a URL and its state are shown, wherever they stand.
import type { Cause, Role } from "../../../index.js";
import { href } from "../api.js";
import { CAUSES, plain } from "../words.js";
import { Badge, Note } from "./basics.js";

/** A link to a URL's own view. */
export function PageLink({ url }: { url: string }) {
  return (
    <a class="url" href={href("page", { url })}>
      {url}
    </a>
  );
}

export function pageLinks(urls: readonly string[]) {
  return urls.map((url) => <PageLink key={url} url={url} />);
}

export function Titled({ url, title }: { url: string; title: string | null | undefined }) {
  if (!title) return <PageLink url={url} />;
  return (
    <>
      <a class="title" href={href("page", { url })}>
        {plain(title)}
      </a>
      <span class="url faint">{url}</span>
    </>
  );
}

/** Content is what one expects, and gets no badge. */
export function RoleBadge({ role }: { role: Role | null | undefined }) {
  return role && role !== "content" ? <Badge kind={role} /> : null;
}

/** An error starts with its kind, which the cause and the rest of it say well enough. */
const SAID = /^(?:HTTP|[a-z-]+:) /;

/** Why something failed: the kind of cause, and the error itself. */
export function Failure({ cause, error }: { cause?: Cause | null | undefined; error?: string | null | undefined }) {
  if (!cause && !error) return null;
  return (
    <Note>
      {cause && <b class="bad">{CAUSES[cause]}</b>}
      {cause && error && ": "}
      {error && plain(cause ? error.replace(SAID, "") : error)}
    </Note>
  );
}
