// Walking a maze, and its state in the address.
// A maze is the server's reply: `rows` has a hex digit a cell, whose bits are the closed walls.

import { readFlag } from "../address.js";
import { quoted } from "../words.js";

export const SIDES = {
  N: { bit: 1, dx: 0, dy: -1, name: "north" },
  E: { bit: 2, dx: 1, dy: 0, name: "east" },
  S: { bit: 4, dx: 0, dy: 1, name: "south" },
  W: { bit: 8, dx: -1, dy: 0, name: "west" },
};
export const ALL_WALLS = 15;

const DEFAULTS = { width: "21", height: "15", carver: "dfs", entry: "", exit: "", file: "", walls: "" };

export const freshSeed = () => String(Math.floor(Math.random() * 1e6));

export const wallsAt = (maze, [x, y]) => parseInt(maze.rows[y][x], 16);

export const isOpen = (maze, cell, letter) => !(wallsAt(maze, cell) & SIDES[letter].bit);

export const isGoal = (maze, [x, y]) => maze.goals.some((goal) => goal[0] === x && goal[1] === y);

/** The cells from the entry on, as far as the letters meet no wall. */
export function follow(maze, letters) {
  const cells = [maze.entry];
  for (const letter of letters) {
    const [x, y] = cells.at(-1);
    if (!isOpen(maze, [x, y], letter)) break;
    cells.push([x + SIDES[letter].dx, y + SIDES[letter].dy]);
  }
  return cells;
}

/** What makes the maze stays text, for the server to judge as it judges a config. */
export function readState(values) {
  const { walk = "", colour = "" } = values;
  if (/[^NESW]/i.test(walk)) throw new Error(`a walk is the letters N, E, S and W, not ${quoted(walk)}`);
  if (!/^(#?[0-9a-f]{6})?$/i.test(colour)) {
    throw new Error(`the wall colour must be six hex digits, not ${quoted(colour)}`);
  }
  return {
    ...Object.fromEntries(Object.entries(DEFAULTS).map(([key, usual]) => [key, values[key] || usual])),
    seed: values.seed || freshSeed(),
    perfect: readFlag("perfect", values.perfect || "1"),
    pattern: readFlag("pattern", values.pattern || "1"),
    path: readFlag("path", values.path),
    colour: colour.replace("#", ""),
    walk: walk.toUpperCase(),
    findings: readFindings(values.findings),
  };
}

/** What `solverlab inspect` said of the file: a line each, of a verdict, a colon and words. */
const readFindings = (text = "") => text.split("\n").filter((line) => /^(ok|note|broken):/.test(line));

/** The values that decide the maze: a file's walls, or the settings to make one from. */
export function recipe({ width, height, carver, seed, perfect, pattern, entry, exit, walls }) {
  if (walls) return { entry, exit, walls };
  return { width, height, carver, seed, perfect: String(+perfect), pattern: String(+pattern), entry, exit };
}

export const addressValues = (state) => ({
  file: state.walls && state.file,
  ...recipe(state),
  path: state.path ? "1" : "",
  colour: state.colour,
  findings: state.walls && state.findings.join("\n"),
  walk: state.walk,
});

/** The state in the server's own spelling, so that `(18, 4)` is the same cell as `18,4`. */
export const asMade = (state, maze) => ({
  ...state,
  width: String(maze.width),
  height: String(maze.height),
  carver: maze.stages.carve?.solver ?? state.carver,
  entry: state.entry && String(maze.entry),
  exit: state.exit && maze.goals.join(";"),
});

/** The entry and exit for a new size: one that would fall outside goes back to its corner. */
export function endsWithin(state, { width, height }) {
  const kept = (text) => {
    const [x, y] = text.split(",").map(Number);
    return x < Number(width) && y < Number(height) ? text : "";
  };
  const wasCorner = state.exit === `${state.width - 1},${state.height - 1}`;
  return { entry: kept(state.entry), exit: wasCorner ? "" : kept(state.exit) };
}
