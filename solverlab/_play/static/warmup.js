// The notice that shows while the server compiles its kernels.

import { ask, pause } from "./api.js";
import { byId, fill } from "./dom.js";

async function watch() {
  const notice = byId("warmup");
  try {
    for (let state; !(state = await ask("warmup")).ready; await pause(400)) {
      notice.hidden = false;
      fill(notice.querySelector("progress"), { max: state.total, value: state.done });
      notice.querySelector("small").textContent = `Compiling ${state.doing}…`;
    }
  } catch {
    // The next click reports a server that has gone.
  }
  notice.hidden = true;
}

/** Settles once the kernels are ready. */
export const warm = watch();
