// One solver's recorded steps, and where the clock stands in them.
// A column of events arrives as its distinct `values` and a deflated `index` into them.

const INDEXES = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };

/** Bytes from base64 of zlib. */
export async function inflate(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/** The recording with a function for each field, such as `trace.at(event)`: null where absent. */
export async function readTrace({ columns, ...facts }) {
  const trace = { ...facts, kinds: new Set(columns.kind.values) };
  for (const [name, { values, index, width }] of Object.entries(columns)) {
    const indexes = new INDEXES[width](await inflate(index));
    trace[name] = (event) => values[indexes[event]];
    trace.length = indexes.length;
  }
  // The clock ticks at each node, or at each event of a solver that notes no nodes.
  trace.hasNodes = trace.kinds.has("node");
  const ticks = new Int32Array(trace.length);
  let count = 0;
  for (let event = 0; event < trace.length; event++) {
    if (!trace.hasNodes || trace.kind(event) === "node") ticks[count++] = event;
  }
  trace.ticks = ticks.subarray(0, count);
  // A plug-in need not count its nodes, if it notes them.
  if (trace.hasNodes && !trace.truncated) trace.nodes ??= count;
  return trace;
}

/** How many events have happened by this time. Those between two nodes share the time between. */
export function eventsBy({ ticks, length }, time) {
  const whole = Math.floor(time);
  if (whole >= ticks.length) return length;
  const first = whole ? ticks[whole - 1] + 1 : 0;
  return first + Math.floor((time - whole) * (ticks[whole] - first + 1));
}
