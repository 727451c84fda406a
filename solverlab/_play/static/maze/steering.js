// The ways to walk: arrow keys, the buttons, and dragging over the maze.

const KEYS = { ArrowUp: "N", ArrowRight: "E", ArrowDown: "S", ArrowLeft: "W" };
const OWNS_ARROWS = 'select, input:not([type="checkbox"], [type="color"])';
const SWIPE_PIXELS = 24;

/** Call `step(letter)` for each move that the user asks for while `page` shows. */
export function steer(page, board, pad, step) {
  addEventListener("keydown", (event) => {
    if (page.hidden || !KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target.matches(OWNS_ARROWS)) return;
    event.preventDefault();
    step(KEYS[event.key]);
  });
  // Whoever chose a carver with the mouse means the next arrow key to walk, not to choose again.
  let pointing = false;
  page.addEventListener("pointerdown", () => (pointing = true));
  page.addEventListener("keydown", () => (pointing = false));
  page.addEventListener("change", (event) => {
    if (pointing && event.target.matches('select, [type="radio"]')) board.focus({ preventScroll: true });
  });
  for (const button of pad.children) button.onclick = () => step(button.value);

  let from = null;
  board.onpointerdown = (event) => (from = event);
  board.onpointerup = board.onpointercancel = board.onpointerleave = () => (from = null);
  board.onpointermove = (event) => {
    if (from?.pointerId !== event.pointerId) return;
    const [dx, dy] = [event.clientX - from.clientX, event.clientY - from.clientY];
    if (Math.hypot(dx, dy) < SWIPE_PIXELS) return;
    from = event;
    if (Math.abs(dx) > Math.abs(dy)) step(dx > 0 ? "E" : "W");
    else step(dy > 0 ? "S" : "N");
  };
}
