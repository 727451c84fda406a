// A knight's search: the path grows and backs up, over a heat map of visits.

import { counted, number } from "../words.js";
import { aspectOf, Bitmap, Cells, pixel, shades, write } from "./paint.js";

const SHADES = 64;
const COOLEST_TOP = 20; // visits: a board where each square was tried once stays cool
const RULED_PIXELS = 10;
const NUMBERED_PIXELS = 24;
const MOST_DRAWN_MOVES = 20_000;

export class TourView {
  legend = { "the path": "accent", "the knight": "now", "few to many visits": "cold hot" };

  constructor(board, trace) {
    Object.assign(this, { board, trace, aspect: aspectOf(board) });
    this.choosesLinks = trace.kinds.has("wall");
    this.knowsPath = !board.counts || trace.kinds.has("backtrack"); // a count leaves every path again
    this.visits = new Int32Array(board.size);
    this.stepOf = new Int32Array(board.size); // from 1, for the squares on the path
    this.floor = new Bitmap(board.cols, board.rows);
  }

  reset() {
    this.visits.fill(0);
    this.stepOf.fill(0);
    Object.assign(this, { path: [], links: new Map(), tried: null, hottest: COOLEST_TOP, backtracks: 0 });
    for (const square of this.board.played) this.stepOf[square] = this.path.push(square);
  }

  apply(event) {
    const { trace, board } = this;
    const [kind, at, to] = [trace.kind(event), trace.at(event), trace.to(event)];
    const isLink = board.holds(at) && board.holds(to);
    if (kind === "node" && board.holds(at)) {
      this.hottest = Math.max(this.hottest, ++this.visits[at]);
      if (isLink && trace.depth(event) === null) this.tried = [at, to];
      else this.#place(at, trace.depth(event));
    } else if (kind === "backtrack") {
      this.backtracks++;
      this.#keep((this.stepOf[at] || this.path.length) - 1);
    } else if (isLink) {
      const key = Math.min(at, to) * board.size + Math.max(at, to);
      if (kind === "wall") this.links.set(key, [at, to]);
      if (kind === "wall-closed") this.links.delete(key);
    }
  }

  #place(square, depth) {
    if (this.stepOf[square]) this.#keep(this.stepOf[square] - 1);
    if (depth !== null || !this.knowsPath) this.#keep(depth ?? 0);
    this.stepOf[square] = this.path.push(square);
  }

  #keep(count) {
    while (this.path.length > Math.max(count, 0)) this.stepOf[this.path.pop()] = 0;
  }

  draw(paper, isFinished) {
    const { colours, pen } = paper;
    const cells = new Cells(paper, this.board);
    this.#heat(colours);
    cells.cover(this.floor);
    if (cells.side >= RULED_PIXELS) cells.rule(colours.card);
    const tour = isFinished && this.trace.paths[0];
    const colour = tour ? colours.good : colours.accent;
    const path = tour || (this.choosesLinks ? this.board.played : this.path);
    const links = tour || this.links.size > MOST_DRAWN_MOVES ? [] : this.links.values();
    cells.lines([path.slice(-MOST_DRAWN_MOVES), ...links], colour, 0.05, 0.5);
    if (this.tried && !isFinished) cells.lines([this.tried], colours.now, 0.1);
    const isNumbered = this.knowsPath && cells.side >= NUMBERED_PIXELS;
    // The line of a closed tour comes back to its first square, which keeps its number.
    (isNumbered ? path.slice(0, this.board.size) : path.slice(-1)).forEach((square, step, shown) => {
      const isLast = step === shown.length - 1;
      cells.dot(square, isLast && !tour ? colours.now : colour, isLast ? 0.34 : 0.25);
      const font = Math.max(9, cells.side * 0.25);
      if (isNumbered) write(pen, step + 1, cells.x(square), cells.y(square) + 0.5, font, colours.card);
    });
  }

  /** Visits differ a thousandfold, so the heat grows with their square root. */
  #heat(colours) {
    const { cols, size } = this.board;
    const [heat, scale] = [shades(colours.cold, colours.hot, SHADES), (SHADES - 1) / Math.sqrt(this.hottest - 1)];
    const squares = [pixel(colours["light-square"]), pixel(colours["dark-square"])];
    for (let square = 0; square < size; square++) {
      const visits = this.visits[square];
      const untried = squares[(Math.floor(square / cols) + (square % cols)) % 2];
      this.floor.pixels[square] = visits ? heat[Math.round(Math.sqrt(visits - 1) * scale)] : untried;
    }
  }

  saving(other) {
    if (this.choosesLinks || !this.knowsPath || this.backtracks >= other.backtracks) return "";
    const own = this.backtracks ? counted(this.backtracks, "move") : "no move";
    return `took back ${own}, where ${other.trace.solver} took back ${number(other.backtracks)}`;
  }

  describe() {
    if (!this.knowsPath) return "It notes where the knight is put, but not the path.";
    if (this.choosesLinks) return `${counted(this.links.size, "link")} between squares chosen.`;
    return `${this.path.length} of ${this.board.size} squares on the path, ${counted(this.backtracks, "move")} taken back.`;
  }
}
