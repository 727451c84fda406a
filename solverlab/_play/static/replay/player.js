// The player: one clock, counted in nodes, for the lanes of one or two solvers.

import { enable, fill, html, onPress, prefersStill } from "../dom.js";
import { number } from "../words.js";
import { Lane } from "./lane.js";
import { readColours } from "./paint.js";
import { readTrace } from "./trace.js";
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
  #frame = null;

  constructor() {
    const button = (text, label) => html("button", { type: "button", "aria-label": label, title: label }, text);
    this.toggle = html("button", { type: "button", class: "primary toggle" });
    this.steps = [button("«", "To the start"), button("‹", "Step back"), button("›", "Step forward"), button("»", "To the end")];
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Nodes searched" });
    const speeds = SPEEDS.map((speed) => new Option(`${number(speed)} nodes/s`, speed));
    this.speed = html("select", { "aria-label": "Speed" }, new Option("Speeding up", ""), ...speeds);
    this.track = html("div", { class: "lanes" });
    this.legend = html("ul", { class: "legend" });
    const controls = html("div", { class: "controls" }, this.toggle, ...this.steps, this.slider, this.speed);
    const keys = html("p", { class: "note keys" }, "Keys: Space plays, ← and → step, Home and End jump, + and − set the speed.");
    this.element = html("div", { class: "player", tabindex: -1, hidden: "" }, controls, this.track, this.legend, keys);

    const [start, back, forward, end] = this.steps;
    const actions = {
      " ": () => (this.#frame ? this.pause() : this.play()),
      Home: () => this.#stopAt(0),
      ArrowLeft: () => this.#stopAt(Math.ceil(this.#time) - 1),
      ArrowRight: () => this.#stopAt(Math.floor(this.#time) + 1),
      End: () => this.#stopAt(this.#end),
      "+": () => this.#shiftSpeed(1),
      "=": () => this.#shiftSpeed(1),
      "-": () => this.#shiftSpeed(-1),
    };
    const buttons = { " ": this.toggle, Home: start, ArrowLeft: back, ArrowRight: forward, End: end };
    for (const [key, pressed] of Object.entries(buttons)) onPress(pressed, actions[key], { repeats: true });
    this.element.onkeydown = (event) => {
      const isOwn = event.target === this.speed || (event.key === " " && event.target.matches("button"));
      if (isOwn || !Object.hasOwn(actions, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      actions[event.key]();
    };
    this.slider.oninput = () => this.#stopAt(Number(this.slider.value));
    new ResizeObserver(() => this.#repaint()).observe(this.track);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#repaint());
  }

  /** Start on new recordings of one board. With reduced motion it waits to be played. */
  async show(packedBoard, recordings, signal) {
    const [board, ...traces] = await Promise.all([readBoard(packedBoard), ...recordings.map(readTrace)]);
    signal?.throwIfAborted();
    const View = viewFor(board);
    this.pause();
    const [longest] = traces.toSorted((first, second) => second.ticks.length - first.ticks.length);
    this.#end = longest.ticks.length;
    this.#lanes = traces.map((trace) => new Lane(trace, new View(board, trace), longest));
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
    this.toggle.focus({ preventScroll: true });
  }

  play() {
    this.pause();
    if (this.#time >= this.#end) this.#time = 0;
    this.toggle.textContent = "Pause";
    let before = performance.now();
    const advance = (now) => {
      this.#frame = requestAnimationFrame(advance);
      if (now - before < (prefersStill() ? STILL_FRAME_MS : 0)) return;
      const speed = Number(this.speed.value) || SLOWEST_RISING + this.#time / RISE_SECONDS;
      this.#seek(this.#time + (speed * Math.min(now - before, LONGEST_FRAME_MS)) / 1000);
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

  #shiftSpeed(by) {
    this.speed.selectedIndex = Math.min(Math.max(this.speed.selectedIndex + by, 1), SPEEDS.length);
  }

  #seek(time) {
    this.#time = Math.min(Math.max(time, 0), this.#end);
    const nodes = Math.floor(this.#time);
    this.slider.value = nodes;
    fill(this.slider, { "aria-valuetext": `${number(nodes)} of ${number(this.#end)}` });
    this.steps.forEach((step, index) => enable(step, index < 2 ? this.#time > 0 : this.#time < this.#end));
    for (const lane of this.#lanes) lane.seek(this.#time);
  }

  #repaint() {
    const colours = readColours(this.element);
    for (const lane of this.#lanes) lane.fit(colours);
    this.#seek(this.#time);
  }
}

function legendItem([text, colours]) {
  const swatch = html("i");
  const stops = colours.split(" ").map((name) => `var(--${name})`);
  swatch.style.background = `linear-gradient(90deg, ${[stops[0], ...stops]})`;
  return html("li", {}, swatch, text);
}
