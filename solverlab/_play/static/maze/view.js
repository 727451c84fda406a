// Drawing a maze, in which a cell is one unit.

import { fill, svg } from "../dom.js";
import { counted, duration } from "../words.js";
import { ALL_WALLS, follow, isOpen, SIDES, wallsAt } from "./rules.js";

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
  const mark = (kind, [x, y]) =>
    svg("rect", { class: kind, x: x + 0.14, y: y + 0.14, width: 0.72, height: 0.72, rx: 0.18 });
  fill(board, { "aria-label": `A ${width} by ${height} maze. Walk it with the arrow keys.` });
  board.replaceChildren(
    svg("path", { class: "closed", d: closed }),
    svg("path", { class: "walls", d: walls }),
    svg("polyline", { class: "shortest", points: points(follow(maze, maze.path ?? "")) }),
    svg("polyline", { class: "walked" }),
    mark("entry", maze.entry),
    ...maze.goals.map((goal) => mark("goal", goal)),
    svg("circle", { class: "walker", cx: 0.5, cy: 0.5, r: 0.27 }),
  );
}

/** What changes while the maze stays: the path's showing, and the walk. */
export function drawProgress(board, cells, showPath) {
  const [x, y] = cells.at(-1);
  board.querySelector(".shortest").style.display = showPath ? "" : "none";
  fill(board.querySelector(".walked"), { points: points(cells) });
  board.querySelector(".walker").style.translate = `${x}px ${y}px`;
}

/** The user's colour for the walls, or "", on a floor against which it shows. */
export function paintWalls(board, colour) {
  const [red, green, blue] = [0, 2, 4].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const isLight = 0.299 * red + 0.587 * green + 0.114 * blue > 150;
  board.style.setProperty("--wall", colour && `#${colour}`);
  board.style.background = colour && (isLight ? "#1c1f2b" : "#fff");
}

/** The colour that the walls have on the screen, which in the dark is not the usual one. */
export const wallColour = (board) => getComputedStyle(board).getPropertyValue("--wall").trim();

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
