import type { OutageRow } from "../../../../index.js";
import { type Answer, href } from "../../api.js";
import { useActivity } from "../../state/activity.js";
import type { Feed } from "../../state/feed.js";
import { Badge, Card, Loaded, Note, Time } from "../../widgets/basics.js";
import { Failure } from "../../widgets/pages.js";
import { type Column, Table } from "../../widgets/table.js";
import { figure, plain } from "../../words.js";

const STATES: Record<OutageRow["state"], string> = { down: "Down", failing: "Failing", unreached: "Not reached" };

function site({ url, name, scope }: OutageRow) {
  return (
    <>
      <a class="title" href={scope === "site" ? href("hosts", { part: new URL(url).origin }) : href("page", { url })}>
        {plain(name)}
      </a>
      <span class="url faint">{scope === "site" ? "The whole site" : `The seed ${url}`}</span>
    </>
  );
}

const COLUMNS: Column<OutageRow>[] = [
  ["Site", site, "half"],
  ["State", ({ state }) => <Badge kind={state}>{STATES[state]}</Badge>],
  ["Why", ({ cause, error }) => <Failure cause={cause} error={error} />, "wide"],
  ["Since", ({ failingSince }) => <Time at={failingSince} />],
];

/** It is there only while some site is failing. */
export function OutagesCard({ feed }: { feed: Feed<Answer<"outages">> }) {
  const { running } = useActivity();
  if (feed.error === null && !feed.answer?.total) return null;
  return (
    <Card title="Sites that are down">
      <Loaded feed={feed}>
        {({ rows, total }) => (
          <>
            <Table rows={rows} columns={COLUMNS} keyOf={({ url, state }) => `${state} ${url}`} />
            {rows.some(({ state }) => state === "unreached") && (
              <Note>For a site that was not reached, the fault may lie with this machine's network.</Note>
            )}
            {running && (
              <Note>
                This list catches up when the run ends or pauses. <a href={href("hosts", { troubled: "on" })}>Hosts</a>{" "}
                follows it as it goes.
              </Note>
            )}
            {total > rows.length && (
              <a href={href("hosts", { troubled: "on" })}>and {figure(total - rows.length)} more</a>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
