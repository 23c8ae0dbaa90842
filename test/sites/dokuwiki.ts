import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { DAY } from "../support/crawl.js";
import { needed } from "../support/needs.js";
import { freePort } from "../support/ports.mjs";

const INSTALLED = "/usr/share/dokuwiki";
const FOLDERS = "attic cache index locks log media media_attic media_meta meta pages tmp".split(" ");

export const noWiki = !needed("Debian's dokuwiki and php-cli", () => {
  accessSync("/etc/dokuwiki/dokuwiki.php");
  return execFileSync("php", ["--version"], { encoding: "utf8" });
});

/** Debian's DokuWiki on loopback, with settings and pages of its own. Its one user, `ann`, is an administrator. */
export async function startWiki(pages: Record<string, string>, password: string) {
  const home = mkdtempSync(join(tmpdir(), "crawlite-wiki-"));
  const put = (name: string, text: string): void => writeFileSync(join(home, name), text);
  for (const folder of FOLDERS) mkdirSync(join(home, folder));
  const hash = execFileSync("php", ["-r", "echo password_hash($argv[1], PASSWORD_DEFAULT);", password]);
  put("users.auth.php", `ann:${String(hash)}:Ann:ann@example.org:admin,user\n`);
  put(
    "local.php",
    `<?php $conf = ['savedir' => __DIR__, 'useacl' => 1, 'superuser' => '@admin', 'updatecheck' => 0] + $conf;`,
  );
  put(
    "router.php",
    `<?php define('DOKU_CONF', __DIR__ . '/');
    if (!is_file($_SERVER['DOCUMENT_ROOT'] . strtok($_SERVER['REQUEST_URI'], '?'))) exit(http_response_code(404));
    if (basename($_SERVER['SCRIPT_NAME']) !== 'doku.php') exit(http_response_code(404));
    file_put_contents(__DIR__ . '/requests', $_SERVER['REQUEST_URI'] . "\\n", FILE_APPEND);
    chdir($_SERVER['DOCUMENT_ROOT']);
    require 'doku.php';`,
  );
  /** For some days after an edit, a page says noindex and nofollow. */
  const write = (id: string, text: string, daysAgo = 0): void => {
    put(`pages/${id}.txt`, text);
    const at = new Date(Date.now() - daysAgo * DAY);
    utimesSync(join(home, `pages/${id}.txt`), at, at);
    rmSync(join(home, "cache"), { recursive: true });
    mkdirSync(join(home, "cache"));
  };
  for (const [id, text] of Object.entries(pages)) write(id, text, 30);
  const letGuests = (right: "read" | "nothing"): void =>
    put("acl.auth.php", `* @ALL ${Number(right === "read")}\n* @user 8\n`);
  letGuests("read");

  const address = `127.0.0.1:${await freePort()}`;
  const php = spawn(
    "php",
    ["-d", `session.save_path=${home}`, "-S", address, "-t", INSTALLED, join(home, "router.php")],
    {
      stdio: "ignore",
    },
  );
  onTestFinished(async () => {
    const ended = once(php, "exit");
    php.kill();
    await ended;
    rmSync(home, { recursive: true, force: true });
  });
  await vi.waitFor(() => fetch(`http://${address}/robots.txt`), 10_000);
  return {
    home,
    origin: `http://${address}`,
    write,
    letGuests,
    removeUser: () => put("users.auth.php", ""),
  };
}
