// Opening and downloading files.

import { ask } from "../api.js";
import { html } from "../dom.js";

/** The state that a config or a maze file stands for. It goes as bytes: the server decodes it. */
export async function openFile(file, maxBytes, signal) {
  if (file.size > maxBytes) {
    throw new Error(`${file.name} is larger than the limit of ${maxBytes / 1024} KiB`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return ask("maze/open", { name: file.name, data }, signal);
}

export async function download(form, format) {
  const href = URL.createObjectURL(await ask("maze/download", { ...form, format }));
  html("a", { href, download: format === "hex" ? "maze.txt" : `maze.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
