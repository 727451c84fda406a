// The sentence with which a replay ends: who did less, and why.
//
// It is told from the lanes at their end. A view may offer `work`, a count that means the same
// for every solver of its task, and `saving(other)`, the words for what it was spared.

import { counted, failure, isAnswered, number } from "../words.js";

export function verdict(lanes) {
  const [first, second] = lanes.toSorted((a, b) => rank(a.trace) - rank(b.trace) || a.trace.nodes - b.trace.nodes);
  const [one, other] = [first.trace, second?.trace];
  if (!other || one.solver === other.solver) return `${fate(one)}, with no rival to compare.`;
  if (!isAnswered(one)) return `Neither has an answer: ${fate(one)}, and ${fate(other)}.`;
  if (!isAnswered(other)) return `Only ${fate(one)}; ${fate(other)}.${method(one)}`;
  if (other.nodes === null) return `${fate(one)}, and ${fate(other)}. Without both counts, only a race can tell who did less.`;
  if (!other.nodes) return "Neither did less: both answered without a search.";
  if (isSameSearch(one, other)) {
    return (
      `Neither did less: the search is the same, ${counted(one.nodes, "node")} in the same order. ` +
      "Only the code differs, and with it the time that a node takes."
    );
  }
  return shareScale(one, other) ? byNodes(first, second) : acrossUnits(first, second);
}

/** Nodes compare only where both solvers count the same thing. */
export const shareScale = (one, other) => Boolean(one.unit) && one.unit === other.unit;

const rank = (trace) => (isAnswered(trace) ? 0 : 2) + (trace.nodes === null);

function fate(trace) {
  const { solver, status, nodes, ticks } = trace;
  const ending = { solved: "found an answer", impossible: "proved it impossible" }[status] ?? failure(trace);
  if (nodes !== null) return `${solver} ${ending} after ${counted(nodes, "node")}`;
  if (trace.hasNodes) return `${solver} ${ending} after more than ${counted(ticks.length, "node")}`;
  return `${solver} ${ending}${isAnswered(trace) ? " but counts no nodes" : ""}`;
}

/** Two carvers may visit the cells in one order, and yet open other walls. */
function isSameSearch(one, other) {
  if (one.nodes !== other.nodes || [one, other].some(({ ticks, at }) => !ticks.length || at(ticks.at(-1)) === null)) return false;
  const theirs = steps(other);
  for (const event of steps(one)) {
    const { value, done } = theirs.next();
    if (done) break; // a cut trace
    if (["kind", "at", "to"].some((field) => one[field](event) !== other[field](value))) return false;
  }
  return true;
}

function* steps(trace) {
  for (let event = 0; event < trace.length; event++) if (["node", "wall"].includes(trace.kind(event))) yield event;
}

function byNodes(less, more) {
  const [few, many] = [less.trace.nodes, more.trace.nodes];
  if (few === many) return `Neither did less: each takes ${counted(few, "node")}, though by a way of its own.`;
  if (!few) return `${less.trace.solver} did less: it needed no search, and ${more.trace.solver} ${counted(many, "node")}.${method(less.trace)}`;
  const counts = `${counted(few, "node")} against ${number(many)}`;
  return `${less.trace.solver} did less: ${counts}, ${margin(few, many)} than ${more.trace.solver}.${reason(less, more)}`;
}

function margin(few, many) {
  const rounded = (value) => number(Number(value.toPrecision(2)));
  if (many >= 2 * few) return `${rounded(many / few)} times fewer`;
  return many - few < many / 100 ? `${number(many - few)} fewer` : `${rounded(100 - (100 * few) / many)}% fewer`;
}

function acrossUnits(...lanes) {
  const units = lanes.map(({ trace }) => `${trace.solver}: ${trace.unit || "it names no unit"}`).join("; ");
  const caveat = `Their nodes are not known to be the same thing (${units})`;
  const unlike = lanes.every(({ trace }) => trace.unit) ? `Their nodes are different things (${units})` : caveat;
  if (lanes.every(({ trace, view }) => isWhole(trace) && view.work)) {
    const [less, more] = lanes.toSorted((a, b) => a.view.work.count - b.view.work.count);
    const [few, many] = [less.view.work, more.view.work];
    if (few.count === many.count) return `Neither did less: each ${few.words}. ${unlike}, so those counts do not compare.`;
    const lead = `${less.trace.solver} did less: it ${few.words}, and ${more.trace.solver} ${number(many.count)}.`;
    return `${lead}${method(less.trace)} ${unlike}, so those counts do not compare.`;
  }
  const [few, many] = lanes.map(({ trace }) => trace.nodes);
  const lead =
    few === many
      ? `Each took ${counted(few, "step")}.`
      : `${lanes[0].trace.solver} took fewer steps: ${number(few)} against ${number(many)}.${reason(...lanes)}`;
  return `${lead} ${unlike}, so only a race can tell who was quicker.`;
}

const isWhole = (trace) => trace.length > 0 && !trace.truncated;

/** How it goes about the task, and what the steps show that this spared it. */
function reason(less, more) {
  const saving = isWhole(less.trace) && isWhole(more.trace) && less.view.saving?.(more.view);
  return method(less.trace) + (saving ? ` Here it ${saving}.` : "");
}

const method = ({ solver, description }) => (description ? ` How ${solver} works: “${description.replace(/\.$/, "")}”.` : "");
