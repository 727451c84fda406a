// Carving or braiding a maze: walls open, over the solver's stack or the sets of joined cells.

import { counted, number } from "../words.js";
import { aspectOf, HUES, pixel } from "./paint.js";
import { ALL_WALLS, EAST, MazePicture, sideTowards, SOUTH } from "./walls.js";

const [UNTOUCHED, ON_STACK, DONE] = [0, 1, 2];

export class CarveView {
  constructor(board, trace) {
    Object.assign(this, { board, trace, aspect: aspectOf(board), picture: new MazePicture(board) });
    this.isBraid = board.walls.some((closed) => closed !== ALL_WALLS);
    // A solver that backs up has a stack. Any other is best seen by what it has joined.
    this.mode = this.isBraid ? "changes" : trace.kinds.has("backtrack") ? "stack" : "sets";
    this.legend = {
      "being looked at": "now",
      ...{
        stack: { "on the stack": "fresh", "done with": "card" },
        sets: { "one colour for each set of joined cells": "o good x" },
        changes: { "a wall changed here": "fresh" },
      }[this.mode],
    };
    this.state = new Uint8Array(board.size);
    this.parent = new Int32Array(board.size); // or, at a set's root, minus its size
  }

  reset() {
    this.walls = this.board.walls.slice();
    this.state.fill(UNTOUCHED);
    Object.assign(this, { looking: [], opened: 0, stacked: 0, hasClosed: false });
    this.#findSets();
  }

  /** From the walls as they stand, since a set cannot be split when a wall closes. */
  #findSets() {
    const { size, sealed, cols } = this.board;
    this.parent.fill(-1);
    this.sets = size - sealed.length;
    this.walls.forEach((closed, cell) => {
      if (!(closed & EAST)) this.#join(cell, cell + 1);
      if (!(closed & SOUTH)) this.#join(cell, cell + cols);
    });
  }

  apply(event) {
    const { trace, board } = this;
    const [kind, at, to] = [trace.kind(event), trace.at(event), trace.to(event)];
    if (!board.holds(at)) return;
    const side = board.holds(to) ? sideTowards(board, at, to) : 0;
    if (kind === "node") {
      this.looking = side ? [at, to] : [at];
      if (!side && this.mode === "stack") this.#push(at);
    } else if (kind === "backtrack") {
      this.looking = [at];
      if (this.isBraid) return;
      this.stacked -= this.state[at] === ON_STACK;
      this.state[at] = DONE;
    } else if (side && (kind === "wall" || kind === "wall-closed")) {
      if (Boolean(this.walls[at] & side) !== (kind === "wall")) return;
      this.walls[at] ^= side;
      this.walls[to] ^= sideTowards(board, to, at);
      this.opened += kind === "wall" ? 1 : -1;
      this.#push(at);
      this.#push(to);
      if (kind === "wall") this.#join(at, to);
      else this.hasClosed = true;
    }
  }

  #push(cell) {
    if (this.state[cell] !== UNTOUCHED) return;
    this.state[cell] = ON_STACK;
    this.stacked++;
  }

  #root(cell) {
    const { parent } = this;
    while (parent[cell] >= 0) {
      if (parent[parent[cell]] >= 0) parent[cell] = parent[parent[cell]];
      cell = parent[cell];
    }
    return cell;
  }

  /** The larger set keeps its colour. */
  #join(first, second) {
    let [large, small] = [this.#root(first), this.#root(second)];
    if (large === small) return;
    if (this.parent[small] < this.parent[large]) [large, small] = [small, large];
    this.parent[large] += this.parent[small];
    this.parent[small] = large;
    this.sets--;
  }

  draw(paper, isFinished) {
    const { colours } = paper;
    const { floor } = this.picture;
    if (this.hasClosed) this.#findSets();
    const byState = [this.isBraid ? colours.card : colours.line, colours.fresh, colours.card].map(pixel);
    for (let cell = 0; cell < floor.length; cell++) {
      const isJoined = this.mode === "sets" && this.parent[cell] !== -1;
      floor[cell] = isJoined ? HUES[this.#root(cell) % HUES.length] : byState[this.state[cell]];
    }
    for (const cell of this.board.sealed) floor[cell] = pixel(colours.sealed);
    const cells = this.picture.draw(paper, this.walls);
    if (isFinished) return;
    cells.lines([this.looking], colours.now, 0.3);
    for (const cell of this.looking) cells.dot(cell, colours.now, 0.3);
  }

  saving(other) {
    const [idle, theirs] = [this, other].map(({ trace, opened }) => trace.nodes - opened);
    if (this.opened !== other.opened || idle < 0 || idle >= theirs) return "";
    return `spent ${counted(idle, "node")} without opening a wall, where ${other.trace.solver} spent ${number(theirs)}`;
  }

  describe() {
    const rest = { stack: `, ${counted(this.stacked, "cell")} on the stack`, sets: `, ${counted(this.sets, "set")} left` };
    return `${counted(this.opened, "wall")} opened${rest[this.mode] ?? ""}.`;
  }
}
