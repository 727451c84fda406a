// What outlasts a reload but does not belong in the address. Each tab of the browser has its own.

const MOST = 200;

/** Values by key, of which the newest are kept. Where storage is forbidden, until the reload. */
export class Memory {
  #values = new Map();

  constructor(name) {
    this.name = name;
    try {
      this.#values = new Map(JSON.parse(sessionStorage.getItem(name)));
    } catch {}
  }

  get(key) {
    return this.#values.get(key);
  }

  set(key, value) {
    this.#values.delete(key);
    this.#values = new Map([...this.#values, [key, value]].slice(-MOST));
    try {
      sessionStorage.setItem(this.name, JSON.stringify([...this.#values]));
    } catch {}
  }
}
