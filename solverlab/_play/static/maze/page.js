// The maze page: the settings, the walk and the files.
//
// A new setting or file is only a proposal. The state, the address and the race change once the
// server has made its maze, so they always belong to the maze that shows.

import { keepSetting, readOrReset, writeAddress } from "../address.js";
import { ask, insist, Refusal } from "../api.js";
import { byId, flashRefusal, html, offerSolvers, onPress, reveal, say, setClasses, showError } from "../dom.js";
import { Race } from "../race.js";
import { ReplayCard } from "../replay-card.js";
import { counted, sentence } from "../words.js";
import { Camera } from "./camera.js";
import { download, drawFindings, openFile } from "./files.js";
import { Queue } from "./queue.js";
import * as rules from "./rules.js";
import { Settings } from "./settings.js";
import { steer } from "./steering.js";
import { cellAt, describeMaze, describePlace, drawMaze, drawProgress, paintWalls, wallColour } from "./view.js";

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
  const camera = new Camera(board, part("zoom"), () => maze && draw());
  const settings = new Settings(part, solvers.carve);
  const queue = new Queue(byId("maze"), () => {
    settings.draw(state);
    draw();
  });
  let state;
  let maze = null; // null until that of a new address is made
  let picking = ""; // "entry" or "exit", while a click on the maze places it

  function change(changes, replace = false) {
    state = { ...state, ...changes };
    writeAddress("maze", rules.addressValues(state), replace);
    draw();
  }

  /** Make the maze of the state with these changes, and only then take them on. */
  async function adopt(changes, signal, { notes = [], replace = false, request = ask } = {}) {
    maze = await request("maze/make", rules.recipe({ ...state, ...changes }), signal);
    state = rules.asMade({ ...state, ...changes }, maze);
    drawMaze(board, maze);
    camera.frame(maze);
    part("facts").textContent = describeMaze(maze, state.file);
    part("notes").textContent = [...notes, ...maze.notes].map(sentence).join(" ");
    for (const name of ["file-refusal", "download-note"]) part(name).textContent = "";
    drawFindings(part("findings"), state);
    part("entry").placeholder = maze.entry;
    part("exit").placeholder = maze.goals[0];
    if (!replace) showError("");
    change({}, replace);
  }

  function begin(work) {
    picking = "";
    queue.add(work);
    tell("Making the maze…", "busy");
    setClasses(board, { stale: true });
  }

  /** `changes()` is asked once the proposals before this one are settled. */
  function propose(setting, changes) {
    begin(async (signal) => {
      try {
        await adopt({ ...changes(), walk: "" }, signal);
        settings.accept(setting);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        settings.refuse(setting, error.message);
      }
    });
  }

  async function load(values, signal) {
    const options = { replace: true, request: insist };
    try {
      await adopt({}, signal, options);
      replay.open(values);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      showError(`The address cannot be used: ${error.message}. Here is a fresh maze instead.`);
      await adopt(rules.readState({}), signal, options);
    }
  }

  function draw() {
    paintWalls(board, state.colour);
    part("colour").value = wallColour(board);
    part("path").checked = state.path;
    setClasses(board, { stale: !maze || queue.isBusy, picking });
    for (const end of ["entry", "exit"]) {
      part(`pick-${end}`).setAttribute("aria-pressed", String(picking === end));
    }
    race.setBoard(rules.recipe(state));
    if (maze) replay.setBoard(rules.recipe(state));
    part("again").hidden = !maze || !state.walk;
    if (maze) drawWalk();
    else if (!queue.isBusy) tell("There is no maze.", "bad");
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
    if (queue.isBusy) return;
    if (picking) tell(`Choose a cell of the maze as the ${picking}.`);
    else tell(...standing(maze, cells, camera.isZoomed));
  }

  function step(letter) {
    if (queue.isBusy) return queue.afterwards(() => step(letter));
    if (!maze) return;
    picking = "";
    const here = rules.follow(maze, state.walk).at(-1);
    if (rules.isGoal(maze, here)) return;
    if (rules.isOpen(maze, here, letter)) return change({ walk: state.walk + letter }, true);
    flashRefusal(board.querySelector(".walker"));
    part("place").textContent = `A wall is to the ${rules.SIDES[letter].name}.`;
  }

  /** A change of these settings leaves an opened file behind. */
  function remake(setting, value, more = () => ({})) {
    propose(setting, () => {
      const ends = state.walls ? { entry: "", exit: "" } : {};
      return { [setting]: value, ...more(), ...ends, walls: "", file: "", findings: [] };
    });
  }

  function choose(setting, value) {
    change({ [setting]: value }, true);
    keepSetting("maze", setting);
  }

  function place(cell) {
    const other = picking === "entry" ? "exit" : "entry";
    const taken = picking === "entry" ? rules.isGoal(maze, cell) : String(cell) === String(maze.entry);
    if (taken) tell(`That is the ${other}. Choose another cell as the ${picking}.`, "bad");
    else moveEnd(picking, String(cell));
  }

  const moveEnd = (end, cell) => propose(end, () => ({ [end]: cell }));

  const typed = (name) => part(name).value.trim();

  for (const side of ["width", "height"]) {
    part(side).max = limits.mazeSide;
    part(side).onchange = () => {
      const size = { [side]: typed(side) };
      if (size[side]) return remake(side, size[side], () => rules.endsWithin(state, { ...state, ...size }));
      settings.refuse(side, `${side} must be a whole number from 1 to ${limits.mazeSide}`);
      part(side).value = state[side];
    };
  }
  const isBuiltIn = ([name]) => !catalogue.plugins.carve.includes(name);
  offerSolvers(part("carver"), Object.fromEntries(Object.entries(solvers.carve).filter(isBuiltIn)));
  part("carver").onchange = () => remake("carver", typed("carver"));
  part("seed").onchange = () => remake("seed", typed("seed") || rules.freshSeed());
  part("kind").onchange = (event) => remake("perfect", event.target.value === "1");
  part("pattern").onchange = () => remake("pattern", part("pattern").checked);
  part("path").onchange = () => choose("path", part("path").checked);
  part("colour").oninput = () => choose("colour", typed("colour").slice(1));
  onPress(part("new"), () => {
    settings.accept();
    remake("seed", rules.freshSeed());
  }, { repeats: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => (part("colour").value = wallColour(board)));
  onPress(part("again"), () => {
    change({ walk: "" });
    board.focus({ preventScroll: true });
  });
  for (const end of ["entry", "exit"]) {
    part(end).onchange = () => moveEnd(end, typed(end));
    onPress(part(`pick-${end}`), () => {
      picking = picking === end ? "" : end;
      draw();
      reveal(board);
    });
  }
  steer(byId("maze"), board, part("pad"), camera, step, (event) => {
    const cell = maze && picking && cellAt(board, maze, event);
    if (cell) place(cell);
  });

  onPress(part("open"), () => part("file").click());
  part("file").onchange = () => {
    const [file] = part("file").files;
    if (!file) return;
    begin(async (signal) => {
      try {
        const opened = await openFile(file, limits.fileBytes, signal);
        const { path, colour, ...changes } = rules.readState(opened.state);
        await adopt(changes, signal, { notes: opened.notes });
        settings.accept();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const named = error.message.includes(file.name.slice(0, 80)) ? "" : `${file.name}: `;
        part("file-refusal").textContent = `The file was not opened. ${named}${error.message}.`;
        part("findings").hidden = true; // or they would be taken for this file's
        part("download-note").textContent = "";
      }
    });
    part("file").value = ""; // so that the same file can be opened again
  };
  for (const button of part("downloads").querySelectorAll("button")) {
    onPress(button, () => {
      if (!maze) return;
      const form = { ...rules.recipe(state), path: state.path, colour: wallColour(board) };
      download(form, button.value).then(
        (warning) => (part("download-note").textContent = warning),
        (error) => showError(error.message),
      );
    });
  }

  return {
    open(values) {
      queue.cancel();
      [maze, state] = [null, readOrReset(rules.readState, values)];
      settings.accept();
      settings.draw(state);
      begin((signal) => load(values, signal));
      draw();
    },
    close() {
      queue.cancel();
      race.setBoard(null);
      replay.setBoard(null);
    },
  };
}

/** The status line and its tone. */
function standing(maze, cells, isZoomed) {
  const steps = cells.length - 1;
  if (maze.path === null) return ["No way leads from the entry to the exit.", "bad"];
  if (!rules.isGoal(maze, cells.at(-1))) {
    const how = isZoomed ? "swipe from the blue dot. Drag elsewhere to look around" : "swipe";
    return [`Walk to the red exit with the arrow keys, or ${how}.`];
  }
  const fewest = maze.path.length;
  const verdict = steps === fewest ? "That is the shortest way." : `The shortest way takes ${fewest}.`;
  return [`You are out in ${counted(steps, "step")}! ${verdict}`, "good"];
}
