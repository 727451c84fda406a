// The ways to walk: arrow keys, the buttons, and dragging over the maze.

const KEYS = { ArrowUp: "N", ArrowRight: "E", ArrowDown: "S", ArrowLeft: "W" };
const FIELDS = 'select, input:not([type="checkbox"], [type="color"])';
const SWIPE_PIXELS = 24;

/** Call `step(letter)` for each move that the user asks for while `page` shows. */
export function steer(page, board, pad, step) {
  // Whoever came to a field by Tab needs the arrow keys there. After a click they walk, unless
  // they would move the caret in a text that is being typed.
  let [tabbed, typing] = [false, false];
  const keepsKey = ({ target, key }) =>
    target.matches(FIELDS) && (tabbed || ((typing || target.type === "text") && /Left|Right/.test(key)));
  const leaveField = () => board.focus({ preventScroll: true });
  page.addEventListener("pointerdown", () => (tabbed = false));
  page.addEventListener("input", (event) => (typing = Boolean(event.inputType)));
  page.addEventListener("focusin", () => (typing = false));
  page.addEventListener("change", (event) => {
    if (!tabbed && event.target.matches('select, [type="radio"]') && !event.target.closest(".replay")) leaveField();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") tabbed = true;
    if (page.hidden || event.altKey || event.ctrlKey || event.metaKey || event.target.closest(".replay")) return;
    if (event.key === "Enter" && event.target.matches('input:not([type="color"])')) leaveField();
    if (!KEYS[event.key] || keepsKey(event)) return;
    event.preventDefault();
    if (event.target.matches(FIELDS)) leaveField();
    step(KEYS[event.key]);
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
