// The knight's tour page: the user's moves, and the solvers' help.

import { keepSetting, readOrReset, writeAddress } from "../address.js";
import { ask, Errand, insist, pause } from "../api.js";
import {
  byId, enable, flashRefusal, offerNumbers, offerSolvers, onPress, prefersStill, say, showError,
} from "../dom.js";
import { Grid } from "../grid.js";
import { Race } from "../race.js";
import { ReplayCard } from "../replay-card.js";
import { counted, duration, failureAndReason, sentence } from "../words.js";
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
  const replay = new ReplayCard("knight", catalogue, { tour: heat.title, count: "Counting all tours" });
  const [help, surveying] = [new Errand(), new Errand()];
  let state;
  let animating = false;
  let obstacles = {}; // why the board that `key` names has no tour, or none from a square

  function change(changes, replace = false) {
    if (!replace) showError("");
    help.cancel();
    animating = false;
    show(changes.moves ? { taken: 0, ...changes } : changes, replace);
    if (rules.missesHome(state)) help.start(async (signal) => offerRescue(await finish("", signal)));
  }

  function show(changes, replace) {
    state = { ...state, ...changes };
    writeAddress("knight", rules.addressValues(state), replace);
    const finished = rules.isFinished(state);
    const stuck = rules.isStuck(state) || rules.missesHome(state);
    drawBoard(grid, state);
    drawMoves(state);
    survey();
    tell(...standing(state, obstacle()));
    part("solver-note").textContent = catalogue.solvers.tour[state.solver]?.description ?? "";
    for (const name of ["rows", "cols", "solver"]) part(name).value = state[name];
    for (const name of ["numbers", "closed"]) part(name).checked = state[name];
    for (const name of ["hint", "check", "finish"]) enable(part(name), !finished);
    for (const name of ["undo", "restart"]) enable(part(name), state.moves.length);
    part("finish").textContent = animating && !finished ? "Stop" : "Finish it for me";
    part("back").hidden = !stuck;
    part("again").hidden = !stuck && !finished;
    part("rescue").hidden = true;
    setRaceBoard(finished || animating);
  }

  /** A finished tour is raced from where a solver took it over, or else from its first square. */
  function setRaceBoard(finished) {
    const played = finished ? state.moves.slice(0, state.taken || 1) : state.moves;
    const moves = played.length ? played : [0]; // where the solvers start on an empty board
    const form = rules.position({ ...state, moves });
    const from = `move ${moves.length}, ${rules.squareName(state, moves.at(-1))}`;
    const where = `The solvers start from ${from}${finished && state.taken ? ", where one took this tour over" : ""}.`;
    race.setBoard(form, where);
    replay.setBoard(form, where);
  }

  /** Learn, once for each board and aim, where no tour exists. */
  function survey() {
    const form = rules.position({ ...state, moves: [] });
    if (obstacles.key !== JSON.stringify(form)) {
      obstacles = { key: JSON.stringify(form) };
      surveying.start(async (signal) => {
        Object.assign(obstacles, await insist("knight/obstacles", form, signal));
        if (part("status").textContent === standing(state)[0]) tell(...standing(state, obstacle()));
        survey();
      });
    }
    part("obstacle").textContent = obstacle() ? sentence(obstacle().why) : "";
  }

  function obstacle() {
    if (obstacles.board) return { what: `This board has no ${aim()}.`, why: obstacles.board };
    const why = obstacles.squares?.[state.moves[0]];
    return why && { what: `No ${aim()} starts from ${start()}.`, why: withChessName(why) };
  }

  const aim = () => (state.closed ? "closed tour" : "tour");
  const start = () => rules.squareName(state, state.moves[0] ?? 0);
  const withChessName = (text) => text.replace(/\d+,\d+/, start()); // the solvers say row,column
  const finish = (solver, signal) => ask("knight/finish", { ...rules.position(state), solver }, signal);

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
      const result = await finish(solver, signal);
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
    if (!result.keep) return tell(`It cannot be done: ${withChessName(result.message)}.`, "bad");
    tell(`No ${aim()} can be finished from here.`, "bad");
    offerRescue(result);
  }

  /** The way back to the last move from which a tour was found. */
  function offerRescue({ keep: value }) {
    if (!value) return;
    Object.assign(part("rescue"), { hidden: false, value, textContent: `Back to move ${value}` });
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
    const taken = state.moves.length;
    animating = true;
    for (let count = first; count <= tour.length; count++) {
      if (count > first) await pause(Math.min(STEP_MS, LONGEST_ANIMATION_MS / tour.length), signal);
      // All of it is one step for the back button.
      show({ moves: tour.slice(0, count), taken }, count > first);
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
function standing(state, obstacle) {
  const { moves } = state;
  if (obstacle) {
    const [text, tone = "even"] = moves.length ? standing(state) : ["See how far you can get."];
    return [`${obstacle.what} ${text}`, tone];
  }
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
