// The ways to walk and to look around: keys, the buttons, and dragging over the maze.

import { cameByTab } from "../dom.js";

const KEYS = { ArrowUp: "N", ArrowRight: "E", ArrowDown: "S", ArrowLeft: "W" };
const FIELDS = 'select, input:not([type="checkbox"], [type="color"])';
const SWIPE_PIXELS = 24;
const TAP_PIXELS = 8;
const NEAR_PIXELS = 40; // in a zoomed maze, a drag that begins so near the walker walks

/** Call `step(letter)` for each move that the user asks for while `page` shows, and `tap(event)` for a click on the maze. */
export function steer(page, board, pad, camera, step, tap) {
  // Whoever came to a field by Tab needs the arrow keys there. After a click they walk, unless
  // they would move the caret in a text that is being typed.
  let typing = false;
  const keepsKey = ({ target, key }) =>
    target.matches(FIELDS) && (cameByTab() || ((typing || target.type === "text") && /Left|Right/.test(key)));
  const leaveField = () => board.focus({ preventScroll: true });
  page.addEventListener("input", (event) => (typing = Boolean(event.inputType)));
  page.addEventListener("focusin", () => (typing = false));
  page.addEventListener("change", (event) => {
    if (!cameByTab() && event.target.matches('select, [type="radio"]') && !event.target.closest(".replay")) leaveField();
  });
  addEventListener("keydown", (event) => {
    if (page.hidden || event.altKey || event.ctrlKey || event.metaKey || event.target.closest(".replay")) return;
    if (event.key === "Enter" && event.target.matches('input:not([type="color"])')) leaveField();
    if (!event.target.matches('input:is([type="number"], :not([type]))')) camera.press(event.key);
    if (!KEYS[event.key] || keepsKey(event)) return;
    event.preventDefault();
    if (event.target.matches(FIELDS)) leaveField();
    step(KEYS[event.key]);
  });
  for (const button of pad.children) button.onclick = () => step(button.value);

  const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
  let [from, pans, isDrag] = [null, false, false];
  board.onpointerdown = (event) => {
    const dot = board.querySelector(".walker")?.getBoundingClientRect();
    if (!dot) return;
    const isFar = distance(event, { x: dot.x + dot.width / 2, y: dot.y + dot.height / 2 }) > NEAR_PIXELS;
    [from, pans, isDrag] = [event, camera.isZoomed && isFar, false];
  };
  board.onpointerup = board.onpointercancel = board.onpointerleave = () => (from = null);
  board.onclick = (event) => isDrag || tap(event);
  board.onpointermove = (event) => {
    if (from?.pointerId !== event.pointerId) return;
    if (distance(event, from) < (!pans ? SWIPE_PIXELS : isDrag ? 0 : TAP_PIXELS)) return;
    const [dx, dy] = [event.x - from.x, event.y - from.y];
    [from, isDrag] = [event, true];
    if (pans) return camera.pan(dx, dy);
    if (Math.abs(dx) > Math.abs(dy)) step(dx > 0 ? "E" : "W");
    else step(dy > 0 ? "S" : "N");
  };
}
