import { type ChildProcess, spawn, type SpawnOptions, spawnSync } from "node:child_process";
import { join } from "node:path";

/** Has the platform's shell run a user's command. */
export function spawnShell(command: string, options: SpawnOptions, platform = process.platform): ChildProcess {
  const child = spawn(command, { ...options, shell: true });
  if (platform !== "win32") return child;
  // cmd.exe runs the program as its child, which would outlive a kill of the shell, so the whole tree is killed. The
  // options `signal` and `timeout` also call `kill`.
  const killShell = child.kill.bind(child);
  const taskkill = join(process.env.SystemRoot ?? "", "System32", "taskkill.exe");
  const killTree = () => spawnSync(taskkill, ["/pid", String(child.pid), "/t", "/f"], { stdio: "ignore" }).status === 0;
  child.kill = (signal) => (child.exitCode === null && killTree()) || killShell(signal);
  return child;
}
