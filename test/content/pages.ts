// Pages as busy as real ones, so that the model judges them and not the rules for plain pages.
import { contentOf, mainLinesOf, NO_RULES } from "../../src/parse/content/content.js";

export const sentence = (subject) =>
  `The ${subject} was mended in the spring, after a long winter of storms, and most of the town turned out to see it.`;
export const paragraph = (subject) =>
  `${sentence(subject)} Nobody had expected the ${subject} to last this long, and the council says that it will now stand for another fifty years.`;
export const list = (names, each) => names.map(each).join("");

export const response = (html, path = "/page") => ({
  url: `https://example.com${path}`,
  headers: { "content-type": "text/html; charset=utf-8" },
  bytes: Buffer.from(html),
});
export const mainOf = (html, path, rules = NO_RULES) => mainLinesOf(contentOf(response(html, path), rules));

const menu = (names) => list(names, (name) => `<li class="menu-item"><a href="/${name}">${name}</a></li>`);

const ABOUT =
  "<p>Quayside is run by volunteers and has no paid staff. Follow us for news, and see our privacy policy for how we use your data.</p>".repeat(
    4,
  );

/** With no `main`, `nav` or `footer`. */
export function busy(title, body, head = "", about = ABOUT) {
  return `<title>${title} | Quayside</title>${head}<body><div class="site-wrapper">
    <div class="top-bar announcement"><p class="notice">Free delivery on orders over $75</p></div>
    <div class="site-header"><a class="logo" href="/">Quayside</a><ul class="primary-menu">${menu(["News", "Shop", "Forum", "About"])}</ul></div>
    <div class="container"><div class="row"><div class="col-main">${body}</div>
      <div class="sidebar widget-area"><div class="widget"><h3 class="widget-title">Categories</h3><ul>${menu(["Boats", "Ropes", "Sails"])}</ul></div>
      <div class="widget newsletter"><h3 class="widget-title">Newsletter</h3><p>Sign up and get the latest news delivered to your inbox.</p></div>
      <div class="widget widget-text">${about}</div></div>
    </div></div>
    <div class="site-footer"><ul class="legal-links">${menu(["Privacy", "Terms"])}</ul><p class="copyright">© 2025 Quayside. All rights reserved.</p></div></div>`;
}
export const FURNITURE = /Free delivery|Categories|Newsletter|inbox|Privacy|volunteers|rights reserved/;
