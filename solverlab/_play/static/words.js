// Numbers and users' text as they stand in a sentence.

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + ".";

export const quoted = (text) => `“${text.length > 30 ? text.slice(0, 30) + "…" : text}”`;

export function duration(seconds) {
  const [scale, unit] = seconds >= 0.9995 ? [1, "s"] : seconds >= 0.0009995 ? [1e3, "ms"] : [1e6, "µs"];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

const FAILURES = {
  "gave-up": "gave up",
  timeout: "ran out of time",
  memory: "ran out of memory",
  unsupported: "sits out",
  wrong: "gave a wrong answer",
};

/** What a solver did when it gave no answer. */
export const failure = (result) => FAILURES[result.status] ?? "failed";

/** The same, with the solver's own reason if it gave one. */
export const failureAndReason = (result) => failure(result) + (result.message ? `: ${result.message}` : "");

export const isAnswered = (result) => ["solved", "impossible"].includes(result.status);

/** What a solver does, and what it counts. */
export const about = ({ description, unit }) => [description, unit && `One node: ${unit}.`].filter(Boolean).join(" ");
