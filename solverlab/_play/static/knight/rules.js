// The rules of the knight's tour, and its state in the address.
// A square is row × cols + col, and `moves` is the squares visited so far. If a solver made the
// last of them, `taken` is the move at which it took the tour over; otherwise it is 0.

import { readBoard, readChoice, readFlag, readList, readWhole } from "../address.js";
import { quoted } from "../words.js";

export const MIN_SIDE = 3;

export const fileName = (col) => String.fromCharCode(97 + col);

export const squareName = ({ rows, cols }, square) =>
  fileName(square % cols) + (rows - Math.floor(square / cols));

export const isJump = ({ cols }, from, to) =>
  Math.abs((Math.floor(from / cols) - Math.floor(to / cols)) * ((from % cols) - (to % cols))) === 2;

const squares = ({ rows, cols }) => [...Array(rows * cols).keys()];

/** The unvisited squares one move from this one. How many there are is its Warnsdorff number. */
export const exits = (state, from) =>
  squares(state).filter((to) => isJump(state, from, to) && !state.moves.includes(to));

export const candidates = (state) => (state.moves.length ? exits(state, state.moves.at(-1)) : []);

export const isFinished = (state) => state.moves.length === state.rows * state.cols;

export const isClosed = (state) =>
  isFinished(state) && isJump(state, state.moves[0], state.moves.at(-1));

/** Is this an open tour, where a closed one was the aim? */
export const missesHome = (state) => state.closed && isFinished(state) && !isClosed(state);

export const isStuck = (state) =>
  state.moves.length > 0 && !isFinished(state) && !candidates(state).length;

/** Why the knight cannot go to this square, or "". */
export function objection(state, square) {
  const [name, last] = [squareName(state, square), state.moves.at(-1)];
  if (state.moves.includes(square)) {
    return `${name} is already visited, as number ${state.moves.indexOf(square) + 1}`;
  }
  if (last === undefined || isJump(state, last, square)) return "";
  return `${name} is not a knight's move from ${squareName(state, last)}`;
}

export function readState(values, { limits, solvers }) {
  const state = {
    ...readBoard(values.board || "8x8", MIN_SIDE, limits.knightSide),
    moves: [],
    closed: readFlag("closed", values.closed),
    numbers: readFlag("numbers", values.numbers),
    solver: values.solver ? readChoice("the solver", values.solver, Object.keys(solvers.tour)) : "",
  };
  const names = squares(state).map((square) => squareName(state, square));
  for (const name of readList(values.moves)) {
    const square = names.indexOf(name.toLowerCase());
    const fault = square < 0 ? `${quoted(name)} is not a square of the board` : objection(state, square);
    if (fault) throw new Error(fault);
    state.moves.push(square);
  }
  state.taken = readWhole("taken", values.taken || "0", 0, Math.max(state.moves.length - 1, 0));
  return state;
}

/** The position, as the server and the address take it. */
export const position = (state) => ({
  board: `${state.rows}x${state.cols}`,
  closed: state.closed ? "1" : "",
  moves: state.moves.map((square) => squareName(state, square)).join(" "),
});

export const addressValues = (state) => ({
  ...position(state),
  numbers: state.numbers ? "1" : "",
  solver: state.solver,
  taken: state.taken,
});
