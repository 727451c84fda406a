// The player: one clock, counted in nodes, for the lanes of one or two solvers.

import { cameByTab, enable, fill, html, onPress, prefersStill } from "../dom.js";
import { number } from "../words.js";
import { Lane } from "./lane.js";
import { readColours } from "./paint.js";
import { readTrace } from "./trace.js";
import { shareScale, verdict } from "./verdict.js";
import { readBoard, viewFor } from "./views.js";

const SPEEDS = [2, 10, 50, 250, 1000, 5000, 25_000, 100_000]; // nodes a second
const SLOWEST_RISING = 4;
const RISE_SECONDS = 3; // the rising speed would cover all the nodes so far in this time
const LONGEST_FRAME_MS = 600;
const STILL_FRAME_MS = 500; // with reduced motion, playing shows still pictures in turn

export class Player {
  #lanes = [];
  #time = 0;
  #end = 0;
  #shorter = 0; // where the first lane ends
  #frame = null;

  /** The keys work anywhere within `scope`. */
  constructor(scope) {
    const button = (text, label) => html("button", { type: "button", "aria-label": label, title: label }, text);
    this.toggle = html("button", { type: "button", class: "primary toggle" });
    this.steps = [button("«", "To the start"), button("‹", "Step back"), button("›", "Step forward"), button("»", "To the end")];
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Nodes searched" });
    const speeds = SPEEDS.map((speed) => new Option(`${number(speed)} nodes/s`, speed));
    this.speed = html("select", { "aria-label": "Speed" }, new Option("Speeding up", ""), ...speeds);
    this.track = html("div", { class: "lanes" });
    this.verdict = html("p", { class: "verdict", "aria-live": "polite" });
    this.legend = html("ul", { class: "legend" });
    const controls = html("div", { class: "controls" }, this.toggle, ...this.steps, this.slider, this.speed);
    const keys = html("p", { class: "note keys" }, "Keys: Space plays, ← and → step, Home and End jump, + and − set the speed.");
    this.element = html("div", { class: "player", tabindex: -1, hidden: "" }, controls, this.track, this.verdict, this.legend, keys);

    const [start, back, forward, end] = this.steps;
    const actions = {
      " ": () => (this.#frame ? this.pause() : this.play()),
      Home: () => this.#stopAt(0),
      ArrowLeft: () => this.#stopAt(Math.floor(this.#time) - 1),
      ArrowRight: () => this.#stopAt(Math.floor(this.#time) + 1),
      End: () => this.#stopAt(this.#end),
      "+": () => this.#shiftSpeed(1),
      "=": () => this.#shiftSpeed(1),
      "-": () => this.#shiftSpeed(-1),
    };
    const buttons = { " ": this.toggle, Home: start, ArrowLeft: back, ArrowRight: forward, End: end };
    for (const [key, pressed] of Object.entries(buttons)) onPress(pressed, actions[key], { repeats: true });
    scope.addEventListener("keydown", (event) => {
      const { key, target } = event;
      if (this.element.hidden || !Object.hasOwn(actions, key) || event.altKey || event.ctrlKey || event.metaKey) return;
      // Whoever came to a control by Tab needs its own keys. After a click, they are the player's.
      if (target.matches(key === " " ? "select, button" : "select")) {
        if (cameByTab() && !/[-+=]/.test(key)) return;
        if (!cameByTab()) this.focus();
      }
      event.preventDefault();
      actions[key]();
    });
    this.slider.oninput = () => this.#stopAt(Math.round(across(Number(this.slider.value), this.#end, this.#knee, this.#shorter)));
    new ResizeObserver(() => this.#repaint()).observe(this.track);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#repaint());
  }

  /** Start on new recordings of one board. With reduced motion it waits to be played. */
  async show(packedBoard, recordings, signal) {
    const [board, ...traces] = await Promise.all([readBoard(packedBoard), ...recordings.map(readTrace)]);
    signal?.throwIfAborted();
    const View = viewFor(board);
    this.pause();
    const lengths = traces.map((trace) => trace.ticks.length);
    this.#end = Math.max(...lengths);
    this.#shorter = Math.min(...lengths) || this.#end;
    const scale = (trace) => (shareScale(traces[0], traces.at(-1)) ? this.#end : trace.ticks.length);
    this.#lanes = traces.map((trace) => new Lane(trace, new View(board, trace), scale(trace)));
    this.verdict.textContent = "";
    this.track.replaceChildren(...this.#lanes.map((lane) => lane.element));
    const legend = Object.assign({}, ...this.#lanes.map((lane) => lane.view.legend));
    this.legend.replaceChildren(...Object.entries(legend).map(legendItem));
    this.slider.max = this.#end;
    this.element.hidden = false;
    this.#time = 0;
    this.#repaint();
    if (!prefersStill()) this.play();
  }

  clear() {
    this.pause();
    this.#lanes = [];
    this.track.replaceChildren();
    this.element.hidden = true;
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }

  play() {
    this.pause();
    if (this.#time >= this.#end) this.#time = 0;
    this.toggle.textContent = "Pause";
    let before = performance.now();
    const advance = (now) => {
      this.#frame = requestAnimationFrame(advance);
      if (now - before < (prefersStill() ? STILL_FRAME_MS : 0)) return;
      this.#seek(this.#time + (this.#speed * Math.min(now - before, LONGEST_FRAME_MS)) / 1000);
      before = now;
      if (this.#time >= this.#end) this.pause();
    };
    this.#frame = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    this.toggle.textContent = "Play";
  }

  #stopAt(time) {
    this.pause();
    this.#seek(time);
  }

  get #speed() {
    return Number(this.speed.value) || SLOWEST_RISING + this.#time / RISE_SECONDS;
  }

  /** To the next fixed speed above or below the present one, if there is any. */
  #shiftSpeed(by) {
    const next = by > 0 ? SPEEDS.find((speed) => speed > this.#speed) : SPEEDS.findLast((speed) => speed < this.#speed);
    if (next) this.speed.value = next;
  }

  /** Where the shorter search ends on the slider. It gets at least half, or no finger could find its steps. */
  get #knee() {
    return Math.max(this.#shorter, this.#end / 2);
  }

  #seek(time) {
    this.#time = Math.min(Math.max(time, 0), this.#end);
    const nodes = Math.floor(this.#time);
    this.slider.value = across(nodes, this.#end, this.#shorter, this.#knee);
    fill(this.slider, { "aria-valuetext": `${number(nodes)} of ${number(this.#end)}` });
    this.steps.forEach((step, index) => enable(step, index < 2 ? this.#time > 0 : this.#time < this.#end));
    for (const lane of this.#lanes) lane.seek(this.#time);
    if (this.#time < this.#end || !this.#lanes.length) this.verdict.textContent = "";
    else this.verdict.textContent ||= verdict(this.#lanes);
  }

  #repaint() {
    const colours = readColours(this.element);
    for (const lane of this.#lanes) lane.fit(colours);
    this.#seek(this.#time);
  }
}

/** A place from 0 to `end`, on a scale that is stretched so that `from` lies at `to`. */
function across(place, end, from, to) {
  if (from === to) return place;
  return place <= from ? (place * to) / from : to + ((place - from) * (end - to)) / (end - from);
}

function legendItem([text, colours]) {
  const swatch = html("i");
  const stops = colours.split(" ").map((name) => `var(--${name})`);
  swatch.style.background = `linear-gradient(90deg, ${[stops[0], ...stops]})`;
  return html("li", {}, swatch, text);
}
