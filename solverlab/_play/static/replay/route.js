// A search for a way through a maze or a map of tiles: its frontier spreads.

import { counted } from "../words.js";
import { aspectOf, Bitmap, pixel, shades } from "./paint.js";
import { ALL_WALLS, EAST, MazePicture, NORTH, SOUTH, WEST } from "./walls.js";

const SHADES = 32;
const FRONTIER = -1;
const MOST_DRAWN_JUMPS = 1000;
const LONGEST_LINE = 600; // a longer way is quicker to paint as cells

export class RouteView {
  legend = { "expanded, early to late": "seen fresh", frontier: "frontier", "being expanded": "now", "the way found": "answer" };

  constructor(board, trace) {
    Object.assign(this, { board, trace, aspect: aspectOf(board), picture: new MazePicture(board) });
    this.order = new Int32Array(board.size); // when a cell was expanded, from 1; or FRONTIER
    this.parent = new Int32Array(board.size);
    this.steps = [[NORTH, -board.cols], [EAST, 1], [SOUTH, board.cols], [WEST, -1]];
    if (board.costs) {
      this.legend = { ...this.legend, "cheap to dear": "well faint" };
      this.veil = new Bitmap(board.cols, board.rows);
    }
    // Queries can be told apart where each search begins at a query's start, as an index's do not.
    const starts = new Set(board.queries.map(([start]) => start));
    this.isByQuery = starts.size > 1 && trace.ticks.every((event) => trace.to(event) !== null || starts.has(trace.at(event)));
  }

  reset() {
    this.order.fill(0);
    Object.assign(this, { query: 0, count: 0, first: 0, current: null, jumps: [] });
  }

  apply(event) {
    const { trace, board } = this;
    const [at, to] = [trace.at(event), trace.to(event)];
    if (!board.holds(at)) return;
    this.current = at;
    if (!["node", "reached"].includes(trace.kind(event))) return;
    const from = board.holds(to) && to !== at ? to : -1;
    if (from < 0 && this.isByQuery) this.#beginQuery(at);
    if (from >= 0) this.#reach(from, -1); // the entry need not be a node
    this.#reach(at, from);
  }

  #reach(cell, from) {
    const { board, order, first } = this;
    if (order[cell] > first) return;
    this.parent[cell] = from;
    order[cell] = ++this.count;
    if (from >= 0 && this.#isJump(cell, from)) this.jumps.push([from, cell]);
    for (const [side, step] of this.steps) {
      if (!(board.walls[cell] & side) && order[cell + step] <= first) order[cell + step] = FRONTIER - first;
    }
  }

  /** What earlier queries expanded is told by its order, so nothing has to be cleared. */
  #beginQuery(start) {
    const { queries } = this.board;
    const next = queries.findIndex((query, index) => index >= this.query + (this.count > 0) && query[0] === start);
    if (next >= 0) Object.assign(this, { query: next, first: this.count, jumps: [] });
  }

  #isJump(cell, other) {
    const { cols } = this.board;
    return Math.abs((cell % cols) - (other % cols)) > 1 || Math.abs(cell - other) > cols + 1;
  }

  draw(paper, isFinished) {
    const { colours } = paper;
    this.#colourFloor(colours);
    const way = isFinished || this.current === null ? [] : [this.current];
    while (this.order[way.at(-1)] > this.first && this.parent[way.at(-1)] >= 0) way.push(this.parent[way.at(-1)]);
    const [isLong, ink] = [way.length > LONGEST_LINE && !this.jumps.length, pixel(colours.now)];
    if (isLong) for (const cell of way) this.picture.floor[cell] = ink;
    const cells = this.picture.draw(paper, this.board.walls);
    if (this.veil) cells.cover(this.#veilOfCosts(colours));
    cells.lines(this.jumps.slice(-MOST_DRAWN_JUMPS), colours.accent, 0.1, 1);
    if (isFinished) {
      cells.lines(this.trace.paths, colours.answer, 0.34, 2);
    } else if (way.length) {
      if (!isLong) cells.lines([way], colours.now, 0.14);
      cells.dot(this.current, colours.now, 0.3);
    }
    const { queries } = this.board;
    for (const [start, ...goals] of this.isByQuery && !isFinished ? [queries[this.query]] : queries) {
      cells.dot(start, colours.good, 0.32, 4);
      for (const goal of goals) cells.dot(goal, colours.bad, 0.32, 4);
    }
  }

  /** The dearer a tile, the more it looks like a wall. */
  #veilOfCosts(colours) {
    const wall = pixel(colours.faint) & 0xffffff;
    if (wall !== this.veiledWith) this.board.costs.forEach((cost, cell) => (this.veil.pixels[cell] = wall | ((cost * 0.55) << 24)));
    this.veiledWith = wall;
    return this.veil;
  }

  #colourFloor(colours) {
    const { order, first, board } = this;
    const { floor } = this.picture;
    const [ages, scale] = [shades(colours.seen, colours.fresh, SHADES), (SHADES - 1) / (this.count - first)];
    const [open, closed] = (board.tiles ? [colours.well, colours.faint] : [colours.card, colours.sealed]).map(pixel);
    const frontier = pixel(colours.frontier);
    const waiting = this.jumps.length ? null : FRONTIER - first; // a solver that jumps passes its neighbours by
    for (let cell = 0; cell < floor.length; cell++) {
      if (order[cell] > first) floor[cell] = ages[Math.floor((order[cell] - first) * scale)];
      else if (board.walls[cell] === ALL_WALLS) floor[cell] = closed;
      else floor[cell] = order[cell] === waiting ? frontier : open;
    }
  }

  get work() {
    return { count: this.count, words: `reached ${counted(this.count, "cell")}` };
  }

  describe() {
    const { queries } = this.board;
    const which = this.isByQuery ? `Query ${this.query + 1} of ${queries.length}: ` : "";
    return `${which}${counted(this.count - this.first, "cell")} reached.`;
  }
}
