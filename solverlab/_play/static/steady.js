// Keeping a control under the finger. On a phone the controls lie below the board and its
// messages, so any change there would move them: between the two halves of a tap, too.

let held = null; // the control that was last touched
let top = 0;

const measure = () => held?.getBoundingClientRect().top;

export function holdControlsStill() {
  const touch = ({ target }) => {
    held = target.closest(".side .card *");
    top = measure();
  };
  addEventListener("pointerdown", touch, true);
  addEventListener("keydown", touch, true);
  addEventListener("popstate", letGo);
  for (const moved of ["scroll", "resize"]) addEventListener(moved, () => (top = measure()));
  // Pressing a control ends the typing in a field, whose change comes before the click.
  addEventListener("change", restore);
  new ResizeObserver(restore).observe(document.querySelector("main"));
}

/** Before the page scrolls on purpose. */
export function letGo() {
  held = null;
}

function restore() {
  if (!held?.offsetParent) return;
  scrollBy(0, measure() - top);
  top = measure();
}
