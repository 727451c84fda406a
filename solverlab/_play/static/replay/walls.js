// Drawing a maze from a byte for each cell, whose bits are its closed sides.

import { Bitmap, Cells, shades } from "./paint.js";

export const [NORTH, EAST, SOUTH, WEST, ALL_WALLS] = [1, 2, 4, 8, 15];

const MOST_LINED_CELLS = 3000; // with more, lines are too slow to draw in every frame

/** The side of a cell on which a neighbour lies, or 0 if it is none. */
export function sideTowards({ cols }, cell, other) {
  if (Math.abs(other - cell) === cols) return other > cell ? SOUTH : NORTH;
  if (Math.abs(other - cell) !== 1 || Math.max(cell, other) % cols === 0) return 0;
  return other > cell ? EAST : WEST;
}

/** The colours of the cells go into `floor`. A map of tiles has no walls between its cells. */
export class MazePicture {
  constructor(board) {
    this.board = board;
    this.bitmap = new Bitmap(board.cols, board.rows);
    this.floor = this.bitmap.pixels;
  }

  /** Returns the cells, to draw more on. */
  draw(paper, walls) {
    const cells = new Cells(paper, this.board);
    const fitsWalls = !this.board.tiles && cells.side * devicePixelRatio >= 1.5;
    if (fitsWalls && this.board.size > MOST_LINED_CELLS) {
      const [, , ink] = shades(paper.colours.card, paper.colours.wall, 5); // so many walls would drown the floor
      cells.cover(this.#withWalls(walls, ink));
    } else {
      cells.cover(this.bitmap);
      if (fitsWalls) this.#lines(cells, walls, paper.colours.wall);
    }
    return cells;
  }

  #lines({ pen, left, top, side, rows, cols }, walls, colour) {
    const thick = Math.max(1, side * 0.12);
    const wall = (col, row, across, down) =>
      pen.fillRect(left + col * side - thick / 2, top + row * side - thick / 2, across * side + thick, down * side + thick);
    pen.fillStyle = colour;
    wall(0, 0, cols, 0);
    wall(0, 0, 0, rows);
    walls.forEach((closed, cell) => {
      const [row, col] = [Math.floor(cell / cols), cell % cols];
      if (closed & EAST) wall(col + 1, row, 0, 1);
      if (closed & SOUTH) wall(col, row + 1, 1, 0);
    });
  }

  /** Each cell as 3 by 3 pixels, of which the last row and column are its walls. */
  #withWalls(walls, ink) {
    const { rows, cols } = this.board;
    const { pixels } = (this.tiles ??= new Bitmap(3 * cols, 3 * rows));
    const line = 3 * cols;
    for (let row = 0, cell = 0; row < rows; row++) {
      for (let col = 0, at = 3 * row * line; col < cols; col++, cell++, at += 3) {
        const floor = this.floor[cell];
        pixels[at] = pixels[at + 1] = pixels[at + line] = pixels[at + line + 1] = floor;
        pixels[at + 2] = pixels[at + line + 2] = walls[cell] & EAST ? ink : floor;
        pixels[at + 2 * line] = pixels[at + 2 * line + 1] = walls[cell] & SOUTH ? ink : floor;
        pixels[at + 2 * line + 2] = ink;
      }
    }
    return this.tiles;
  }
}
