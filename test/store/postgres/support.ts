import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";
import { locate } from "../../../src/store/open.js";
import { Bench, NOW } from "../contract/bench.js";

/** A worker that has joined the run on `url`. */
export async function worker(url: string): Promise<Bench> {
  const store = await locate(url, undefined).open(true);
  onTestFinished(() => store.close());
  return new Bench(store, await store.runs.begin(NOW));
}

/** Stands between a client and a server of ours, and can lose what passes. */
export async function startRelay(serverPort: number) {
  const relay = { port: 0, trips: 0, lose: null as "question" | "answer" | null };
  const sockets = new Set<Socket>();
  const server = createServer((client) => {
    const upstream = connect(serverPort, "127.0.0.1");
    let losesAnswer = false;
    for (const socket of [client, upstream]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => (socket === client ? upstream : client).destroy());
    }
    // The statement is named once, and bound by that name from then on.
    let commit = "none yet";
    client.on("data", (data) => {
      relay.trips++;
      commit = /(s\d+)\0COMMIT/.exec(data.toString("latin1"))?.[1] ?? commit;
      const lose = data.includes(`\0${commit}\0`) && data.includes("/lost") ? relay.lose : null;
      if (lose) relay.lose = null;
      losesAnswer = lose === "answer";
      if (lose === "question") client.destroy();
      else upstream.write(data);
    });
    upstream.on("data", (data) => (losesAnswer ? client.destroy() : client.write(data)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  relay.port = (server.address() as AddressInfo).port;
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return relay;
}
