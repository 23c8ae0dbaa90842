import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../support/ports.mjs";

function accepts(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

/** Serves a folder on loopback for as long as `use` runs. */
export async function withNginx(root, scratch, use) {
  const port = await freePort();
  const [config, log] = [join(scratch, "nginx.conf"), join(scratch, "access.log")];
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path "${scratch}";`,
  );
  writeFileSync(
    config,
    `daemon off; master_process off; pid "${scratch}/nginx.pid"; error_log stderr crit; events { worker_connections 4096; }
     http {
       types { text/html html; } default_type application/octet-stream; ${temporary.join(" ")}
       sendfile on; tcp_nopush on; keepalive_requests 1000000;
       log_format short '$status $body_bytes_sent $uri'; access_log "${log}" short buffer=256k flush=50ms;
       server { listen 127.0.0.1:${port}; root "${root}"; }
     }`,
  );
  const nginx = spawn("nginx", ["-e", "stderr", "-c", config], {
    stdio: "inherit",
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
  });
  await once(nginx, "spawn").catch(() => Promise.reject(new Error("the benchmark needs nginx on the PATH")));
  try {
    for (let tries = 0; !(await accepts(port)); tries++) {
      if (tries === 200) throw new Error("nginx did not start");
      await sleep(25);
    }
    return await use({
      url: `http://127.0.0.1:${port}/index.html`,
      /** The distinct HTML pages served with that status since the last call, and their bytes. */
      async takeServed(status) {
        await sleep(150);
        const lines = readFileSync(log, "utf8")
          .split("\n")
          .map((line) => line.split(" "));
        truncateSync(log);
        const sizes = new Map(
          lines
            .filter(([code, , path]) => code === String(status) && path.endsWith(".html"))
            .map(([, size, path]) => [path, Number(size)]),
        );
        return { pages: sizes.size, bytes: [...sizes.values()].reduce((sum, size) => sum + size, 0) };
      },
    });
  } finally {
    nginx.kill();
  }
}
