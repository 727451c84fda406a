// The tic-tac-toe page: the user's moves, the computer's replies and the moves' values.

import { keepSetting, readOrReset, writeAddress } from "../address.js";
import { ask, Errand, insist } from "../api.js";
import { byId, enable, flashRefusal, html, offerNumbers, onPress, say, showError } from "../dom.js";
import { Grid } from "../grid.js";
import { Memory } from "../memory.js";
import { Race } from "../race.js";
import { ReplayCard } from "../replay-card.js";
import { failureAndReason } from "../words.js";
import * as rules from "./rules.js";
import { drawBoard, drawThinking } from "./view.js";

const WEAKEST_FIRST = ["random", "max", "minimax", "trapper"];
const PERFECT = ["minimax", "trapper"];
const ENDINGS = {
  win: ["You win!", "good"],
  loss: ["You lose: the computer wins.", "bad"],
  draw: ["It's a draw.", "even"],
};

const FORCED = "The first player can force a win on this board.";
const FIRST = {
  o: "You move first, so you can beat even a level that plays perfectly.",
  x: "The computer moves first, so nothing stops a level that plays perfectly.",
};

export function gamePage(catalogue) {
  const part = (name) => byId(`game-${name}`);
  const tell = (text, tone) => say(part("status"), text, tone);
  const levels = catalogue.solvers.match;
  const grid = new Grid(part("board"), play);
  const heat = { task: "game", title: "Solving this position", solvers: catalogue.solvers.game };
  const race = new Race(part("race"), "game/race", [heat]);
  const replay = new ReplayCard("tictactoe", catalogue, { game: heat.title });
  const [errand, surveying] = [new Errand(), new Errand()];
  const replies = new Memory("replies"); // by the position that each led to
  const openings = new Memory("openings"); // by board: its value for the first player, or null
  let state;

  const keyOf = (moves) => JSON.stringify(rules.position({ ...state, moves }));

  const emptyBoard = () => rules.position({ ...state, first: "o", moves: [] });
  const opening = () => openings.get(JSON.stringify(emptyBoard()));

  function change(changes, replace = false) {
    if (!replace) showError("");
    errand.cancel();
    state = { ...state, ...changes };
    if (state.unproved > state.moves.length) state.unproved = 0;
    writeAddress("tictactoe", rules.addressValues(state), replace);
    draw();
    if (opening() === undefined) surveying.start(survey);
    if (rules.turn(state) === "x") errand.start(reply, offerRetry);
    else if (rules.turn(state) && state.values) errand.start(showValues, offerValues);
  }

  /** A perfect level that loses every game looks broken, unless the board is known to be won. */
  async function survey(signal) {
    const form = emptyBoard();
    const { value } = await insist("game/opening", form, signal);
    openings.set(JSON.stringify(form), value);
    if (part("status").textContent === standing(state)[0]) tell(...standing(state, opening()));
    drawOpening();
  }

  function drawOpening() {
    part("opening").textContent = opening() === "win" ? `${FORCED} ${FIRST[state.first]}` : "";
  }

  function choose(setting, value) {
    change({ [setting]: value }, true);
    keepSetting("tictactoe", setting);
  }

  function draw() {
    const over = rules.result(state);
    drawBoard(grid, state);
    drawThinking(replies.get(keyOf(state.moves)) ?? replies.get(keyOf(state.moves.slice(0, -1))));
    tell(...standing(state, opening()));
    drawOpening();
    offerNumbers(part("k"), rules.MIN_SIDE, Math.max(state.rows, state.cols));
    for (const name of ["rows", "cols", "k"]) part(name).value = state[name];
    for (const radio of part("levels").querySelectorAll("input")) radio.checked = radio.value === state.level;
    const doubtful = state.unproved && PERFECT.includes(state.level);
    part("level-note").textContent = doubtful ? doubt(state) : levels[state.level].description;
    part("level-note").classList.toggle("warning", Boolean(doubtful));
    part("values").checked = state.values;
    part("values-note").textContent = state.values ? "Your result after each move, with perfect play." : "";
    part("again").hidden = !over;
    part("retry").hidden = true;
    enable(part("undo"), rules.undone(state));
    race.setBoard(over ? null : rules.position(state), over ? "The game is over." : "");
    replay.setBoard(over ? null : rules.position(state), over ? "The game is over." : "");
  }

  function play(cell) {
    const [turn, taken] = [rules.turn(state), state.moves.includes(cell)];
    if (turn === "o" && !taken) return change({ moves: [...state.moves, cell] });
    flashRefusal(grid.cells[cell]);
    if (turn === "o") tell("That cell is taken. Choose an empty one.", "bad");
  }

  async function reply(signal) {
    const { level, seed } = state;
    const result = await ask("game/move", { ...rules.position(state), level, seed }, signal);
    if (result.move === null) throw new Error(`The level ${level} ${failureAndReason(result)}.`);
    const moves = [...state.moves, result.move];
    replies.set(keyOf(moves), result);
    // It shares the user's step in the history, or going back would only ask for it again.
    const guessed = PERFECT.includes(level) && !result.proved;
    change({ moves, unproved: state.unproved || (guessed ? moves.length : 0) }, true);
  }

  function offerRetry() {
    tell("The computer could not move.", "bad");
    part("retry").hidden = false;
  }

  function offerValues() {
    part("values-note").textContent = "The values could not be worked out.";
    part("retry").hidden = false;
  }

  async function showValues(signal) {
    const note = part("values-note");
    const meaning = note.textContent;
    note.textContent = "Working out the values…";
    const { values, confirmed } = await ask("game/values", rules.position(state), signal);
    drawBoard(grid, state, values);
    const known = Object.values(values).filter(Boolean).length;
    note.textContent = [
      meaning,
      known < Object.keys(values).length ? "A ? was not settled in time." : "",
      confirmed < known ? unconfirmed(known - confirmed, known) : "",
    ].join(" ");
  }

  function resize(changes) {
    const { rows, cols } = { ...state, ...changes };
    const [wanted, k] = [state.k, Math.min(state.k, Math.max(rows, cols))];
    change({ rows, cols, k, moves: [] });
    if (k < wanted && rules.turn(state) === "o") tell(`${wanted} in a row do not fit, so get ${k} in a row to win.`);
  }

  for (const level of new Set([...WEAKEST_FIRST, ...Object.keys(levels)])) {
    const radio = html("input", { type: "radio", name: "level", value: level });
    part("levels").append(html("label", {}, radio, level));
  }
  for (const side of ["rows", "cols"]) {
    offerNumbers(part(side), rules.MIN_SIDE, catalogue.limits.gameSide);
    part(side).onchange = () => resize({ [side]: Number(part(side).value) });
  }
  part("k").onchange = () => change({ k: Number(part("k").value), moves: [] });
  part("levels").onchange = (event) => choose("level", event.target.value);
  part("values").onchange = () => choose("values", part("values").checked);
  onPress(part("new"), () => change({ first: "o", moves: [] }));
  onPress(part("computer"), () => change({ first: "x", moves: [] }));
  onPress(part("undo"), () => change({ moves: rules.undone(state) }), { repeats: true });
  onPress(part("retry"), () => change({}));
  onPress(part("again"), () => {
    change({ moves: [] });
    grid.focus();
  });

  return {
    open(values) {
      change(readOrReset((given) => rules.readState(given, catalogue), values), true);
      replay.open(values);
    },
    close() {
      errand.cancel();
      race.setBoard(null);
      replay.setBoard(null);
    },
  };
}

const doubt = ({ unproved }) =>
  `The computer could not prove move ${unproved} best in its one second, so it may lose this game.`;

const unconfirmed = (count, known) =>
  `A second, simpler search checks each value where it can. ${count} of these ${known} ` +
  (count === 1
    ? "has too many games below it for that, so it rests on the solver alone."
    : "have too many games below them for it, so they rest on the solver alone.");

/** The status line and its tone. */
function standing(state, opening) {
  if (rules.result(state)) return ENDINGS[rules.result(state)];
  if (rules.turn(state) === "x") return ["The computer is thinking…", "busy"];
  if (!state.moves.length) return [`Your move. Get ${state.k} in a row to win.${opening === "win" ? ` ${FORCED}` : ""}`];
  const last = state.moves.at(-1);
  return [`Your move. The computer took ${rules.cellName(state, last)} (cell ${last}).`];
}
