// The race: every fitting solver in turn on the current board, with bars for time and nodes.

import { ask, Errand } from "./api.js";
import { enable, html, onPress, reveal } from "./dom.js";
import { warm } from "./warmup.js";
import { about, duration, failure, failureAndReason, isAnswered, number } from "./words.js";

const LIMITS = [0.25, 1, 3];
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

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
    this.where = html("p", { class: "note where" });
    this.results = html("div", { class: "results" });
    const title = html("h2", {}, "Solver race");
    card.append(html("div", { class: "row" }, title, this.limit, this.button), this.where, this.note, this.results);
    onPress(this.button, () => (this.#errand.running ? this.#stop() : this.#start()));
  }

  /** The board to race on, or null, with a word about it. Another board's results are dropped. */
  setBoard(form, where = "") {
    this.where.textContent = where;
    const key = JSON.stringify(form);
    if (key === this.#key && (this.#errand.running || this.results.firstChild)) return;
    [this.#key, this.form] = [key, form];
    this.#errand.cancel();
    this.results.replaceChildren();
    this.#rest(form ? "Run every fitting solver on this board, and compare their time and nodes." : "");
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
        if (results.length === 1 && heat === this.heats[0]) reveal(this.card);
      }
    }
    this.#rest("Finished. The bars are logarithmic, and ✓ marks a checked answer.");
  }
}

function standings(heat, results) {
  const ran = results.filter((result) => result.status !== "unsupported");
  ran.sort((a, b) => isAnswered(b) - isAnswered(a) || a.seconds - b.seconds);
  const timeBar = bars("time", ran.map((result) => result.seconds));
  // Only nodes of one kind share a scale: the kind that most of the rivals count.
  const unitOf = (result) => heat.solvers[result.solver].unit;
  const counting = (unit) => ran.filter((result) => unit && unitOf(result) === unit);
  const [usual] = ran.map(unitOf).toSorted((a, b) => counting(b).length - counting(a).length);
  const scaled = counting(usual);
  const nodesBar = bars("nodes", scaled.map((result) => result.nodes));
  const otherUnit = (result) => html("small", { class: "unit" }, result.nodes === null ? "" : unitOf(result) || "no unit named");
  const rows = ran.map((result) =>
    html(
      "tr",
      { class: isAnswered(result) ? "" : "failed" },
      html("th", { scope: "row" }, `${result.solver} `, outcome(result)),
      html("td", {}, duration(result.seconds), timeBar(result.seconds)),
      html("td", {}, nodes(result.nodes), scaled.includes(result) ? nodesBar(result.nodes) : otherUnit(result)),
    ),
  );
  const heads = ["Solver", "Time", "Nodes"].map((name) => html("th", { scope: "col" }, name));
  heads[2].append(html("small", { class: "unit" }, usual ?? ""));
  const head = html("thead", {}, html("tr", {}, ...heads));
  const unfit = results.filter((result) => ["unsupported", "wrong", "error"].includes(result.status));
  const terms = ran.map(({ solver }) => html("p", {}, html("b", {}, solver), ` ${about(heat.solvers[solver])}`));
  return [
    html("table", {}, html("caption", {}, heat.title), head, html("tbody", {}, ...rows)),
    ...unfit.map((result) => html("p", { class: "note" }, `${result.solver} ${failureAndReason(result)}.`)),
    html("details", { class: "note" }, html("summary", {}, "What each solver does"), ...terms),
  ];
}

const nodes = (count) => (count === null ? "–" : count < 1e6 ? number(count) : compact.format(count));

function outcome(result) {
  const words = isAnswered(result) ? result.answer || "proved impossible" : failure(result);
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
