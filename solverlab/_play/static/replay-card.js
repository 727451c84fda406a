// A page's replay: the server records two solvers on the current board, and the player shows them.

import { amendAddress } from "./address.js";
import { ask, Errand } from "./api.js";
import { byId, enable, html, onPress, reveal, showError } from "./dom.js";
import { Choice } from "./replay/choice.js";
import { Player } from "./replay/player.js";
import { quoted } from "./words.js";

const INVITATION = "Watch two solvers search this board side by side, step by step.";

export class ReplayCard {
  #errand = new Errand();
  #key = null;
  #isOpen = false;

  /** `stages` has the title of each task that the page can replay. */
  constructor(page, catalogue, stages) {
    Object.assign(this, { page, catalogue, stages, card: byId(`${page}-replay`) });
    const options = Object.entries(stages).map(([task, title]) => new Option(title, task));
    this.stage = html("select", {}, ...options);
    this.choice = new Choice(() => this.#isOpen && this.#watch());
    this.button = html("button", { type: "button", class: "primary" }, "Watch");
    this.note = html("p", { class: "note", role: "status" });
    this.where = html("p", { class: "note where" });
    this.player = new Player(this.card);
    this.card.tabIndex = -1; // a click anywhere on it brings the keys here
    const stageField = options.length > 1 ? [html("label", { class: "field" }, "Stage", this.stage)] : [];
    const controls = [...stageField, ...this.choice.fields, this.button];
    this.card.append(html("div", { class: "row" }, html("h2", {}, "Replay"), ...controls), this.where, this.note, this.player.element);
    this.#offer();
    this.stage.onchange = () => {
      this.#offer();
      if (this.#isOpen) this.#watch();
    };
    onPress(this.button, () => this.#watch());
  }

  /** The board to replay, or null, with a word about its first stage. Another board's replay is dropped. */
  setBoard(form, where = "") {
    this.where.textContent = where;
    const key = JSON.stringify(form);
    if (key === this.#key) return;
    [this.#key, this.form] = [key, form];
    this.#close(form ? INVITATION : "");
    enable(this.button, form);
  }

  /** Play what the address asks for, if anything. */
  open({ stage = this.stage.options[0].value, left, right }) {
    if (!left || !right) return this.form && this.#close(INVITATION);
    if (!Object.hasOwn(this.stages, stage)) return showError(`This page has no stage called ${quoted(stage)}.`);
    const unknown = [left, right].find((name) => !Object.hasOwn(this.catalogue.solvers[stage], name));
    if (unknown) return showError(`There is no ${stage} solver called ${quoted(unknown)} to replay.`);
    this.stage.value = stage;
    this.#offer([left, right]);
    if (this.form) this.#watch();
  }

  #offer(pair = this.catalogue.pairs[this.stage.value]) {
    this.choice.offer(this.catalogue.solvers[this.stage.value], pair);
    this.where.hidden = this.stage.selectedIndex > 0;
  }

  #close(note) {
    this.#errand.cancel();
    this.player.clear();
    this.#isOpen = false;
    this.note.textContent = note;
    amendAddress(this.page, {});
  }

  #watch() {
    const [task, names] = [this.stage.value, this.choice.names];
    const isFresh = !this.#isOpen;
    this.#isOpen = true;
    this.player.pause();
    amendAddress(this.page, { stage: this.stage.selectedIndex > 0 && task, left: names[0], right: names[1] });
    reveal(this.card);
    const work = async (signal) => {
      const replies = [];
      for (const solver of names) {
        this.note.textContent = `Recording ${solver}… The first time, it is compiled.`;
        replies.push(await ask("replay", { ...this.form, task, solver }, signal));
      }
      await this.player.show(replies[0].board, replies.map((reply) => reply.trace), signal);
      this.note.textContent = "";
      reveal(this.card.offsetHeight > innerHeight ? this.player.element : this.card, "start");
      if (isFresh || document.activeElement === this.button) this.player.focus();
    };
    this.#errand.start(work, () => this.#close("The replay could not be recorded."));
  }
}
