// Talking to the server, so that a late reply never lands on a newer game.

import { byId, showError } from "./dom.js";

const SILENT = "The server does not answer. Is “solverlab play” still running?";
const RETRY_MS = 2000;

let retry = null;
const waiting = []; // for the server to answer again

/** Bad input, as opposed to a failure. */
export class Refusal extends Error {}

/** A request that did not reach the server, which is then asked again until it answers. */
class Silence extends Error {}

/** The reply to a GET, or to a POST of `form`. It throws once `signal` is aborted. */
export async function ask(route, form, signal) {
  const post = form && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(form),
  };
  const response = await fetch(`api/${route}`, { ...post, signal }).catch(() => {
    signal?.throwIfAborted();
    clearTimeout(retry);
    retry = setTimeout(() => ask("warmup").catch(() => {}), RETRY_MS);
    throw new Silence(SILENT);
  });
  if (byId("error").firstElementChild.textContent === SILENT) showError("");
  for (const resolve of waiting.splice(0)) resolve();
  const isJson = response.headers.get("Content-Type") === "application/json";
  const reply = await (isJson ? response.json() : response.blob());
  signal?.throwIfAborted();
  if (response.status === 400) throw new Refusal(reply.error);
  if (!response.ok) throw new Error(reply.error ?? `The server failed with ${response.status}.`);
  return reply;
}

/** As `ask`, for what the page needs without a click: it waits for a server that is away. */
export async function insist(route, form, signal) {
  try {
    return await ask(route, form, signal);
  } catch (error) {
    if (!(error instanceof Silence)) throw error;
    showError(error.message);
    await new Promise((resolve) => waiting.push(resolve));
    return insist(route, form, signal);
  }
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal?.throwIfAborted();
}

/** One piece of work at a time: starting another, or cancelling, silences the one before. */
export class Errand {
  #controller = null;

  get running() {
    return this.#controller !== null;
  }

  cancel() {
    this.#controller?.abort();
    this.#controller = null;
  }

  /** Run `work(signal)`. If it fails, the error is shown and `failed` is called. */
  async start(work, failed = () => {}) {
    this.cancel();
    const controller = (this.#controller = new AbortController());
    try {
      await work(controller.signal);
    } catch (error) {
      if (controller.signal.aborted) return;
      this.#controller = null;
      showError(error.message);
      failed(error);
    }
    if (this.#controller === controller) this.#controller = null;
  }
}
