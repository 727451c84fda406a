// Drawing the tic-tac-toe board and the computer's figures.

import { byId, html, setClasses, svg } from "../dom.js";
import { duration, number } from "../words.js";
import { cellName, markAt, turn, winningLines } from "./rules.js";

const SHAPES = { o: "M50 25a25 25 0 0 0 0 50a25 25 0 0 0 0-50", x: "M28 28L72 72M72 28L28 72" };
const OVERSHOOT = 0.3;

/** `values` maps free cells to "win", "draw", "loss", or null where that is not known. */
export function drawBoard(grid, state, values = {}) {
  grid.resize(state.rows, state.cols);
  const [lines, next] = [winningLines(state), turn(state)];
  grid.cells.forEach((button, cell) => {
    const [mark, value] = [markAt(state, cell), values[cell]];
    const won = lines.some((line) => line.includes(cell));
    const last = cell === state.moves.at(-1);
    setClasses(button, { o: mark === "o", x: mark === "x", free: !mark && next === "o", last, won });
    button.replaceChildren();
    if (mark) {
      button.append(svg("svg", { class: "mark", viewBox: "0 0 100 100" }, svg("path", { d: SHAPES[mark] })));
    } else if (value !== undefined) {
      button.append(html("span", { class: `value ${value ?? ""}` }, value ?? "?"));
    }
    const label = [
      cellName(state, cell),
      mark.toUpperCase() || "empty",
      won && "in the winning line",
      value === null ? "value unknown" : value && `leads to a ${value}`,
    ];
    button.setAttribute("aria-label", label.filter(Boolean).join(", "));
  });
  grid.board.setAttribute("aria-busy", String(next === "x"));
  grid.overlay.replaceChildren(...lines.map((line) => strike(grid, line)));
}

function strike(grid, line) {
  const [[x1, y1], [x2, y2]] = [grid.centre(line[0]), grid.centre(line.at(-1))];
  const [dx, dy] = [Math.sign(x2 - x1) * OVERSHOOT, Math.sign(y2 - y1) * OVERSHOOT];
  return svg("path", { class: "strike", pathLength: 1, d: `M${x1 - dx} ${y1 - dy}L${x2 + dx} ${y2 + dy}` });
}

export function drawThinking(reply) {
  byId("game-time").textContent = reply ? duration(reply.seconds) : "–";
  byId("game-nodes").textContent = !reply ? "–" : reply.nodes ? number(reply.nodes) : "no search";
  byId("game-proved").textContent = !reply ? "–" : reply.proved ? "yes" : "no";
}
