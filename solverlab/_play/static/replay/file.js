// The page that `--trace` writes: the player, on the recordings that the page itself holds.

import { byId, html } from "../dom.js";
import { Choice } from "./choice.js";
import { Player } from "./player.js";

const stages = JSON.parse(byId("recordings").textContent);
const stage = html("select", {}, ...stages.map(({ task }) => new Option(task)));
const [choice, player] = [new Choice(watch), new Player(document)];

function offer() {
  const { task, instance, description, traces } = stages[stage.selectedIndex];
  byId("title").textContent = document.title = `${task} ${instance}`;
  byId("description").textContent = description;
  const solvers = Object.fromEntries(traces.map((trace) => [trace.solver, trace]));
  choice.offer(solvers, [traces[0].solver, (traces[1] ?? traces[0]).solver]);
  for (const field of choice.fields) field.hidden = traces.length < 2;
  return watch();
}

function watch() {
  const { board, traces } = stages[stage.selectedIndex];
  const picked = choice.names.map((name) => traces.find((trace) => trace.solver === name));
  return player.show(board, picked.slice(0, traces.length));
}

const stageField = stages.length > 1 ? [html("label", { class: "field" }, "Stage", stage)] : [];
byId("replay").append(html("div", { class: "row" }, ...stageField, ...choice.fields), player.element);
stage.onchange = offer;
await offer();
player.focus();
