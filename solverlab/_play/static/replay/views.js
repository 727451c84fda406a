// Which view draws which board.
//
// A view is made from a board and a trace. It has `reset()` and `apply(event)` for its state,
// `draw(paper, isFinished)` and `describe()` to show that, an `aspect`, and a `legend` of
// colours by their meaning. A plug-in may note anything, so views pass over what is off the board.

import { CarveView } from "./carve.js";
import { GameView } from "./game.js";
import { PlainView } from "./plain.js";
import { RouteView } from "./route.js";
import { SweepView } from "./sweep.js";
import { TourView } from "./tour.js";
import { inflate } from "./trace.js";

/** A knight's solver that notes a frontier sweeps the board, and walks no path. */
function KnightView(board, trace) {
  return new (trace.kinds.has("reached") ? SweepView : TourView)(board, trace);
}

const VIEWS = { tour: KnightView, carve: CarveView, route: RouteView, game: GameView, plain: PlainView };

export const viewFor = (board) => VIEWS[board.view];

/** `walls` has a byte for each cell, whose bits are its closed sides; `costs` one from cheap to dear. */
export async function readBoard(board) {
  const size = board.rows * board.cols;
  const holds = (cell) => Number.isInteger(cell) && cell >= 0 && cell < size;
  const bytes = async (text) => text && new Uint8Array(await inflate(text));
  return { ...board, size, holds, walls: await bytes(board.walls), costs: await bytes(board.costs) };
}
