// A sweep of the board: the frontier moves along, and each node is one way to pair its squares.

import { counted, number } from "../words.js";
import { aspectOf, Bitmap, Cells, pixel } from "./paint.js";

export class SweepView {
  legend = { swept: "seen", "the frontier": "frontier", "being swept": "now", "two ends of a path": "text" };

  constructor(board, trace) {
    Object.assign(this, { board, trace, aspect: aspectOf(board), floor: new Bitmap(board.cols, board.rows) });
  }

  reset() {
    Object.assign(this, { met: new Set(), frontier: new Set(), pairs: new Map(), turn: null, states: 0 });
  }

  /** Each step notes its whole frontier, and then its states. */
  apply(event) {
    const { trace, board } = this;
    const [kind, at, to] = [trace.kind(event), trace.at(event), trace.to(event)];
    if (!board.holds(at)) return;
    if (kind === "reached") {
      if (this.states) Object.assign(this, { frontier: new Set(), states: 0 });
      this.frontier.add(at);
      this.met.add(at);
    } else if (kind === "node") {
      this.met.add((this.turn = at));
      this.states++;
    } else if (kind === "wall" && board.holds(to)) this.pairs.set(at, [at, to]);
    else if (kind === "wall-closed") this.pairs.delete(at);
  }

  draw(paper, isFinished) {
    const { colours } = paper;
    const { cols, size } = this.board;
    for (let square = 0; square < size; square++) {
      let name = (Math.floor(square / cols) + (square % cols)) % 2 ? "dark-square" : "light-square";
      if (this.met.has(square)) name = this.frontier.has(square) && !isFinished ? "frontier" : "seen";
      this.floor.pixels[square] = pixel(colours[square === this.turn && !isFinished ? "now" : name]);
    }
    const cells = new Cells(paper, this.board);
    cells.cover(this.floor);
    if (cells.side >= 10) cells.rule(colours.card);
    for (const ends of this.pairs.values()) this.#arc(cells, ...ends, colours.text);
  }

  /** Bent, so that two pairs in one line of squares can be told apart. */
  #arc(cells, one, other, colour) {
    const { pen } = cells;
    const [x, y, right, down] = [cells.x(one), cells.y(one), cells.x(other) - cells.x(one), cells.y(other) - cells.y(one)];
    pen.beginPath();
    pen.moveTo(x, y);
    pen.quadraticCurveTo(x + right / 2 + down / 5, y + down / 2 - right / 5, x + right, y + down);
    Object.assign(pen, { strokeStyle: colour, lineWidth: Math.max(1, cells.side * 0.04) }).stroke();
    for (const end of [one, other]) cells.dot(end, colour, 0.1, 1);
  }

  describe() {
    const swept = counted(this.met.size - this.frontier.size, "square");
    return `${swept} swept. State ${number(this.states)} of this step joins ${counted(this.pairs.size, "pair")} on the frontier.`;
  }
}
