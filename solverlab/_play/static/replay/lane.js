// One solver's side of a replay: its name, its live count, and its view on a canvas.

import { html } from "../dom.js";
import { about, counted, failureAndReason, number } from "../words.js";
import { eventsBy } from "./trace.js";

export class Lane {
  #applied = 0; // the events that the view has taken
  #drawn = null;

  /** The bar is full at `scale` nodes. */
  constructor(trace, view, scale) {
    Object.assign(this, { trace, view, scale });
    [this.count, this.noun] = [html("b"), html("span")];
    this.bar = html("div");
    this.canvas = html("canvas", { role: "img", "aria-label": `The search of ${trace.solver}` });
    this.canvas.style.aspectRatio = view.aspect;
    this.canvas.hidden = !trace.length;
    this.caption = html("p", { class: "caption" });
    this.element = html(
      "section",
      { class: "lane", "aria-label": trace.solver },
      html("div", { class: "heading" }, html("h3", {}, trace.solver), html("p", { class: "counter" }, this.count, this.noun)),
      html("p", { class: "note" }, about(trace)),
      html("div", { class: "progress" }, this.bar),
      this.canvas,
      this.caption,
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
    if (paper.width) view.draw(paper, isOver && (!trace.truncated || trace.paths.length > 0));
    this.count.textContent = number(nodes);
    this.noun.textContent = (trace.hasNodes || !trace.length ? " node" : " step") + (nodes === 1 ? "" : "s");
    this.bar.style.scale = `${nodes / Math.max(this.scale, 1)} 1`;
    const [words, tone] = isOver ? ending(trace) : [events ? view.describe() : "Ready.", ""];
    this.caption.textContent = words;
    this.element.dataset.tone = tone;
  }
}

/** What became of the search, and its tone. */
function ending(trace) {
  const outcome = { solved: `Solved${trace.summary && ": "}${trace.summary}.`, impossible: "Proved impossible." }[trace.status];
  const cut = trace.truncated ? ` The trace is cut after ${counted(trace.length, "event")}.` : "";
  if (!outcome) return [`It ${failureAndReason(trace)}.${cut}`, cut ? "even" : "bad"];
  if (cut) return [outcome + cut + (trace.nodes ? ` The whole search takes ${counted(trace.nodes, "node")}.` : ""), "even"];
  if (!trace.length && trace.unit && !trace.nodes) return [`${outcome} It needed no search.`, "good"];
  if (!trace.length) return [`${outcome} It noted no steps: see solverlab.note in docs/traces.md.`, "even"];
  return [outcome, "good"];
}
