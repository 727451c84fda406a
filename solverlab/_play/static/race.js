// The race: every fitting solver in turn on the current board, with bars for time and nodes.

import { ask, Errand } from "./api.js";
import { enable, html, onPress } from "./dom.js";
import { warm } from "./warmup.js";
import { duration, failure, failureAndReason, number } from "./words.js";

const LIMITS = [0.25, 1, 3];
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const answered = (result) => ["solved", "impossible"].includes(result.status);

export class Race {
  #errand = new Errand();
  #key = null;

  /** `heats` is a list of { task, title, solvers }. */
  constructor(card, route, heats) {
    Object.assign(this, { card, route, heats });
    const options = LIMITS.map((limit) => new Option(`${limit} s each`, limit, false, limit === 1));
    this.limit = html("select", { "aria-label": "Time limit for each solver" }, ...options);
    this.button = html("button", { type: "button", class: "primary" });
    this.note = html("p", { class: "note", role: "status" });
    this.results = html("div", { class: "results" });
    const title = html("h2", {}, "Solver race");
    card.append(html("div", { class: "row" }, title, this.limit, this.button), this.note, this.results);
    onPress(this.button, () => (this.#errand.running ? this.#stop() : this.#start()));
  }

  /** The board to race on, or null, with a word about it. Another board's results are dropped. */
  setBoard(form, why = "") {
    const key = JSON.stringify(form);
    if (key === this.#key && (this.#errand.running || this.results.firstChild)) return;
    [this.#key, this.form] = [key, form];
    this.#errand.cancel();
    this.results.replaceChildren();
    this.#rest(why || "Run every fitting solver on this board, and compare their time and nodes.");
    enable(this.button, form);
  }

  #rest(note) {
    this.button.textContent = "Race";
    this.note.textContent = note;
  }

  #stop() {
    this.#errand.cancel();
    this.#rest("The race was stopped.");
  }

  #start() {
    this.button.textContent = "Stop";
    this.results.replaceChildren();
    this.#errand.start((signal) => this.#run(signal), () => this.#stop());
  }

  async #run(signal) {
    this.note.textContent = "Waiting for the warm-up, which would disturb the times…";
    await warm;
    signal.throwIfAborted();
    const seconds = this.limit.value;
    for (const heat of this.heats) {
      const [place, results] = [this.results.appendChild(html("div")), []];
      for (const solver of Object.keys(heat.solvers)) {
        this.note.textContent = `Running ${solver}…`;
        results.push(await ask(this.route, { ...this.form, task: heat.task, solver, seconds }, signal));
        place.replaceChildren(...standings(heat, results));
        if (results.length === 1 && heat === this.heats[0]) this.card.scrollIntoView({ block: "nearest" });
      }
    }
    this.#rest("Finished. The bars are logarithmic, and ✓ marks a checked answer.");
  }
}

function standings(heat, results) {
  const ran = results.filter((result) => result.status !== "unsupported");
  ran.sort((a, b) => answered(b) - answered(a) || a.seconds - b.seconds);
  const timeBar = bars("time", ran.map((result) => result.seconds));
  const nodesBar = bars("nodes", ran.map((result) => result.nodes));
  const rows = ran.map((result) =>
    html(
      "tr",
      { class: answered(result) ? "" : "failed" },
      html("th", { scope: "row", title: heat.solvers[result.solver] }, `${result.solver} `, outcome(result)),
      html("td", {}, duration(result.seconds), timeBar(result.seconds)),
      html("td", {}, nodes(result.nodes), nodesBar(result.nodes)),
    ),
  );
  const heads = ["Solver", "Time", "Nodes"].map((name) => html("th", { scope: "col" }, name));
  const head = html("thead", {}, html("tr", {}, ...heads));
  const unfit = results.filter((result) => ["unsupported", "wrong", "error"].includes(result.status));
  return [
    html("table", {}, html("caption", {}, heat.title), head, html("tbody", {}, ...rows)),
    ...unfit.map((result) => html("p", { class: "note" }, `${result.solver} ${failureAndReason(result)}.`)),
  ];
}

const nodes = (count) => (count === null ? "–" : count < 1e6 ? number(count) : compact.format(count));

function outcome(result) {
  const words = answered(result) ? result.answer || "proved impossible" : failure(result);
  return html("small", { title: result.message }, words + (result.verified === "none" ? "" : " ✓"));
}

/** Rivals differ by powers of ten, so a bar grows with the logarithm. */
function bars(kind, values) {
  const logs = values.filter((value) => value > 0).map(Math.log10);
  const [low, high] = [Math.min(...logs) - 0.4, Math.max(...logs)];
  return (value) => {
    const bar = html("div", { class: `bar ${kind}` });
    bar.style.width = value > 0 ? `${(100 * (Math.log10(value) - low)) / (high - low)}%` : "0";
    return bar;
  };
}
