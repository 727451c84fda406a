// One solver's side of a replay: its name, its live count, and its view on a canvas.

import { html } from "../dom.js";
import { counted, failureAndReason, number } from "../words.js";
import { eventsBy } from "./trace.js";

export class Lane {
  #applied = 0; // the events that the view has taken
  #drawn = null;

  /** The bars are drawn to the scale of `longest`, the trace with the most nodes. */
  constructor(trace, view, longest) {
    Object.assign(this, { trace, view, longest });
    this.count = html("b");
    this.bar = html("div");
    this.canvas = html("canvas", { role: "img", "aria-label": `The search of ${trace.solver}` });
    this.canvas.style.aspectRatio = view.aspect;
    this.canvas.hidden = !trace.length;
    this.caption = html("p", { class: "caption" });
    const unit = trace.hasNodes ? " nodes" : " steps";
    const about = [trace.description, trace.unit && `One node: ${trace.unit}.`].filter(Boolean).join(" ");
    this.element = html(
      "section",
      { class: "lane", "aria-label": trace.solver },
      html("div", { class: "heading" }, html("h3", {}, trace.solver), html("p", { class: "counter" }, this.count, unit)),
      html("div", { class: "progress" }, this.bar),
      this.canvas,
      this.caption,
      html("p", { class: "note" }, about),
    );
    view.reset();
  }

  /** Take the canvas's size on the screen, and the page's colours. */
  fit(colours) {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    Object.assign(this.canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.paper = { pen, width, height, colours };
    this.#drawn = null;
  }

  seek(time) {
    const { trace, view, paper } = this;
    const events = eventsBy(trace, time);
    if (events === this.#drawn) return;
    if (events < this.#applied) {
      view.reset();
      this.#applied = 0;
    }
    for (; this.#applied < events; this.#applied++) view.apply(this.#applied);
    this.#drawn = events;
    const [nodes, isOver] = [Math.min(Math.floor(time), trace.ticks.length), events === trace.length];
    paper.pen.clearRect(0, 0, paper.width, paper.height);
    if (paper.width) view.draw(paper, isOver && !trace.truncated);
    this.count.textContent = number(nodes);
    this.bar.style.scale = `${nodes / Math.max(this.longest.ticks.length, 1)} 1`;
    const [words, tone] = isOver ? ending(trace, this.longest) : [events ? view.describe() : "Ready.", ""];
    this.caption.textContent = words;
    this.element.dataset.tone = tone;
  }
}

/** What became of the search, and its tone. */
function ending(trace, longest) {
  const outcome = { solved: `Solved${trace.summary && ": "}${trace.summary}.`, impossible: "Proved impossible." }[trace.status];
  if (trace.truncated) {
    const rest = outcome && trace.nodes ? `The whole search takes ${counted(trace.nodes, "node")}.` : "The search had not ended.";
    return [`The trace is cut after ${counted(trace.length, "event")}. ${rest}`, "even"];
  }
  if (!outcome) return [`It ${failureAndReason(trace)}.`, "bad"];
  if (!trace.length && trace.unit && !trace.nodes) return [`${outcome} It needed no search.`, "good"];
  if (!trace.length) return [`${outcome} It noted no steps: see solverlab.note in docs/traces.md.`, "even"];
  return [outcome + lead(trace, longest), "good"];
}

/** Node counts compare only where both solvers count the same thing, and both have ended. */
function lead(trace, other) {
  const ratio = other.nodes / trace.nodes;
  const isFair = trace.unit && trace.unit === other.unit && trace.status === other.status;
  if (!isFair || !Number.isFinite(ratio) || ratio < 1.5) return "";
  return ` ${number(Number(ratio.toPrecision(2)))} times fewer nodes than ${other.solver}.`;
}
