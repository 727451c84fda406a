// The rules of tic-tac-toe, and its state in the address. Cells are numbered by rows.

import { readBoard, readChoice, readFlag, readList, readWhole } from "../address.js";

export const MIN_SIDE = 3;

const DIRECTIONS = [[0, 1], [1, 0], [1, 1], [1, -1]];

/** Who makes the move with this index. */
const mover = ({ first }, index) => (index % 2 === 0) === (first === "o") ? "o" : "x";

/** "o", "x" or "". */
export const markAt = (state, cell) =>
  state.moves.includes(cell) ? mover(state, state.moves.indexOf(cell)) : "";

export const cellName = ({ cols }, cell) =>
  `row ${Math.floor(cell / cols) + 1}, column ${(cell % cols) + 1}`;

/** The runs of k or more through the last move, each from end to end. */
export function winningLines(state) {
  const { rows, cols, k, moves } = state;
  if (!moves.length) return [];
  const last = moves.at(-1);
  const run = (down, right) => {
    const cells = [];
    let [row, col] = [Math.floor(last / cols) + down, (last % cols) + right];
    for (; row >= 0 && row < rows && col >= 0 && col < cols; row += down, col += right) {
      if (markAt(state, row * cols + col) !== markAt(state, last)) break;
      cells.push(row * cols + col);
    }
    return cells;
  };
  const through = ([down, right]) => [...run(-down, -right).reverse(), last, ...run(down, right)];
  return DIRECTIONS.map(through).filter((line) => line.length >= k);
}

/** The user's "win", "loss" or "draw", or "" while the game goes on. */
export function result(state) {
  if (winningLines(state).length) return markAt(state, state.moves.at(-1)) === "o" ? "win" : "loss";
  return state.moves.length === state.rows * state.cols ? "draw" : "";
}

/** Whose turn it is, or "" once the game is over. */
export const turn = (state) => (result(state) ? "" : mover(state, state.moves.length));

/** The moves before the user's last one, or null if the user has made none. */
export function undone(state) {
  const index = state.moves.findLastIndex((_, at) => mover(state, at) === "o");
  return index < 0 ? null : state.moves.slice(0, index);
}

export function readState(values, { limits, solvers }) {
  const { rows, cols } = readBoard(values.board || "3x3", MIN_SIDE, limits.gameSide);
  const state = {
    rows,
    cols,
    k: readWhole("k", values.k || "3", MIN_SIDE, Math.max(rows, cols)),
    level: readChoice("the level", values.level || "minimax", Object.keys(solvers.match)),
    first: readChoice("the first player", (values.first || "o").toLowerCase(), ["o", "x"]),
    values: readFlag("values", values.values),
    seed: values.seed ?? "",
    moves: [],
    unproved: readWhole("unproved", values.unproved || "0", 0, rows * cols), // the first such move, from 1
  };
  for (const text of readList(values.moves)) {
    const cell = readWhole("a move", text, 0, rows * cols - 1);
    if (state.moves.includes(cell)) throw new Error(`cell ${cell} is played twice`);
    if (result(state)) throw new Error(`cell ${cell} is played after the game is over`);
    state.moves.push(cell);
  }
  return state;
}

/** The position, as the server and the address take it. */
export const position = ({ rows, cols, k, first, moves }) => ({
  board: `${rows}x${cols}`,
  k: String(k),
  first,
  moves: moves.join(" "),
});

export const addressValues = (state) => ({
  level: state.level,
  seed: state.seed,
  values: state.values ? "1" : "",
  ...position(state),
  unproved: state.unproved,
});
