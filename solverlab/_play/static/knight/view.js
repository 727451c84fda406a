// Drawing the knight's board and the list of moves.

import { byId, fill, html, setClasses } from "../dom.js";
import { counted } from "../words.js";
import { candidates, exits, fileName, isClosed, isFinished, isStuck, missesHome, squareName } from "./rules.js";

export function drawBoard(grid, state, hint) {
  const { rows, cols, moves } = state;
  grid.resize(rows, cols, (button, row, col) => {
    setClasses(button, { dark: (row + col) % 2 });
    button.append(html("span", { class: "number" }));
  });
  const label = (kind, count, name) =>
    grid.board.querySelector(kind).replaceChildren(...Array.from({ length: count }, (_, at) => html("span", {}, name(at))));
  label(".ranks", rows, (row) => rows - row);
  label(".files", cols, fileName);
  const next = candidates(state);
  grid.cells.forEach((button, square) => {
    const visit = moves.indexOf(square) + 1;
    const [legal, current] = [next.includes(square), square === moves.at(-1)];
    const onward = legal && state.numbers ? exits(state, square).length : null;
    setClasses(button, { visited: visit, legal, current, hint: square === hint });
    button.firstChild.textContent = visit || (onward ?? "");
    const words = [
      squareName(state, square),
      visit && `number ${visit}`,
      current && "the knight is here",
      legal && "legal move",
      onward !== null && counted(onward, "onward move"),
      square === hint && "hint",
    ];
    button.setAttribute("aria-label", words.filter(Boolean).join(", "));
  });
  const missed = missesHome(state);
  setClasses(grid.board, { finished: isFinished(state) && !missed, stuck: isStuck(state) || missed });
  drawKnight(grid, state);
}

function drawKnight(grid, state) {
  const [trail, closing, piece] = grid.overlay.children;
  const points = state.moves.map((square) => grid.centre(square));
  fill(trail, { points: points.join(" ") });
  piece.style.display = points.length ? "" : "none";
  closing.style.display = isClosed(state) ? "" : "none";
  if (!points.length) return;
  const [[x1, y1], [x2, y2]] = [points.at(-1), points[0]];
  fill(closing, { x1, y1, x2, y2 });
  piece.style.transform = `translate(${x1 - 0.5}px, ${y1 - 0.5}px)`;
}

/** Buttons that stay are kept, and with them the keyboard's focus. A value is a number of moves. */
export function drawMoves(state) {
  const list = byId("knight-moves");
  while (list.children.length > state.moves.length) list.lastChild.remove();
  state.moves.forEach((square, index) => {
    const item = list.children[index] ?? list.appendChild(html("li", {}, html("button")));
    const [button, name] = [item.firstChild, squareName(state, square)];
    fill(button, { value: index + 1, "aria-label": `Go back to move ${index + 1}, ${name}` });
    button.replaceChildren(html("small", {}, index + 1), name);
    button.ariaCurrent = index === state.moves.length - 1 ? "step" : null;
  });
  list.scrollTop = list.scrollHeight;
  const placed = html("b", {}, state.moves.length);
  byId("knight-counter").replaceChildren(placed, ` of ${state.rows * state.cols} squares`);
}
