// The proposals for a new maze, tried one after another.

import { showError } from "../dom.js";

export class Queue {
  #settled = Promise.resolve();
  #count = 0;
  #controller = new AbortController();

  /** `emptied()` is called when the last is done. Until then, a press of a button on `page` waits. */
  constructor(page, emptied) {
    this.emptied = emptied;
    const defer = (event) => {
      // A press ends the typing in a field, and is meant for the maze that was typed.
      const button = event.target.closest("button:not(.at-once, .notice *)");
      if (!button || !this.isBusy) return;
      event.stopPropagation();
      this.afterwards(() => button.dispatchEvent(new MouseEvent("click", event)));
    };
    page.addEventListener("click", defer, true);
  }

  get isBusy() {
    return this.#count > 0;
  }

  /** Run `work(signal)` in its turn. If it fails, the error is shown. */
  add(work) {
    const { signal } = this.#controller;
    this.#count++;
    this.#settled = this.#settled.then(async () => {
      if (!signal.aborted) await work(signal).catch((error) => signal.aborted || showError(error.message));
      if (!signal.aborted && !--this.#count) this.emptied();
    });
  }

  afterwards(action) {
    const { signal } = this.#controller;
    this.#settled.then(() => signal.aborted || action());
  }

  cancel() {
    this.#controller.abort();
    [this.#controller, this.#count, this.#settled] = [new AbortController(), 0, Promise.resolve()];
  }
}
