// The tree of a game search, built once from its trace so that any moment of it can be drawn.
// A branch is named by the event that entered or skipped it. Values are for the side that moves
// first, as in the textbook's MAX and MIN, where the trace has them for the side to move.

const NONE = -1;

export class Tree {
  constructor(trace) {
    const links = () => new Int32Array(trace.length + 1).fill(NONE);
    Object.assign(this, { trace, parent: links(), firstChild: links(), nextSibling: links(), leftAt: links(), hitAt: links() });
    this.depth = new Int16Array(trace.length + 1);
    this.isAside = new Uint8Array(trace.length + 1);
    this.currentAfter = new Int32Array(trace.length); // the node that the search is in
    this.unnotedRoot = trace.length; // for a solver that notes moves only
    this.#grow(links());
  }

  #grow(lastChild) {
    const { trace, depth } = this;
    const stack = [];
    const leaveTo = (level) => {
      while (stack.length && depth[stack.at(-1)] >= level) stack.pop();
    };
    const attach = (event, level) => {
      depth[event] = level;
      leaveTo(level);
      if (level === 0) return;
      if (!stack.length) stack.push(this.unnotedRoot);
      const parent = (this.parent[event] = stack.at(-1));
      if (lastChild[parent] === NONE) this.firstChild[parent] = event;
      else this.nextSibling[lastChild[parent]] = event;
      lastChild[parent] = event;
      this.isAside[event] = this.isAside[parent] || !this.#isReply(event, parent);
    };
    let current = this.unnotedRoot;
    for (let event = 0; event < trace.length; event++) {
      const [kind, noted] = [trace.kind(event), trace.depth(event)];
      const level = Number.isInteger(noted) && noted >= 0 ? noted : null;
      const below = stack.length ? depth[stack.at(-1)] + 1 : 1;
      if (kind === "node") {
        attach(event, level ?? (trace.at(event) === null && !stack.length ? 0 : below));
        stack.push((current = event));
      } else if (kind === "cutoff") {
        attach(event, level || below);
        current = stack.at(-1);
      } else if (stack.length) {
        if (level !== null) leaveTo(level + 1);
        current = stack.at(-1) ?? current;
        if (kind === "table-hit") this.hitAt[current] = event;
        if (kind === "backtrack" && stack.length) this.leftAt[stack.pop()] = event;
      }
      this.currentAfter[event] = current;
    }
  }

  /** The strong solvers also search aside, in easier games where the sides do not take turns.
   * That shows as a node with no move, or with a lopsided window that has not been turned over. */
  #isReply(node, parent) {
    const { at, alpha, beta } = this.trace;
    const isUnturned = alpha(node) === alpha(parent) && beta(node) === beta(parent) && alpha(node) + beta(node) !== 0;
    return at(node) !== null && !(isUnturned && typeof alpha(node) === "number");
  }

  /** The nodes from the root down to this one. */
  lineTo(node) {
    const line = [node];
    while (this.parent[line[0]] !== NONE) line.unshift(this.parent[line[0]]);
    return line;
  }

  /** The branches of a node after `now` events, by their move. Of a move tried twice, the last. */
  children(node, now) {
    const found = new Map();
    for (let child = this.firstChild[node]; child !== NONE && child < now; child = this.nextSibling[child]) {
      if (!this.isSkipped(child) || !found.has(this.trace.at(child))) found.set(this.trace.at(child), child);
    }
    return found;
  }

  isSkipped(node) {
    return this.trace.kind(node) === "cutoff";
  }

  isFromTable(node, now) {
    return this.hitAt[node] !== NONE && this.hitAt[node] < now;
  }

  isLeft(node, now) {
    return this.leftAt[node] !== NONE && this.leftAt[node] < now;
  }

  isMax(node) {
    return this.depth[node] % 2 === 0;
  }

  /** Null until the search has left the node. */
  value(node, now) {
    if (this.isAside[node]) return null;
    const event = this.isLeft(node, now) ? this.leftAt[node] : this.hitAt[node];
    const noted = event !== NONE && event < now ? asNumber(this.trace.value(event)) : null;
    return noted === null || this.isMax(node) ? noted : 0 - noted;
  }

  /** The bounds [alpha, beta] with which a node was entered, or null. */
  window(node) {
    const [alpha, beta] = [asNumber(this.trace.alpha(node)), asNumber(this.trace.beta(node))];
    if (alpha === null || beta === null || this.isAside[node]) return null;
    return this.isMax(node) ? [alpha, beta] : [0 - beta, 0 - alpha];
  }

  /** The bounds as the children searched so far have narrowed them. */
  narrowed(node, now) {
    const window = this.window(node);
    if (!window) return null;
    const values = [...this.children(node, now).values()].map((child) => this.value(child, now));
    const known = values.filter((value) => value !== null);
    return this.isMax(node) ? [Math.max(window[0], ...known), window[1]] : [window[0], Math.min(window[1], ...known)];
  }

  /** "≤" or "≥" where a draw lies on the edge of its window, and so may be a win or a loss. */
  bound(node, now) {
    const [window, value] = [this.window(node), this.value(node, now)];
    if (!window || value !== 0 || this.firstChild[node] === NONE) return "";
    return value <= window[0] ? "≤" : value >= window[1] ? "≥" : "";
  }

  /** The first child that gave a node its value, or undefined. */
  bestChild(node, now) {
    const value = this.value(node, now);
    return [...this.children(node, now).values()].find((child) => value !== null && this.value(child, now) === value);
  }
}

function asNumber(noted) {
  const value = typeof noted === "string" ? Number(noted.replace("inf", "Infinity")) : noted;
  return typeof value === "number" && !Number.isNaN(value) ? value : null;
}
