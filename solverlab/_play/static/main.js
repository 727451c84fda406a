// Shows the page that the address names. A page is `open(values)` and `close()`.

import { readAddress } from "./address.js";
import { ask } from "./api.js";
import { byId, showError } from "./dom.js";
import { knightPage } from "./knight/page.js";
import { mazePage } from "./maze/page.js";
import { gamePage } from "./tictactoe/page.js";
import { quoted } from "./words.js";

function route(pages) {
  const { page, values } = readAddress();
  const name = Object.hasOwn(pages, page) ? page : "knight";
  showError(page && page !== name ? `There is no puzzle called ${quoted(page)}.` : "");
  for (const other of Object.keys(pages)) {
    byId(other).hidden = other !== name;
    byId(`tab-${other}`).removeAttribute("aria-current");
    if (other !== name) pages[other].close();
  }
  byId(`tab-${name}`).setAttribute("aria-current", "page");
  document.title = `${byId(`tab-${name}`).textContent} · Solverlab`;
  pages[name].open(values);
}

byId("error").querySelector("button").addEventListener("click", () => showError(""));
try {
  const catalogue = await ask("catalogue");
  const pages = {
    knight: knightPage(catalogue),
    tictactoe: gamePage(catalogue),
    maze: mazePage(catalogue),
  };
  addEventListener("popstate", () => route(pages));
  route(pages);
} catch (error) {
  showError(error.message);
}
