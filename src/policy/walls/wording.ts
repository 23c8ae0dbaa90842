// What walls say in their titles and headings. Each pattern is for text in lower case and without accents.
import { folded } from "../../parse/content/words.js";

function anyOf(...phrases: string[]): string {
  return `(?:${phrases.join("|").replace(/[^ -~]+/g, folded)})`;
}

/** The phrase is all that the line says, but for a status code and an apology. */
function wholeLine(...phrases: string[]): RegExp {
  const aside = "(?:(?:http|error|erreur|fehler|errore|erro|ошибка|oops|sorry|uh oh|[45]\\d\\d)[\\s\\p{P}]*)*";
  return new RegExp(`^[\\s\\p{P}]*${aside}${anyOf(...phrases)}[\\s\\p{P}]*${aside}$`, "u");
}

const CHALLENGE = anyOf(
  "^(?:just a moment|one moment,? please|einen moment(?: bitte)?|nur einen moment|un instant|un momento|um momento|even geduld) ?\\.\\.\\.$",
  "checking (?:your browser|if the site connection is secure)|^(?:pardon our interruption|robot check)[!.]*$",
  "(?:verify|verifying|confirm|prove|make sure|making sure) (?:that )?you(?: a|['’])re (?:a human|human|not a (?:ro)?bot)",
  "^are you (?:a )?(?:human|robot)\\?|^(?:human|bot|browser) verification$|enable javascript and cookies to continue",
  "detected unusual traffic from your|^(?:sorry, )?you have been blocked|^request unsuccessful|^the requested url was rejected",
  "dass sie (?:ein mensch|kein roboter) sind|que vous (?:etes (?:un )?humain|n['’]etes pas un robot)|que (?:eres humano|no eres un robot)",
  "что вы (?:человек|не робот)|вы не робот|人間であることを確認|确认您是真人|人机验证",
);

const SIGN_IN = anyOf(
  "log ?(?:in|on)|sign[ -]?(?:in|on)|authenticat(?:e|ion)|password",
  "anmeld(?:en|ung)|einloggen|connexion|connecte[rz]|identifi(?:cation|ez)|iniciar? (?:de )?sesi[oó]n|acceder|entrar|accedi|accesso",
  "inloggen|aanmelden|zaloguj|logowanie|přihlás|přihláš|logga in|logg inn|log ind|kirjaudu|bejelentkezés|giriş|autentificare",
  "вход|войти|авторизац|увійти|вхід|σύνδεση|masuk|đăng nhập|ログイン|サインイン|登录|登入|로그인|تسجيل الدخول|התחבר",
);

const DENIED = anyOf(
  "(?:permission|access) denied|not authori[sz]ed|unauthori[sz]ed|members only|restricted (?:area|access)",
  "(?:log ?in|sign[ -]?in|authentication) required|(?:your )?session (?:has )?expired",
  "(?:you (?:must|need to|have to)|please) (?:be )?(?:log|sign)(?:ged|ed)? ?in(?: to (?:view|see|continue|access).{0,30}| first)?",
  "zugang verweigert|zugriff verweigert|anmeldung erforderlich|acces refuse|autorisation refusee|connexion (?:necessaire|requise)",
  "acceso denegado|permiso denegado|es necesario (?:iniciar sesion|acceder)|accesso (?:negato|richiesto)|permesso negato",
  "acesso negado|permissao negada|toegang geweigerd|aanmelden verplicht|brak dostepu|доступ запрещ[её]н|требуется (?:авторизация|вход)",
  "アクセスが拒否されました|ログインが必要です|拒绝授权|拒绝访问|需要登录",
);

export const WORDING = {
  challenge: new RegExp(CHALLENGE),
  signIn: new RegExp(`(?<![a-z])${SIGN_IN}`),
  /** All that a title says is "Sign in to Acme" or the like. */
  invitation: new RegExp(
    `^(?:(?:please|user|member|single|se) )?(?!password)${SIGN_IN}\\S{0,3}(?: (?:to|with|or|sie|se|sesion)(?: \\S+){0,3})?$`,
  ),
  denied: wholeLine(DENIED),
  parked: new RegExp(
    anyOf(
      "^(?:this|the) domain(?: name)?(?: \\S+)? (?:is|may be|might be) (?:for sale|parked)",
      "^buy this domain[!.]?$|^(?:this )?domain (?:name )?(?:has|is) expired|^this (?:web )?page is parked|^parked domain",
      "^diese domain (?:steht zum verkauf|kaufen|ist geparkt)|^ce (?:nom de )?domaine est (?:a vendre|en vente)",
      "^este dominio esta (?:a la venta|en venta|a venda)|^questo dominio e in vendita|^dit domein is te koop|домен прода[её]тся",
      "このドメインを購入|域名(?:正在)?出售",
    ),
  ),
  notFound: wholeLine(
    "404|(?:(?:page|file|article|product|post) )?not found|nothing found|no such page|this topic does not exist yet",
    "(?:this|that|the)(?: requested)? page (?:you(?: a|['’])re looking for |you requested )?(?:(?:does not|doesn['’]t|no longer) exists?|(?:cannot|can['’]t|could not|couldn['’]t) be found|was not found)",
    "we (?:cannot|can['’]t|could not|couldn['’]t) find (?:that|this|the) page(?: you(?: a|['’])re looking for)?",
    "(?:seite )?nicht gefunden|page (?:introuvable|non trouvee)|pagina (?:no encontrada|nao encontrada|non trovata|niet gevonden)",
    "nie znaleziono strony|strona nie zostala znaleziona|stranka nenalezena|sidan (?:hittades inte|kunde inte hittas)|sivua ei loytynyt",
    "sayfa bulunamadi|страница не найдена|сторінку не знайдено|ページが見つかりません(?:でした)?|(?:页面|頁面)(?:未找到|不存在)|找不到(?:页面|網頁)|페이지를 찾을 수 없습니다",
  ),
  error: new RegExp(
    anyOf(
      wholeLine(
        "error establishing a (?:database|redis) connection|(?:internal )?server error|database (?:connection )?(?:error|failed)|(?:fatal|application) error",
        "bad gateway|gateway time-?out|service (?:temporarily )?unavailable|too many (?:connections|requests)|forbidden|access denied",
        "an? (?:unexpected )?error (?:has )?occurred|something went wrong|there has been a critical error on (?:this|your) website",
        "(?:could not|cannot|can['’]t|unable to) connect to (?:the )?database(?: server)?|(?:this )?account (?:has been )?suspended",
        "fehler beim aufbau einer datenbankverbindung|datenbankfehler|ein fehler ist aufgetreten|erreur lors de la connexion a la base de donnees",
        "une erreur (?:est survenue|s['’]est produite)|error al establecer una conexion con la base de datos|ошибка (?:установки )?соединения с базой данных",
        "błąd (?:podczas )?łączenia (?:się )?z bazą danych|errore nello stabilire una connessione al database|erro ao estabelecer uma conexao com o banco de dados",
        "データベース接続確立エラー|建立数据库连接时出错",
      ).source,
      "^(?:fatal|parse) error: .* on line \\d+$|^sqlstate\\[|^traceback \\(most recent call last\\)",
    ),
    "u",
  ),
  maintenance: wholeLine(
    "(?:(?:we are|we['’]re|(?:the |this |our )?(?:web ?)?site(?: is)?) )?(?:currently |temporarily |briefly )*(?:down|closed|offline|unavailable) for (?:scheduled )?maintenance.{0,40}",
    "(?:(?:the |this |our )?(?:web ?)?site(?: is)? )?(?:currently )?(?:under|undergoing) (?:scheduled )?maintenance|maintenance mode|we['’]ll be (?:right )?back(?: soon| shortly)?",
    "wartungsmodus|site en maintenance|sitio en mantenimiento|sito in manutenzione|site em manutencao|технические работы|メンテナンス中|网站维护中",
  ),
};

/** The parts of a title, since the site's name is one of them, and the first short lines of a page. */
export function headlinesOf(title: string | null, lines: readonly string[]): string[] {
  const parts = title?.slice(0, 300).split(/ (?:[-|–—·•»/]|::) | ?[[\]]|: /) ?? [];
  return [...parts, ...lines.slice(0, 3)].filter((line) => line !== "" && line.length <= 300).map(folded);
}
