// A board of buttons: one stop for the Tab key, and the arrow keys within it.

import { fill, html } from "./dom.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Grid {
  cells = [];
  #rows = 0;
  #cols = 0;

  /** `choose(cell)` gets the cell's number, counted by rows. */
  constructor(board, choose) {
    this.board = board;
    this.overlay = board.querySelector(".overlay");
    let previous = -1;
    board.addEventListener("click", (event) => {
      const cell = this.cells.indexOf(event.target);
      if (cell >= 0 && !(event.detail > 1 && cell === previous)) choose(cell);
      previous = cell;
    });
    board.addEventListener("focusin", (event) => {
      for (const button of this.cells) button.tabIndex = button === event.target ? 0 : -1;
    });
    board.addEventListener("keydown", (event) => this.#step(event));
  }

  /** Make it this size. `furnish(button, row, col)` is called for each cell that is new. */
  resize(rows, cols, furnish = () => {}) {
    if (rows === this.#rows && cols === this.#cols) return;
    [this.#rows, this.#cols, this.cells] = [rows, cols, []];
    const lines = Array.from({ length: rows }, () => html("div", { role: "row" }));
    for (let cell = 0; cell < rows * cols; cell++) {
      const button = html("button", { type: "button", tabindex: cell ? -1 : 0, "data-cell": cell });
      const row = Math.floor(cell / cols);
      furnish(button, row, cell % cols);
      lines[row].append(html("div", { role: "gridcell" }, button));
      this.cells.push(button);
    }
    this.board.querySelector(".grid").replaceChildren(...lines);
    this.board.style.setProperty("--rows", rows);
    this.board.style.setProperty("--cols", cols);
    fill(this.overlay, { viewBox: `0 0 ${cols} ${rows}` });
  }

  /** A cell's middle in the overlay. */
  centre(cell) {
    return [(cell % this.#cols) + 0.5, Math.floor(cell / this.#cols) + 0.5];
  }

  focus() {
    this.cells.find((button) => button.tabIndex === 0).focus({ preventScroll: true });
  }

  #step(event) {
    const cell = this.cells.indexOf(event.target);
    if (cell < 0 || !STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, right] = STEPS[event.key];
    const col = (cell % this.#cols) + right;
    if (col >= 0 && col < this.#cols) this.cells[cell + down * this.#cols + right]?.focus();
  }
}
