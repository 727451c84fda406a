// Shows the page that the address names. A page is `open(values)` and `close()`.

import { readAddress, restoreTab } from "./address.js";
import { insist } from "./api.js";
import { classicAddress, offerClassics } from "./classics.js";
import { byId, showError } from "./dom.js";
import { knightPage } from "./knight/page.js";
import { mazePage } from "./maze/page.js";
import { holdControlsStill } from "./steady.js";
import { gamePage } from "./tictactoe/page.js";
import { quoted } from "./words.js";

function route(pages) {
  const asked = readAddress();
  const classic = asked.page === "classic" && classicAddress(asked.values.race);
  if (classic) history.replaceState(null, "", classic);
  const { page, values } = classic ? readAddress() : asked;
  const name = Object.hasOwn(pages, page) ? page : "knight";
  for (const other of Object.keys(pages)) {
    byId(other).hidden = other !== name;
    byId(`tab-${other}`).removeAttribute("aria-current");
    if (other !== name) pages[other].close();
  }
  byId(`tab-${name}`).setAttribute("aria-current", "page");
  document.title = `${byId(`tab-${name}`).textContent} · Solverlab`;
  byId(name).querySelector(".status").after(byId("error"), byId("warmup"));
  const missing = page === "classic" ? `classic race called ${quoted(values.race ?? "")}` : `puzzle called ${quoted(page)}`;
  showError(page && page !== name ? `There is no ${missing}.` : "");
  pages[name].open(values);
}

byId("error").querySelector("button").addEventListener("click", () => showError(""));
offerClassics(byId("classics"));
holdControlsStill();
const catalogue = await insist("catalogue");
const pages = { knight: knightPage(catalogue), tictactoe: gamePage(catalogue), maze: mazePage(catalogue) };
Object.keys(pages).forEach(restoreTab);
addEventListener("popstate", () => route(pages));
route(pages);
