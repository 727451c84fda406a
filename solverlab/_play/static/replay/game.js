// A game search. Above, the line that it is in unfolds, with every move beside it and the bounds.
// Below, the top of the whole tree: each move has a fixed place, so two solvers' trees compare.

import { counted } from "../words.js";
import { write } from "./paint.js";
import { Tree } from "./tree.js";

const MAP_SHARE = 0.25; // of the height
const MAP_TITLE_PIXELS = 21;
const MOST_MAP_BRANCHES = 4000;
const MOST_ROWS = 10;
const SMALLEST_BOARD_PIXELS = 16;

const signed = (value) => (value > 0 ? "+" : value < 0 ? "−" : "") + String(Math.abs(value)).replace("Infinity", "∞");

export class GameView {
  aspect = 1.05;

  constructor(board, trace) {
    Object.assign(this, { board, trace, tree: new Tree(trace) });
    this.sides = board.toMove === "x" ? ["x", "o"] : ["o", "x"];
    this.free = [...board.cells].flatMap((mark, cell) => (mark === "." ? [cell] : []));
    const [first, second] = this.sides;
    this.legend = {
      [`${first.toUpperCase()} wins (+1)`]: first,
      "draw (0)": "draw",
      [`${second.toUpperCase()} wins (−1)`]: second,
      "being searched": "now",
      skipped: "skipped",
      ...(this.tree.isAside.includes(1) && { "searched aside, as an easier game": "fresh" }),
      ...(trace.kinds.has("table-hit") && { "found in the table": "good" }),
    };
  }

  reset() {
    Object.assign(this, { now: 0, skipped: 0, hits: 0 });
  }

  apply(event) {
    const kind = this.trace.kind(event);
    this.now = event + 1;
    if (kind === "cutoff") this.skipped++;
    if (kind === "table-hit") this.hits++;
  }

  draw(paper, isFinished) {
    const { tree, now } = this;
    const line = tree.lineTo(now ? tree.currentAfter[now - 1] : tree.unnotedRoot);
    if (isFinished) {
      line.length = 1;
      for (let best; (best = tree.bestChild(line.at(-1), now)) !== undefined; ) line.push(best);
    }
    const { pen, width, height, colours } = paper;
    const top = height * (1 - MAP_SHARE);
    const side = height - top - MAP_TITLE_PIXELS;
    const position = this.#drawLine({ ...paper, height: top }, line);
    this.#drawMap({ ...paper, width: width - side - 8 }, top, line[0]);
    Object.assign(pen, { fillStyle: colours.well }).fillRect(width - side, height - side, side, side);
    this.#drawMarks(pen, colours, position, width - side + 3, height - side + 3, side - 6);
  }

  #colour(colours, node) {
    if (this.tree.isSkipped(node)) return colours.skipped;
    const value = this.tree.value(node, this.now);
    if (value === null) return this.tree.isLeft(node, this.now) ? colours.fresh : colours.now;
    return value === 0 ? colours.draw : colours[this.sides[value > 0 ? 0 : 1]];
  }

  /** Returns the marks of the position that the line leads to. */
  #drawLine(paper, line) {
    const { pen, width, height, colours } = paper;
    const { tree, now } = this;
    const rows = Math.min(this.free.length + 1, MOST_ROWS);
    const [rowHeight, hidden] = [height / rows, Math.max(0, line.length + 1 - rows - (rows > this.free.length))];
    const font = Math.min(12, Math.max(9, rowHeight * 0.36));
    const [left, marks] = [font * 6.5, [...this.board.cells]];
    let [x, position] = [(left + width) / 2, marks];
    line.forEach((node, ply) => {
      const [y, move] = [(ply - hidden + 0.5) * rowHeight, this.trace.at(node)];
      if (ply && this.board.holds(move)) marks[move] = this.sides[1 - (tree.depth[node] % 2)];
      if (!tree.isAside[node]) position = [...marks];
      if (ply < hidden) return;
      if (ply === hidden) this.#drawBranch(paper, node, !tree.isAside[node] && marks, x, y, width, rowHeight, font);
      const children = tree.children(node, now);
      const isOpen = ply < line.length - 1 || children.size;
      this.#drawBounds(paper, node, y, font, rowHeight, isOpen);
      if (!isOpen) return;
      const moves = [...this.free.filter((cell) => marks[cell] === "."), ...(children.has(null) ? [null] : [])];
      const slot = Math.min((width - left) / moves.length, rowHeight * 2.2);
      const first = Math.min(Math.max(left, x - (slot * moves.length) / 2), width - slot * moves.length);
      const from = x;
      moves.forEach((cell, index) => {
        const [child, middle] = [children.get(cell), first + (index + 0.5) * slot];
        const isNext = child !== undefined && child === line[ply + 1];
        pen.beginPath();
        pen.moveTo(from, y + rowHeight * 0.34);
        pen.lineTo(middle, y + rowHeight * 0.66);
        const isSearched = child !== undefined && !tree.isSkipped(child);
        const strokeStyle = isNext ? colours.text : isSearched ? colours.faint : colours.line;
        Object.assign(pen, { strokeStyle, lineWidth: isNext ? 1.6 : 0.6 }).stroke();
        const isPosition = cell !== null && !tree.isAside[child ?? node];
        const position = isPosition && marks.with(cell, this.sides[tree.depth[node] % 2]);
        this.#drawBranch(paper, child, position, middle, y + rowHeight, slot, rowHeight, font);
        if (isNext) x = middle;
      });
    });
    return position;
  }

  #drawBounds({ pen, colours }, node, y, font, rowHeight, isOpen) {
    const window = this.tree.narrowed(node, this.now);
    if (!isOpen && !window) return;
    if (this.tree.isAside[node]) return write(pen, "aside", 0, y, font, colours.faint, "left");
    const side = this.sides[this.tree.depth[node] % 2];
    const role = `${side.toUpperCase()}: ${this.tree.isMax(node) ? "max" : "min"}`;
    const gap = window && rowHeight > 2.4 * font ? font * 0.55 : 0; // between two lines, where both fit
    if (gap || !window) write(pen, role, 0, y - gap, font, colours[side], "left");
    if (!window) return;
    const colour = window[0] >= window[1] ? colours.bad : gap ? colours.text : colours[side];
    write(pen, `α ${signed(window[0])}  β ${signed(window[1])}`, 0, y + gap, font, colour, "left");
  }

  /** A position as a small board, with its value beside it, or as a box where that has no room. */
  #drawBranch({ pen, colours }, node, marks, x, y, slot, rowHeight, font) {
    const { tree, now } = this;
    const isKnown = node !== undefined && now > 0;
    const [colour, value] = isKnown ? [this.#colour(colours, node), tree.value(node, now)] : [colours.line, null];
    const [boxWidth, boxHeight] = [Math.min(slot * 0.92, rowHeight * 2), rowHeight * 0.68];
    const [left, top] = [x - boxWidth / 2, y - boxHeight / 2];
    const isSkipped = isKnown && tree.isSkipped(node);
    pen.beginPath();
    pen.roundRect(left, top, boxWidth, boxHeight, Math.min(4, boxWidth / 3));
    Object.assign(pen, { fillStyle: colour, globalAlpha: isSkipped ? 1 : isKnown ? 0.22 : 0 }).fill();
    const isHit = isKnown && tree.isFromTable(node, now);
    Object.assign(pen, { strokeStyle: isHit ? colours.good : colour, lineWidth: isHit ? 2.5 : 1.2, globalAlpha: 1 }).stroke();
    const side = boxHeight - 4;
    const hasBoard = marks && side >= SMALLEST_BOARD_PIXELS && boxWidth >= side + font * 1.8;
    if (hasBoard) {
      pen.globalAlpha = isKnown && !isSkipped ? 1 : 0.3;
      this.#drawMarks(pen, colours, marks, left + 2, top + 2, side);
      pen.globalAlpha = 1;
    }
    if (value !== null) this.#drawReplies(pen, colours, node, left + 2, top + boxHeight + 1.5, boxWidth - 4);
    const words = isSkipped ? "✕" : value === null ? "" : tree.bound(node, now) + signed(value);
    if (boxWidth < font * 1.5) return;
    write(pen, words, hasBoard ? x + side / 2 + 1 : x, y + 0.5, font, isSkipped ? colours.faint : colours.text);
  }

  /** Under a finished position, a tick for each reply: what was skipped there stays in sight. */
  #drawReplies(pen, colours, node, left, top, width) {
    const replies = [...this.tree.children(node, this.now).values()];
    const step = width / replies.length;
    replies.forEach((reply, index) => {
      pen.fillStyle = this.#colour(colours, reply);
      pen.fillRect(left + index * step, top, step - (step > 3), 3);
    });
  }

  #drawMarks(pen, colours, marks, left, top, side) {
    const { rows, cols } = this.board;
    const step = side / Math.max(rows, cols);
    const reach = step * 0.32;
    const eachOf = (wanted, draw) =>
      marks.forEach((mark, cell) => {
        if (mark === wanted) draw(left + ((cell % cols) + 0.5) * step, top + (Math.floor(cell / cols) + 0.5) * step);
      });
    const dot = Math.max(1, step * 0.08);
    Object.assign(pen, { fillStyle: colours.faint, lineWidth: Math.max(1.3, step * 0.1) });
    eachOf(".", (x, y) => pen.fillRect(x - dot / 2, y - dot / 2, dot, dot));
    pen.beginPath();
    eachOf("x", (x, y) => {
      for (const slant of [reach, -reach]) {
        pen.moveTo(x - reach, y - slant);
        pen.lineTo(x + reach, y + slant);
      }
    });
    Object.assign(pen, { strokeStyle: colours.x }).stroke();
    pen.strokeStyle = colours.o;
    eachOf("o", (x, y) => {
      pen.beginPath();
      pen.arc(x, y, reach, 0, 2 * Math.PI);
      pen.stroke();
    });
  }

  #drawMap({ pen, width, height, colours }, top, root) {
    const { tree, now } = this;
    let plies = 0;
    for (let count = 1; plies < this.free.length && (count *= this.free.length - plies) <= MOST_MAP_BRANCHES; ) plies++;
    write(pen, `The whole tree, ${counted(plies, "move")} deep`, 0, top + 12, 11, colours.faint, "left");
    top += MAP_TITLE_PIXELS;
    const rowHeight = (height - top) / Math.max(plies, 1);
    Object.assign(pen, { fillStyle: colours.well }).fillRect(0, top, width, height - top);
    const drawBelow = (node, free, left, span, ply) => {
      const slot = span / free.length;
      const gap = slot > 4 ? 1 : 0;
      for (const [move, child] of tree.children(node, now)) {
        const index = free.indexOf(move);
        if (index < 0) continue;
        const [x, y, isSkipped] = [left + index * slot, top + ply * rowHeight, tree.isSkipped(child)];
        pen.fillStyle = this.#colour(colours, child);
        pen.fillRect(x, y, Math.max(slot - gap, 0.3), isSkipped ? height - y : rowHeight - 1);
        if (ply + 1 < plies && !isSkipped && !tree.isAside[child]) drawBelow(child, free.toSpliced(index, 1), x, slot - gap, ply + 1);
      }
    };
    drawBelow(root, this.free, 0, width, 0);
  }

  saving(other) {
    const skipped = this.skipped && !other.skipped && `skipped ${counted(this.skipped, "move")}, with all the games below`;
    const found = this.hits && !other.hits && `found ${counted(this.hits, "position")} in its table`;
    return [skipped, found].filter(Boolean).join(", and ");
  }

  describe() {
    const depth = this.tree.depth[this.tree.currentAfter[this.now - 1]];
    const hits = this.hits ? `, ${counted(this.hits, "position")} found in the table` : "";
    return `${counted(depth, "move")} deep, ${counted(this.skipped, "move")} skipped${hits}.`;
  }
}
