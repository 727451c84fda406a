// The address holds the state, as in #/knight?board=5x5&moves=a1+b3.
// It is all in the fragment, which no server sees and which has room for a whole maze.

import { byId, showError } from "./dom.js";
import { Memory } from "./memory.js";
import { quoted } from "./words.js";

// Browsers refuse a page that rewrites its history too often, as a held arrow key would.
const BURST = 60;
const BURST_MS = 10_000;
const PAUSE_MS = 350;

let recent = [];
let waiting = null;
const written = new Map(); // by page: its values, and those of its replay
const chosen = new Memory("chosen"); // by page: the settings that the user has changed by hand
const tabs = new Memory("tabs"); // by page: its last address

export function readAddress() {
  waiting = null;
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const values = Object.fromEntries(new URLSearchParams(query));
  const settings = chosen.get(page) ?? {};
  // Only a step that we stored has a state. An address that was typed means what it says.
  if (history.state) return { page, values: { ...values, ...settings } };
  for (const name in settings) if (settings[name] !== (values[name] ?? "")) delete settings[name];
  chosen.set(page, settings);
  return { page, values };
}

/** Lead a page's tab to where that page was left before a reload. */
export function restoreTab(page) {
  byId(`tab-${page}`).href = tabs.get(page) ?? `#/${page}`;
}

/** The back button takes back moves, and leaves this setting as it now stands in the address. */
export function keepSetting(page, name) {
  chosen.set(page, { ...chosen.get(page), [name]: written.get(page).values[name] });
}

/** Store the values of a page's replay, which stay beside the page's own. */
export function amendAddress(page, replay) {
  const { values } = written.get(page) ?? {};
  written.set(page, { values, replay });
  if (values && !byId(page).hidden) writeAddress(page, values, true);
}

/** Store a page's values, as a new step for the back button unless `replace` is set. */
export function writeAddress(page, values, replace = false) {
  const { replay } = written.get(page) ?? {};
  written.set(page, { values, replay });
  const pairs = Object.entries({ ...values, ...(replace && replay) }).filter(([, value]) => value);
  const query = String(new URLSearchParams(pairs)).replaceAll("%2C", ",");
  const hash = `#/${page}${query && "?"}${query}`;
  byId(`tab-${page}`).href = hash;
  tabs.set(page, hash);
  recent = recent.filter((time) => time > Date.now() - BURST_MS);
  if (!replace) {
    flush();
    if (hash !== location.hash) store("pushState", hash);
  } else if (waiting || recent.length >= BURST) {
    if (!waiting) setTimeout(flush, PAUSE_MS);
    waiting = hash;
  } else if (hash !== location.hash || !history.state) {
    store("replaceState", hash);
  }
}

function flush() {
  if (waiting) store("replaceState", waiting);
  waiting = null;
}

function store(method, hash) {
  recent.push(Date.now());
  history[method]({}, "", hash);
}

/** `read(values)`, or the page's defaults with the reason why the address will not do. */
export function readOrReset(read, values) {
  try {
    return read(values);
  } catch (error) {
    showError(`The address cannot be used: ${error.message}. Here is a fresh board instead.`);
    return read({});
  }
}

export function readWhole(name, text, low, high) {
  if (/^\d+$/.test(text) && Number(text) >= low && Number(text) <= high) return Number(text);
  throw new Error(`${name} must be a whole number from ${low} to ${high}, not ${quoted(text)}`);
}

export function readBoard(text, low, high) {
  const sides = text.split(/[x×]/i);
  if (sides.length > 2) throw new Error(`the board must be rows x columns, not ${quoted(text)}`);
  const [rows, cols = rows] = sides.map((side) => readWhole("a board's side", side, low, high));
  return { rows, cols };
}

export function readChoice(name, text, choices) {
  if (choices.includes(text)) return text;
  throw new Error(`${name} must be one of ${choices.join(", ")}, not ${quoted(text)}`);
}

export const readFlag = (name, text) =>
  ["1", "true"].includes(readChoice(name, (text || "0").toLowerCase(), ["0", "1", "false", "true"]));

export const readList = (text = "") => text.split(/[\s,]+/).filter(Boolean);
