// The part of the maze that shows: all of it, or a closer view that follows the walker's steps.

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
  #isPanned = false; // has the user looked away from the walker?
  #isChosen = false; // has the user set the zoom?

  /** `zoomed()` is called when the user has changed the zoom. */
  constructor(board, buttons, zoomed) {
    Object.assign(this, { board, zoomed });
    [this.outwards, this.inwards, this.whole] = buttons.children;
    onPress(this.inwards, () => this.#zoom(1 / STEP), { repeats: true });
    onPress(this.outwards, () => this.#zoom(STEP), { repeats: true });
    onPress(this.whole, () => this.#zoom(Infinity));
  }

  get isZoomed() {
    return this.#across < this.#longest;
  }

  press(key) {
    const factor = { "+": 1 / STEP, "=": 1 / STEP, "-": STEP }[key];
    if (factor) this.#zoom(factor);
  }

  /** Move the maze by so many pixels. The walker's next step brings it back in sight. */
  pan(...pixels) {
    const { a: cellPixels } = this.board.getScreenCTM();
    this.#isPanned = true;
    this.#show((corner, side, axis) => corner - pixels[axis] / cellPixels);
  }

  get #longest() {
    return Math.max(...this.#size);
  }

  /** Start on a new maze. One of the same size keeps the user's zoom. */
  frame({ width, height, entry }) {
    this.#isChosen &&= String(this.#size) === String([width, height]);
    this.#size = [width, height];
    if (!this.#isChosen) this.#across = this.#longest;
    this.#walker = entry;
    this.#isPanned = false;
    this.#centre();
  }

  /** Keep the walker in sight. A maze too fine to walk by eye comes closer at the first step. */
  follow(cell, isWalking) {
    if (String(cell) === String(this.#walker)) return;
    [this.#walker, this.#isPanned] = [cell, false];
    const closer = isWalking && !this.#isChosen && this.board.getScreenCTM().a < SMALLEST_PIXELS;
    if (closer) this.#across = Math.min(this.#longest, Math.round(this.board.clientWidth / WALKING_PIXELS));
    if (closer) return this.#centre();
    this.#show((corner, side, axis) => {
      const [walker, slack] = [cell[axis] + 0.5, side / 3];
      return Math.min(Math.max(corner, walker + slack - side), walker - slack);
    });
  }

  #zoom(factor) {
    const middle = this.#sides.map((side, axis) => this.#corner[axis] + side / 2);
    this.#isChosen = true;
    this.#across = Math.min(this.#longest, Math.max(FEWEST_CELLS, Math.round(this.#across * factor)));
    this.#isPanned &&= this.isZoomed;
    this.#centre(this.#isPanned ? middle : undefined);
    this.zoomed();
  }

  #centre(point = this.#walker.map((at) => at + 0.5)) {
    this.#show((corner, side, axis) => point[axis] - side / 2);
  }

  get #sides() {
    return this.#size.map((side) => Math.min(side, this.#across));
  }

  /** `place(corner, side, axis)` says where the view should begin. It stays within the maze. */
  #show(place) {
    const sides = this.#sides;
    this.#corner = sides.map((side, axis) =>
      Math.min(Math.max(0, place(this.#corner[axis], side, axis)), this.#size[axis] - side),
    );
    const scale = Math.max(1, this.#across / FINDABLE_CELLS);
    const margin = MARGIN + (scale - 1) / 2;
    const viewBox = [...this.#corner.map((at) => at - margin), ...sides.map((side) => side + 2 * margin)];
    if (viewBox.join(" ") !== this.board.getAttribute("viewBox")) fill(this.board, { viewBox: viewBox.join(" ") });
    this.board.style.setProperty("--scale", scale);
    enable(this.inwards, this.#across > FEWEST_CELLS);
    for (const button of [this.outwards, this.whole]) enable(button, this.isZoomed);
  }
}
