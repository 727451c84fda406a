// The knight's tour page: the user's moves, and the solvers' help.

import { keepSetting, readOrReset, writeAddress } from "../address.js";
import { ask, Errand, pause } from "../api.js";
import {
  byId, enable, flashRefusal, offerNumbers, offerSolvers, onPress, prefersStill, say, showError,
} from "../dom.js";
import { Grid } from "../grid.js";
import { Race } from "../race.js";
import { ReplayCard } from "../replay-card.js";
import { counted, duration, failureAndReason } from "../words.js";
import * as rules from "./rules.js";
import { drawBoard, drawMoves } from "./view.js";

const STEP_MS = 140;
const LONGEST_ANIMATION_MS = 7000;

export function knightPage(catalogue) {
  const part = (name) => byId(`knight-${name}`);
  const tell = (text, tone) => say(part("status"), text, tone);
  const grid = new Grid(part("board"), play);
  const heat = { task: "tour", title: "Finishing this tour", solvers: catalogue.solvers.tour };
  const race = new Race(part("race"), "knight/race", [heat]);
  const replay = new ReplayCard("knight", catalogue, { tour: heat.title });
  const help = new Errand();
  let state;
  let animating = false;
  let raced = []; // the moves that a race starts from

  function change(changes, replace = false) {
    if (!replace) showError("");
    help.cancel();
    animating = false;
    show(changes, replace);
  }

  function show(changes, replace) {
    state = { ...state, ...changes };
    writeAddress("knight", rules.addressValues(state), replace);
    const finished = rules.isFinished(state);
    const stuck = rules.isStuck(state) || rules.missesHome(state);
    drawBoard(grid, state);
    drawMoves(state);
    tell(...standing(state));
    for (const name of ["rows", "cols", "solver"]) part(name).value = state[name];
    for (const name of ["numbers", "closed"]) part(name).checked = state[name];
    for (const name of ["hint", "check", "finish"]) enable(part(name), !finished);
    for (const name of ["undo", "restart"]) enable(part(name), state.moves.length);
    part("finish").textContent = animating && !finished ? "Stop" : "Finish it for me";
    part("back").hidden = !stuck;
    part("again").hidden = !stuck && !finished;
    part("rescue").hidden = true;
    if (!animating) setRaceBoard(finished);
  }

  /** A finished tour is raced from where a solver took it over, or else from its first square. */
  function setRaceBoard(finished) {
    const leadsHere = raced.every((square, index) => square === state.moves[index]);
    const byHand = raced.length === state.moves.length - 1;
    if (!finished) raced = state.moves;
    else if (!leadsHere || byHand || !raced.length) raced = state.moves.slice(0, 1);
    const moves = raced.length ? raced : [0]; // where the solvers start on an empty board
    const start = finished && `Race the solvers from move ${moves.length}, ${rules.squareName(state, moves.at(-1))}.`;
    const form = rules.position({ ...state, moves });
    race.setBoard(form, start || "");
    replay.setBoard(form);
  }

  function play(square) {
    if (animating) return change({}, true);
    const objection = rules.objection(state, square);
    if (!objection) return change({ moves: [...state.moves, square] });
    flashRefusal(grid.cells[square]);
    if (rules.isStuck(state) || rules.isFinished(state)) return;
    tell(`${objection}.`, "bad");
  }

  function choose(setting, value) {
    change({ [setting]: value }, true);
    keepSetting("knight", setting);
  }

  function keep(count) {
    change({ moves: state.moves.slice(0, count) });
  }

  /** Ask a solver for the whole tour, and hand it to `use` if there is one. */
  function withTour(solver, use) {
    change({}, true);
    tell("Searching…", "busy");
    const work = async (signal) => {
      const result = await ask("knight/finish", { ...rules.position(state), solver }, signal);
      if (result.tour) await use(result, signal);
      else explain(result);
    };
    help.start(work, () => show({}, true));
  }

  function explain(result) {
    if (result.status !== "impossible") {
      const doubt = result.status === "unsupported" ? "Choose another solver." : "That proves nothing.";
      return tell(`The solver ${result.solver} ${failureAndReason(result)}. ${doubt}`, "even");
    }
    if (!result.keep) {
      // The solvers name the start as row,column, and this board has chess names.
      const start = rules.squareName(state, state.moves[0] ?? 0);
      return tell(`It cannot be done: ${result.message.replace(/\d+,\d+/, start)}.`, "bad");
    }
    tell(`No ${state.closed ? "closed tour" : "tour"} can be finished from here.`, "bad");
    const label = `Back to move ${result.keep}`;
    Object.assign(part("rescue"), { hidden: false, value: result.keep, textContent: label });
    part("back").hidden = true;
  }

  function hint({ tour }) {
    const square = tour[state.moves.length];
    drawBoard(grid, state, square);
    tell(`Hint: ${rules.squareName(state, square)} leads to a full tour.`);
  }

  function confirm(result) {
    tell(`Yes, it can still be finished. ${credit(result)}`, "good");
  }

  async function animate(result, signal) {
    const { tour } = result;
    const first = prefersStill() ? tour.length : state.moves.length + 1;
    animating = true;
    for (let count = first; count <= tour.length; count++) {
      if (count > first) await pause(Math.min(STEP_MS, LONGEST_ANIMATION_MS / tour.length), signal);
      // All of it is one step for the back button.
      show({ moves: tour.slice(0, count) }, count > first);
      tell(`Following the tour that ${result.solver} found…`);
    }
    animating = false;
    tell(`${standing(state)[0]} ${credit(result)}`, "good");
  }

  for (const side of ["rows", "cols"]) {
    offerNumbers(part(side), rules.MIN_SIDE, catalogue.limits.knightSide);
    part(side).onchange = () => change({ [side]: Number(part(side).value), moves: [] });
  }
  for (const name of ["numbers", "closed"]) {
    part(name).onchange = () => choose(name, part(name).checked);
  }
  part("solver").append(new Option("the best", ""));
  offerSolvers(part("solver"), catalogue.solvers.tour);
  part("solver").onchange = () => choose("solver", part("solver").value);
  part("moves").onclick = (event) => {
    const button = event.target.closest("button");
    if (button && event.detail < 2) keep(Number(button.value));
  };
  onPress(part("undo"), () => keep(-1), { repeats: true });
  onPress(part("restart"), () => keep(0));
  onPress(part("hint"), () => withTour("", hint));
  onPress(part("check"), () => withTour("", confirm));
  onPress(part("finish"), () => (animating ? change({}, true) : withTour(state.solver, animate)));
  // These vanish once they are used, so the focus goes to the board.
  const counts = { back: () => -1, again: () => 0, rescue: () => Number(part("rescue").value) };
  for (const [name, count] of Object.entries(counts)) {
    onPress(part(name), () => {
      keep(count());
      grid.focus();
    });
  }

  return {
    open(values) {
      change(readOrReset((given) => rules.readState(given, catalogue), values), true);
      replay.open(values);
    },
    close() {
      help.cancel();
      race.setBoard(null);
      replay.setBoard(null);
    },
  };
}

const credit = (result) => `Found by ${result.solver} in ${duration(result.seconds)}.`;

/** The status line and its tone. */
function standing(state) {
  const { moves } = state;
  if (!moves.length) return ["Choose any square to start, then visit every square exactly once."];
  if (rules.isClosed(state)) return ["Tour complete, and closed: one more move leads home!", "good"];
  if (rules.missesHome(state)) {
    const [last, first] = [moves.at(-1), moves[0]].map((square) => rules.squareName(state, square));
    return [`Every square is visited, but the tour is not closed: no move leads from ${last} to ${first}.`, "even"];
  }
  if (rules.isFinished(state)) return ["Tour complete! It is open: no move leads home.", "good"];
  const [here, left] = [rules.squareName(state, moves.at(-1)), state.rows * state.cols - moves.length];
  if (rules.isStuck(state)) return [`Dead end on ${here}, with ${counted(left, "square")} left.`, "bad"];
  const advice = state.numbers ? " Warnsdorff's rule takes the lowest number." : "";
  const choices = counted(rules.candidates(state).length, "legal move");
  return [`The knight is on ${here}, with ${choices}.${advice}`];
}
