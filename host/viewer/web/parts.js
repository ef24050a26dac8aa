// Loads the parts of a film when they are needed, and forgets those that have not been for a while.

/**
 * @template T
 * @typedef {object} Entry
 * @property {T} chunk
 * @property {number} bytes How much of the part it holds.
 * @property {number} version The latest that has arrived.
 * @property {Promise<void> | null} loading
 */

/** How long to wait after a failure before asking again, ms. */
const RETRY = 2000;

/** @template {{append(bytes: Uint8Array): void}} T */
export class Parts {
  /** @type {Map<number, Entry<T>>} The least recently used comes first. */
  #entries = new Map();
  #options;

  /**
   * @param {object} options
   * @param {() => T} options.create Makes an empty chunk.
   * @param {(index: number, from: number) => Promise<Uint8Array>} options.fetch
   * @param {(index: number) => number} options.version Grows as the part does; 0 before it exists.
   * @param {() => void} options.arrived
   * @param {number} options.capacity
   */
  constructor(options) {
    this.#options = options;
  }

  /**
   * What has arrived of a chunk, if anything. The rest is sent for.
   * @param {number} index
   */
  peek(index) {
    const entry = this.#refresh(index);
    return entry.version > 0 ? entry.chunk : null;
  }

  /**
   * A chunk with all that is known to be in it now.
   * @param {number} index
   */
  async load(index) {
    const version = this.#options.version(index);
    let entry = this.#refresh(index);
    while (entry.version < version) {
      await entry.loading;
      if (entry.version < version) entry = this.#refresh(index);
    }
    return entry.chunk;
  }

  /** @param {number} index */
  #refresh(index) {
    const entry = this.#entries.get(index) ?? { chunk: this.#options.create(), bytes: 0, version: 0, loading: null };
    this.#entries.delete(index);
    this.#entries.set(index, entry);
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size <= this.#options.capacity) break;
      this.#entries.delete(oldest);
    }
    const version = this.#options.version(index);
    if (entry.version < version) entry.loading ??= this.#fill(index, entry, version);
    return entry;
  }

  /**
   * @param {number} index
   * @param {Entry<T>} entry
   * @param {number} version
   */
  async #fill(index, entry, version) {
    const bytes = await this.#options.fetch(index, entry.bytes).catch(() => null);
    if (bytes) {
      entry.chunk.append(bytes);
      entry.bytes += bytes.length;
      entry.version = version;
    } else {
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
    entry.loading = null;
    this.#options.arrived();
  }
}
