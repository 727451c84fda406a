// Opening and downloading files.

import { ask, Refusal } from "../api.js";
import { html } from "../dom.js";
import { counted, sentence } from "../words.js";

/** The state that a config or a maze file stands for. It goes as bytes: the server decodes it. */
export async function openFile(file, maxBytes, signal) {
  if (file.size > maxBytes) {
    throw new Refusal(`${file.name} is larger than the limit of ${maxBytes / 1024} KiB`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return ask("maze/open", { name: file.name, data }, signal);
}

/** The checklist of an opened file, with the rules that hold folded away. */
export function drawFindings(place, { walls, findings }) {
  place.hidden = !walls || !findings.length;
  const items = (verdict) =>
    findings
      .filter((line) => line.startsWith(`${verdict}:`))
      .map((line) => html("li", { class: verdict }, html("b", {}, verdict), line.slice(verdict.length + 1)));
  const [broken, notes, held] = ["broken", "note", "ok"].map(items);
  const verdict = broken.length ? `The file breaks ${counted(broken.length, "rule")}.` : "The file breaks no rule.";
  place.replaceChildren(
    html("p", {}, html("b", {}, verdict), " A path on the board is the page's own, not the file's."),
    html("ul", {}, ...broken, ...notes),
    html("details", {}, html("summary", {}, `Rules that hold: ${held.length}`), html("ul", {}, ...held)),
  );
}

/** Returns a warning about the file, or "". */
export async function download(form, format) {
  const href = URL.createObjectURL(await ask("maze/download", { ...form, format }));
  html("a", { href, download: format === "hex" ? "maze.txt" : `maze.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (format !== "hex") return "";
  const broken = (await ask("maze/rules", form)).broken.map(sentence);
  if (!broken.length) return "";
  return `The hex file breaks ${counted(broken.length, "rule")} of A-Maze-ing. ${broken.join(" ")}`;
}
