// Any other search: how deep it is as time goes by, and its last steps in words.

import { number } from "../words.js";
import { write } from "./paint.js";

const FIELDS = ["at", "to", "depth", "value", "alpha", "beta"];
const CHARTED = ["depth", "value", "at"]; // the first of these that the solver notes
const COLUMNS = 400;
const LOGGED = 7;
const LINE_PIXELS = 16;

export class PlainView {
  aspect = 1.5;
  legend = {};

  constructor(board, trace) {
    this.trace = trace;
    this.field = CHARTED.find((name) => trace.ticks.some((event) => typeof trace[name](event) === "number"));
    [this.lowest, this.highest] = [0, 1];
    for (const event of this.field ? trace.ticks : []) {
      const value = trace[this.field](event);
      if (typeof value === "number") [this.lowest, this.highest] = [Math.min(this.lowest, value), Math.max(this.highest, value)];
    }
    this.columns = Math.min(COLUMNS, trace.ticks.length);
  }

  reset() {
    Object.assign(this, { now: 0, ticks: 0, counts: new Map(), spans: [] });
  }

  apply(event) {
    const { trace } = this;
    const kind = trace.kind(event);
    this.now = event + 1;
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    if (event !== trace.ticks[this.ticks]) return;
    const column = Math.floor((this.ticks++ * this.columns) / trace.ticks.length);
    const value = this.field && trace[this.field](event);
    if (typeof value !== "number") return;
    const span = (this.spans[column] ??= [value, value]);
    [span[0], span[1]] = [Math.min(span[0], value), Math.max(span[1], value)];
  }

  draw({ pen, width, height, colours }) {
    const logged = Math.min(this.now, LOGGED, Math.floor(height / 2 / LINE_PIXELS));
    const bottom = height - Math.min(LOGGED * LINE_PIXELS, height / 2) - 6;
    for (let line = 0; line < logged; line++) {
      const colour = line === logged - 1 ? colours.text : colours.faint;
      write(pen, this.#words(this.now - logged + line), 0, bottom + 6 + (line + 0.5) * LINE_PIXELS, 12, colour, "left");
    }
    if (!this.field) return;
    write(pen, `The ${this.field} of each node, from ${number(this.lowest)} to ${number(this.highest)}`, 0, 8, 11, colours.faint, "left");
    Object.assign(pen, { fillStyle: colours.well }).fillRect(0, 18, width, bottom - 18);
    const y = (value) => bottom - 4 - ((value - this.lowest) / (this.highest - this.lowest)) * (bottom - 26);
    pen.fillStyle = colours.accent;
    const step = width / this.columns;
    this.spans.forEach(([low, high], column) => pen.fillRect(column * step, y(high) - 1.5, step, y(low) - y(high) + 3));
  }

  #words(event) {
    const given = FIELDS.filter((name) => this.trace[name](event) !== null);
    return [this.trace.kind(event), ...given.map((name) => `${name} ${this.trace[name](event)}`)].join(" · ");
  }

  describe() {
    return [...this.counts].map(([kind, count]) => `${kind}: ${number(count)}`).join(", ");
  }
}
