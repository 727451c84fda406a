// The two lists from which the rivals of a replay are picked.

import { html, offerSolvers } from "../dom.js";

export class Choice {
  constructor(changed) {
    this.lists = [html("select"), html("select")];
    this.fields = ["First solver", "Second solver"].map((label, side) =>
      html("label", { class: "field" }, label, this.lists[side]),
    );
    for (const list of this.lists) list.onchange = changed;
  }

  get names() {
    return this.lists.map((list) => list.value);
  }

  /** `solvers` has each name's description, and `pair` the two names to begin with. */
  offer(solvers, pair) {
    this.lists.forEach((list, side) => {
      list.replaceChildren();
      offerSolvers(list, solvers);
      list.value = pair[side];
    });
  }
}
