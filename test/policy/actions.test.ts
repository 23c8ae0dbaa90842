import { expect, test } from "vitest";
import { actionIn } from "../../src/policy/actions/address.js";
import { commandIn } from "../../src/policy/actions/verbs.js";

// biome-ignore format: a table
test.each<["always" | "signed in" | "never", string]>([
  ["always", "/wp-login.php?action=logout&_wpnonce=43319bd016"],
  ["always", "/course/view.php?id=2&sesskey=Xk3"],
  ["always", "/index.php?route=account/logout"],
  ["always", "/users/sign_out"],
  ["always", "/abmelden"],
  ["always", "/comments/12/destroy"],
  ["always", "/admin/deleteUser/7"],
  ["always", "/del_entry.php?id=7"],
  ["always", "/?add-to-cart=12"],
  ["always", "/cart/add/blue-lamp"],
  ["always", "/vote?id=5&how=up"],
  ["always", "/index.php?title=Auk&action=watch"],
  ["always", "/index.php?option=com_x&task=item.remove"],
  ["always", "/%D1%83%D0%B4%D0%B0%D0%BB%D0%B8%D1%82%D1%8C/5"],
  ["signed in", "/index.php?title=Special:UserLogout"],
  ["signed in", "/docs/logout.html"],
  ["signed in", "/issues/5/close"],
  ["signed in", "/account/delete"],
  ["signed in", "/user/delete_cookies"],
  ["signed in", "/viewtopic.php?t=5&hash=1a2b3c4d"],
  ["never", "/doku.php?id=start&do=login&sectok="],
  ["never", "/wiki/Delete"],
  ["never", "/wiki/Delete_key"],
  ["never", "/docs/commands/remove"],
  ["never", "/t/delete-my-account/123"],
  ["never", "/questions/123/remove-duplicates"],
  ["never", "/help?cmd=delete"],
  ["never", "/search?q=logout"],
  ["never", "/login?next=/logout"],
  ["never", "/watch?v=abc123"],
  ["never", "/archive/2015"],
  ["never", "/list?start=20"],
  ["never", "/browse?key=PROJ-12345"],
  ["never", "/files/report.pdf?token=8f3a9b2c1d"],
  ["never", "/index.php?title=Auk&action=history"],
  ["never", "/index.php?action=deleted&page=2"],
])("%s an action: %s", (when, target) => {
  const [lenient, strict] = [false, true].map((isStrict) => actionIn(`https://a.example${target}`, isStrict) !== null);
  expect({ lenient, strict }).toEqual({ lenient: when === "always", strict: when !== "never" });
});

test.each([
  ["Log out (ann)", "sign-out"],
  ["Cerrar sesión", "sign-out"],
  ["ログアウト", "sign-out"],
  ["Mark all as read", "destroy"],
  ["Diesen Kommentar löschen", "destroy"],
  ["コメントを削除", "destroy"],
  ["» Activate", "alter"],
  ["Edit this page", "edit"],
  ["Delete duplicate rows", null],
  ["Deleting things", null],
  ["", null],
])("the label %j is the command %j", (label, verb) => expect(commandIn(label)).toBe(verb));
