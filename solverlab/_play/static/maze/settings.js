// The fields of the settings, and the word on one that was refused.

const TYPED = ["width", "height", "seed", "entry", "exit"];

export class Settings {
  #typing = null; // the field whose text is not finished
  #refused = "";

  constructor(part, carvers) {
    Object.assign(this, { part, carvers });
    const card = part("settings");
    card.addEventListener("input", (event) => (this.#typing = event.target));
    for (const end of ["change", "focusout"]) card.addEventListener(end, () => (this.#typing = null), true);
  }

  /** Show the state, but leave alone what is being typed, or is selected to be typed over. */
  draw(state) {
    const { part } = this;
    const shown = state.walls ? { ...state, seed: "", carver: "", perfect: null, pattern: false } : state;
    for (const name of [...TYPED, "carver"]) {
      const field = part(name);
      if (field === this.#typing || field.value === shown[name]) continue;
      field.value = shown[name];
      if (field === document.activeElement) field.select?.();
    }
    for (const radio of part("kind").querySelectorAll("input")) radio.checked = (radio.value === "1") === shown.perfect;
    part("pattern").checked = shown.pattern;
    part("carver-note").textContent = this.carvers[shown.carver]?.description ?? "";
  }

  refuse(setting, why) {
    this.#refused = setting;
    const name = setting === "perfect" ? "kind of maze" : setting;
    this.part("refusal").textContent = `The ${name} stays as it was: ${why}.`;
  }

  /** Whoever types on in the next field may not have read the refusal yet, so it stays. */
  accept(setting) {
    if (setting === this.#refused || !TYPED.includes(setting)) this.part("refusal").textContent = "";
  }
}
