// The part of the maze that shows: all of it, or a closer view that follows the walker.

import { enable, fill, onPress } from "../dom.js";

const MARGIN = 0.2;
const STEP = 1.6;
const FEWEST_CELLS = 8;
const SMALLEST_PIXELS = 9; // of a cell that can be walked by eye
const WALKING_PIXELS = 22;
const FINDABLE_CELLS = 50; // with more across, the marks outgrow their cells

export class Camera {
  #size = [1, 1];
  #walker = [0, 0];
  #corner = [0, 0];
  #across = Infinity; // cells
  #isChosen = false; // has the user set the zoom?

  constructor(board, buttons) {
    this.board = board;
    [this.outwards, this.inwards, this.whole] = buttons.children;
    onPress(this.inwards, () => this.#zoom(1 / STEP), { repeats: true });
    onPress(this.outwards, () => this.#zoom(STEP), { repeats: true });
    onPress(this.whole, () => this.#zoom(Infinity));
    board.addEventListener("keydown", (event) => {
      const factor = { "+": 1 / STEP, "=": 1 / STEP, "-": STEP }[event.key];
      if (factor && !event.ctrlKey && !event.metaKey) this.#zoom(factor);
    });
  }

  get #longest() {
    return Math.max(...this.#size);
  }

  /** Start on a new maze. One of the same size keeps the user's zoom. */
  frame({ width, height }) {
    this.#isChosen &&= String(this.#size) === String([width, height]);
    this.#size = [width, height];
    if (!this.#isChosen) this.#across = this.#longest;
    this.#show(true);
  }

  /** Keep the walker in sight. A maze too fine to walk by eye comes closer at the first step. */
  follow(cell, isWalking) {
    this.#walker = cell;
    const closer = isWalking && !this.#isChosen && this.board.getScreenCTM().a < SMALLEST_PIXELS;
    if (closer) this.#across = Math.min(this.#longest, Math.round(this.board.clientWidth / WALKING_PIXELS));
    this.#show(closer);
  }

  #zoom(factor) {
    this.#isChosen = true;
    this.#across = Math.min(this.#longest, Math.max(FEWEST_CELLS, Math.round(this.#across * factor)));
    this.#show(true);
  }

  #show(centred) {
    const sides = this.#size.map((side) => Math.min(side, this.#across));
    this.#corner = sides.map((side, axis) => {
      const [walker, slack] = [this.#walker[axis] + 0.5, side / 3];
      const near = Math.min(Math.max(this.#corner[axis], walker + slack - side), walker - slack);
      return Math.min(Math.max(0, centred ? walker - side / 2 : near), this.#size[axis] - side);
    });
    const scale = Math.max(1, this.#across / FINDABLE_CELLS);
    const margin = MARGIN + (scale - 1) / 2;
    const viewBox = [...this.#corner.map((at) => at - margin), ...sides.map((side) => side + 2 * margin)];
    if (viewBox.join(" ") !== this.board.getAttribute("viewBox")) fill(this.board, { viewBox: viewBox.join(" ") });
    this.board.style.setProperty("--scale", scale);
    enable(this.inwards, this.#across > FEWEST_CELLS);
    for (const button of [this.outwards, this.whole]) enable(button, this.#across < this.#longest);
  }
}
