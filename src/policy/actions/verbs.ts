// The words by which addresses and labels ask for something to be done. Words that stand together are written as one.
import { wordSet, wordsIn } from "../../parse/address.js";

/** `alter` verbs are also nouns, or head pages of a manual. `edit` opens a form, and on a wiki takes a lock. */
export type Verb = "sign-out" | "destroy" | "alter" | "edit";

const SIGN_OUT = wordSet(`logout logoff signout signoff logmeout endsession abmelden abmeldung ausloggen déconnexion
  déconnecter sedéconnecter medéconnecter cerrarsesión cerrarlasesión desconectar desconectarse salir sair terminarsessão
  encerrarsessão esci disconnetti uitloggen afmelden wyloguj wylogujsię odhlásit odhlásitse odhlášení odjava loggaut loggut
  logud kirjauduulos kijelentkezés çıkış çıkışyap oturumukapat deconectare αποσύνδεση выход выйти вийти изход keluar
  đăngxuất ログアウト サインアウト 退出 退出登录 注销 登出 로그아웃 تسجيلالخروج خروج התנתק התנתקות ออกจากระบบ`);

const DESTROY = wordSet(`delete del remove destroy trash untrash purge erase wipe spam unspam unsubscribe revoke revert
  rollback undelete unapprove unpublish deactivate unfollow unwatch unlike upvote downvote vote toggle markread
  markasread markallread markallasread addtocart addtobasket addtowishlist addtocompare addcart emptycart
  löschen loeschen entfernen abbestellen supprimer effacer retirer désabonner sedésabonner eliminar borrar suprimir excluir
  apagar remover elimina cancella rimuovi verwijder verwijderen usuń smazat odstranit vymazať radera tabort slet slett
  poista törlés sil șterge διαγραφή удалить видалити отписаться hapus xóa 削除 删除 刪除 移除 삭제 حذف מחק ลบ`);

const ALTER =
  wordSet(`hide empty approve reject accept decline confirm cancel activate enable disable publish restore reset clear
  flush lock unlock ban unban block unblock protect unprotect subscribe follow watch like favorite favourite star unstar
  pin unpin flag mark dismiss install uninstall upgrade duplicate clone move merge close reopen archive send resend save
  update set switch impersonate join leave start stop restart reboot run sync import complete done pay buy
  genehmigen freigeben freischalten ablehnen aktivieren deaktivieren sperren abonnieren stornieren zurücksetzen
  approuver valider refuser activer désactiver publier annuler aprobar rechazar activar desactivar publicar cancelar
  aprovar ativar desativar approva attiva disattiva annulla goedkeuren activeren annuleren zatwierdź anuluj
  одобрить отменить включить отключить 承認 取消 批准 启用 禁用 승인 취소`);

const EDIT = wordSet(`edit new create add bearbeiten erstellen modifier éditer créer editar crear criar modifica crea
  bewerk bewerken edytuj upravit redigera rediger muokkaa szerkesztés düzenle править редактировать 編集 编辑 編輯 편집`);

/** What a button is about. A heading such as "Delete duplicate rows" has other words. */
const OBJECTS =
  wordSet(`this the my me all as to from now it permanently selected item entry record row comment post page
  topic thread message account profile user member file photo image attachment order cart basket list link task read
  unread spam source session do perform customer saml sso auth confirm app
  diese diesen dieses seite eintrag kommentar beitrag konto endgültig définitivement ce cette le la mon compte commentaire este esta el mi cuenta
  comentario página pagina`);

const KINDS = [
  ["sign-out", SIGN_OUT],
  ["destroy", DESTROY],
  ["alter", ALTER],
  ["edit", EDIT],
] as const;
const VERBS = new Map(KINDS.toReversed().flatMap(([verb, words]) => [...words].map((word) => [word, verb] as const)));
const NOUNS =
  wordSet(`archive install upgrade update import start stop run set watch star flag block pin move merge complete
  done pay buy join like switch sync clone save mark favorite favourite lock protect
  spam vote trash purge wipe del toggle`);
const MOST_WORDS = 5;
const MOST_CHARS = 200;
const NAMED = /\([^()]*\)|[“„«"][^“”„«»"]*[”“»"]|(?<=out): \S+\s*$/g;
/** Handlers are also named with no break between their words, as in `trashcomment`. */
const RUN_ON =
  /^(?:(delete|remove|destroy|trash|untrash|purge|unsubscribe|unapprove)|approve|activate|restore|cancel)(?!d$|s$|al|r$|l)/;
/** Japanese and Chinese put no space between a verb and what it is about. */
const UNSPACED_END = /^.{0,8}(削除|删除|刪除|삭제)(?:する|하기)?$|^(删除|刪除).{1,3}$/;

/** The verb of a name or label that is nothing but a command, such as "Log out" or `deleteComment`. */
export function commandIn(text: string): Verb | null {
  if (text.length > MOST_CHARS) return null;
  // "Log out (anna)" and "Delete “Summer fair”" name what they are about.
  const words = wordsIn(/[(“„«"]|: /.test(text) ? text.replace(NAMED, " ") : text);
  if (words.length === 0 || words.length > MOST_WORDS) return null;
  const whole = VERBS.get(words.join(""));
  if (whole || words.length === 1) return whole ?? (UNSPACED_END.test(text) ? "destroy" : null);
  // "Sign out anna" and "Sign out of Acme" do so with no marks around the name.
  if (/^\s*(?:log|sign) ?o(?:ut|ff) (?:of |from )?\S+\s*$/i.test(text)) return "sign-out";
  return VERBS.get(words.filter((word) => !OBJECTS.has(word)).join("")) ?? null;
}

/** Whether a verb is as likely to head a page or to name a list. */
export function isAlsoNoun(name: string): boolean {
  return NOUNS.has(name.toLowerCase());
}

/** The gravest verb anywhere in the name of a handler, such as `bulk_delete_widgets`. */
export function verbIn(name: string): Verb | null {
  const words = wordsIn(name);
  const candidates = [words.join(""), ...words, ...words.slice(1).map((word, n) => `${words[n]}${word}`)];
  const [found] = KINDS.find(([, verbs]) => candidates.some((word) => verbs.has(word))) ?? [];
  if (found === "sign-out" || found === "destroy") return found;
  const runOn = words.map((word) => RUN_ON.exec(word)).find(Boolean);
  return runOn ? (runOn[1] ? "destroy" : "alter") : (found ?? null);
}
