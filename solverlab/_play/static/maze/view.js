// Drawing a maze, in which a cell is one unit.

import { fill, svg } from "../dom.js";
import { counted, duration } from "../words.js";
import { ALL_WALLS, follow, isOpen, SIDES, wallsAt } from "./rules.js";

const MARGIN = 0.2;

const points = (cells) => cells.map(([x, y]) => `${x}.5,${y}.5`).join(" ");

export function drawMaze(board, maze) {
  const { width, height } = maze;
  let [walls, closed] = [`M0 ${height}V0H${width}`, ""];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (!isOpen(maze, [x, y], "E")) walls += `M${x + 1} ${y}v1`;
      if (!isOpen(maze, [x, y], "S")) walls += `M${x} ${y + 1}h1`;
      if (wallsAt(maze, [x, y]) === ALL_WALLS) closed += `M${x} ${y}h1v1h-1z`;
    }
  }
  // On a large maze the marks outgrow their cells, or nobody would find them.
  const scale = Math.max(1, Math.max(width, height) / 50);
  board.style.setProperty("--scale", scale);
  const side = 0.72 * scale;
  const mark = (kind, [x, y]) => {
    const corner = { x: x + 0.5 - side / 2, y: y + 0.5 - side / 2 };
    return svg("rect", { class: kind, ...corner, width: side, height: side, rx: side / 4 });
  };
  const margin = MARGIN + (scale - 1) / 2;
  fill(board, {
    viewBox: `${-margin} ${-margin} ${width + 2 * margin} ${height + 2 * margin}`,
    "aria-label": `A ${width} by ${height} maze. Walk it with the arrow keys.`,
  });
  board.replaceChildren(
    svg("path", { class: "closed", d: closed }),
    svg("path", { class: "walls", d: walls }),
    svg("polyline", { class: "shortest", points: points(follow(maze, maze.path ?? "")) }),
    svg("polyline", { class: "walked" }),
    mark("entry", maze.entry),
    ...maze.goals.map((goal) => mark("goal", goal)),
    svg("circle", { class: "walker", cx: 0.5, cy: 0.5, r: 0.27 * scale }),
  );
}

/** What changes while the maze stays: the path's showing, and the walk. */
export function drawProgress(board, cells, showPath) {
  const [x, y] = cells.at(-1);
  board.querySelector(".shortest").style.display = showPath ? "" : "none";
  fill(board.querySelector(".walked"), { points: points(cells) });
  board.querySelector(".walker").style.transform = `translate(${x}px, ${y}px)`;
}

/** The cell under the pointer, or null. */
export function cellAt(board, maze, event) {
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
  const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
  return x >= 0 && y >= 0 && x < maze.width && y < maze.height ? [x, y] : null;
}

export function describeMaze(maze, file) {
  const { carve } = maze.stages;
  const origin = carve ? `Carved by ${carve.solver} in ${duration(carve.seconds)}` : file || "From a file";
  const way = maze.path === null ? "no way through" : `shortest path ${counted(maze.path.length, "move")}`;
  return `${origin}: ${counted(maze.deadEnds, "dead end")}, ${counted(maze.loops, "loop")}, ${way}.`;
}

/** What a sighted user sees around the walker. */
export function describePlace(maze, cell) {
  const open = Object.keys(SIDES).filter((letter) => isOpen(maze, cell, letter));
  return `At ${cell}. Open: ${open.map((letter) => SIDES[letter].name).join(", ") || "no side"}.`;
}
