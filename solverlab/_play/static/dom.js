// Building and changing elements. Text goes in as text, never as markup.

import { letGo } from "./steady.js";

export const byId = (id) => document.getElementById(id);

export const html = (tag, ...rest) => fill(document.createElement(tag), ...rest);

export const svg = (tag, ...rest) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

export function fill(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function setClasses(element, classes) {
  for (const [name, on] of Object.entries(classes)) element.classList.toggle(name, Boolean(on));
}

export function offerNumbers(select, low, high) {
  const numbers = Array.from({ length: high - low + 1 }, (_, index) => low + index);
  select.replaceChildren(...numbers.map((number) => new Option(number)));
}

export function offerSolvers(select, solvers) {
  for (const [value, { description }] of Object.entries(solvers)) {
    select.append(html("option", { value, title: description }, value));
  }
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export const enable = (button, on) => button.setAttribute("aria-disabled", String(!on));

/** A button's action, which the second half of a double click does not repeat. */
export function onPress(button, action, { repeats = false } = {}) {
  button.addEventListener("click", (event) => {
    if (button.getAttribute("aria-disabled") !== "true" && (repeats || event.detail < 2)) action();
  });
}

/** Set a page's status line. The tone is good, bad, even or busy. */
export function say(line, text, tone = "") {
  if (line.textContent !== text) line.textContent = text;
  line.parentElement.dataset.tone = tone;
}

let isTabbing = false;
addEventListener("keydown", (event) => (isTabbing ||= event.key === "Tab"), true);
addEventListener("pointerdown", () => (isTabbing = false), true);

/** Did the focus come to where it is by the Tab key, and not by a click? */
export const cameByTab = () => isTabbing;

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export function flashRefusal(element) {
  element.classList.add("refused");
  setTimeout(() => element.classList.remove("refused"), 600);
}

export function showError(message) {
  byId("error").hidden = !message;
  byId("error").firstElementChild.textContent = message;
  // On a phone it lies under the board, which may be about to change its size.
  if (message) requestAnimationFrame(() => reveal(byId("error")));
}

export function reveal(element, block = "nearest") {
  letGo();
  element.scrollIntoView({ block });
}
