// The maze page: the settings, the walk and the files.

import { keepSetting, readOrReset, writeAddress } from "../address.js";
import { ask, Errand, Refusal } from "../api.js";
import { byId, flashRefusal, html, offerSolvers, onPress, say, setClasses, showError } from "../dom.js";
import { Race } from "../race.js";
import { ReplayCard } from "../replay-card.js";
import { counted, sentence } from "../words.js";
import { Camera } from "./camera.js";
import { download, drawFindings, openFile } from "./files.js";
import * as rules from "./rules.js";
import { steer } from "./steering.js";
import { cellAt, describeMaze, describePlace, drawMaze, drawProgress, paintWalls } from "./view.js";

export function mazePage(catalogue) {
  const { solvers, limits } = catalogue;
  const part = (name) => byId(`maze-${name}`);
  const tell = (text, tone) => say(part("status"), text, tone);
  const board = part("board");
  const race = new Race(part("race"), "maze/race", [
    { task: "route", title: "Finding the way through", solvers: solvers.route },
    { task: "carve", title: `Carving this size: the median of ${limits.raceSeeds} seeds`, solvers: solvers.carve },
  ]);
  const stages = { carve: "Carving", route: "Finding the way", braid: "Removing dead ends" };
  const replay = new ReplayCard("maze", catalogue, stages);
  const camera = new Camera(board, part("zoom"));
  const [making, opening] = [new Errand(), new Errand()];
  let state;
  let maze = null; // null while it is being made, and if it cannot be
  let good = null; // the last state that had a maze
  let asked = ""; // the recipe that `maze` comes from
  let picking = ""; // "entry" or "exit", while a click on the maze places it

  function change(changes, replace = false, notes = []) {
    if (!replace) showError("");
    state = { ...state, ...changes };
    picking = "";
    writeAddress("maze", rules.addressValues(state), replace);
    if (asked !== JSON.stringify(rules.recipe(state))) make(notes);
    draw();
  }

  function make(notes) {
    const recipe = rules.recipe(state);
    [maze, asked] = [null, JSON.stringify(recipe)];
    opening.cancel();
    tell("Making the maze…", "busy");
    for (const name of ["facts", "notes", "download-note"]) part(name).textContent = "";
    drawFindings(part("findings"), state);
    drawSettings();
    const work = async (signal) => {
      maze = await ask("maze/make", recipe, signal);
      drawMaze(board, maze);
      camera.frame(maze);
      part("facts").textContent = describeMaze(maze, state.file);
      part("notes").textContent = [...notes, ...maze.notes].map(sentence).join(" ");
      if (maze.stages.carve) part("carver").value = maze.stages.carve.solver;
      part("entry").placeholder = maze.entry;
      part("exit").placeholder = maze.goals[0];
      draw();
    };
    making.start(work, recover);
  }

  /** A setting that is refused brings back the maze from before it. */
  function recover(error) {
    asked = "";
    if (!(error instanceof Refusal) || state === good) return tell(`No maze: ${error.message}`, "bad");
    const [what, instead] = good ? ["setting", "The maze stays as it was"] : ["address", "Here is a fresh maze instead"];
    showError(`The ${what} cannot be used: ${error.message}. ${instead}.`);
    state = good ??= rules.readState({});
    writeAddress("maze", rules.addressValues(state), true);
    make([]);
    draw();
  }

  /** Only when the recipe changes, so that nothing overwrites what the user is typing. */
  function drawSettings() {
    if (state.walls) {
      const rows = state.walls.split("-");
      state = { ...state, width: String(rows[0].length), height: String(rows.length) };
    }
    for (const name of ["width", "height", "carver", "seed", "entry", "exit"]) part(name).value = state[name];
    for (const radio of part("kind").querySelectorAll("input")) {
      radio.checked = !state.walls && Number(radio.value) === Number(state.perfect);
    }
    part("pattern").checked = !state.walls && state.pattern;
    if (state.walls) part("seed").value = part("carver").value = "";
  }

  function draw() {
    if (maze) good = state;
    paintWalls(board, state.colour);
    part("colour").value = getComputedStyle(board).getPropertyValue("--wall").trim();
    part("path").checked = state.path;
    setClasses(board, { stale: !maze, picking });
    for (const end of ["entry", "exit"]) {
      part(`pick-${end}`).setAttribute("aria-pressed", String(picking === end));
    }
    race.setBoard(rules.recipe(state));
    replay.setBoard(rules.recipe(state));
    part("again").hidden = !maze || !state.walk;
    if (maze) drawWalk();
    const steps = state.walk.length;
    part("counter").replaceChildren(html("b", {}, steps), steps === 1 ? " step" : " steps");
  }

  function drawWalk() {
    const cells = rules.follow(maze, state.walk);
    if (cells.length <= state.walk.length) {
      showError(`The walk in the address meets a wall at step ${cells.length}, so it stops there.`);
      return change({ walk: state.walk.slice(0, cells.length - 1) }, true);
    }
    drawProgress(board, cells, state.path);
    camera.follow(cells.at(-1), cells.length > 1);
    part("place").textContent = describePlace(maze, cells.at(-1));
    if (picking) tell(`Choose a cell of the maze as the ${picking}.`);
    else tell(...standing(maze, cells));
  }

  function step(letter) {
    if (!maze) return;
    const here = rules.follow(maze, state.walk).at(-1);
    if (rules.isGoal(maze, here)) return;
    if (rules.isOpen(maze, here, letter)) return change({ walk: state.walk + letter }, true);
    flashRefusal(board.querySelector(".walker"));
    part("place").textContent = `A wall is to the ${rules.SIDES[letter].name}.`;
  }

  /** A change of these settings leaves an opened file behind. */
  function remake(changes) {
    const ends = state.walls ? { entry: "", exit: "" } : {};
    asked = "";
    change({ ...changes, ...ends, walls: "", file: "", findings: [], walk: "" });
  }

  function choose(setting, value) {
    change({ [setting]: value }, true);
    keepSetting("maze", setting);
  }

  function place(cell) {
    const other = picking === "entry" ? "exit" : "entry";
    const taken = picking === "entry" ? rules.isGoal(maze, cell) : String(cell) === String(maze.entry);
    if (taken) tell(`That is the ${other}. Choose another cell as the ${picking}.`, "bad");
    else change({ [picking]: String(cell), walk: "" });
  }

  const typed = (name) => part(name).value.trim();

  for (const side of ["width", "height"]) {
    part(side).max = limits.mazeSide;
    part(side).onchange = () => {
      const [width, height] = [typed("width") || state.width, typed("height") || state.height];
      remake({ width, height, ...rules.endsWithin(state, width, height) });
    };
  }
  const isBuiltIn = ([name]) => !catalogue.plugins.carve.includes(name);
  offerSolvers(part("carver"), Object.fromEntries(Object.entries(solvers.carve).filter(isBuiltIn)));
  part("carver").onchange = () => remake({ carver: typed("carver") });
  part("seed").onchange = () => remake({ seed: typed("seed") || rules.freshSeed() });
  part("kind").onchange = (event) => remake({ perfect: event.target.value === "1" });
  part("pattern").onchange = () => remake({ pattern: part("pattern").checked });
  part("path").onchange = () => choose("path", part("path").checked);
  part("colour").oninput = () => choose("colour", typed("colour").slice(1));
  onPress(part("new"), () => remake({ seed: rules.freshSeed() }), { repeats: true });
  onPress(part("again"), () => {
    change({ walk: "" });
    board.focus({ preventScroll: true });
  });
  for (const end of ["entry", "exit"]) {
    part(end).onchange = () => change({ [end]: typed(end), walk: "" });
    onPress(part(`pick-${end}`), () => {
      picking = picking === end ? "" : end;
      draw();
      board.scrollIntoView({ block: "nearest" });
    });
  }
  board.onclick = (event) => {
    const cell = maze && picking && cellAt(board, maze, event);
    if (cell) place(cell);
  };
  steer(byId("maze"), board, part("pad"), step);

  onPress(part("open"), () => part("file").click());
  part("file").onchange = () => {
    const [file] = part("file").files;
    if (!file) return;
    opening.start(async (signal) => {
      const opened = await openFile(file, limits.fileBytes, signal);
      asked = "";
      const { path, colour } = state;
      change({ ...rules.readState(opened.state), path, colour }, false, opened.notes);
    });
    part("file").value = ""; // so that the same file can be opened again
  };
  for (const button of part("downloads").querySelectorAll("button")) {
    onPress(button, () => {
      const form = { ...rules.recipe(state), path: state.path, colour: state.colour };
      download(form, button.value).then(
        (warning) => (part("download-note").textContent = warning),
        (error) => showError(error.message),
      );
    });
  }

  return {
    open(values) {
      [asked, good] = ["", null];
      change(readOrReset(rules.readState, values), true);
      replay.open(values);
    },
    close() {
      making.cancel();
      opening.cancel();
      race.setBoard(null);
      replay.setBoard(null);
    },
  };
}

/** The status line and its tone. */
function standing(maze, cells) {
  const steps = cells.length - 1;
  if (maze.path === null) return ["No way leads from the entry to the exit.", "bad"];
  if (!rules.isGoal(maze, cells.at(-1))) return ["Walk to the red exit with the arrow keys, or swipe."];
  const fewest = maze.path.length;
  const verdict = steps === fewest ? "That is the shortest way." : `The shortest way takes ${fewest}.`;
  return [`You are out in ${counted(steps, "step")}! ${verdict}`, "good"];
}
