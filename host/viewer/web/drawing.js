// Unpacks the debug drawing that `src/notes.rs` packs.

/**
 * @typedef {{car: number, layer: string, colour: number}} Pen
 * @typedef {object} Shape
 * @property {Pen} pen
 * @property {number} kind One of `Kind`.
 * @property {number[]} numbers A line's ends, a circle's centre and radius, a text's place or a plot's value.
 * @property {string} text
 */

export const Kind = Object.freeze({ pen: 0, line: 1, circle: 2, text: 3, plot: 4 });

/** How many numbers each kind of shape has. */
const NUMBERS = [0, 4, 3, 2, 1];
const decoder = new TextDecoder();

/** The shapes of some ticks, which are unpacked only when asked for. */
export class DrawingChunk {
  /** @type {Map<number, DataView>} */
  #byTick = new Map();

  /** The ticks in which something was drawn, in order. */
  ticks() {
    return this.#byTick.keys();
  }

  /** @param {Uint8Array} bytes The next ticks, whole. */
  append(bytes) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0; at < bytes.length;) {
      const length = view.getUint32(at + 4, true);
      this.#byTick.set(view.getUint32(at, true), new DataView(bytes.buffer, bytes.byteOffset + at + 8, length));
      at += 8 + length;
    }
  }

  /**
   * @param {number} tick
   * @param {number | null} car Null for all of them.
   */
  shapes(tick, car) {
    const view = this.#byTick.get(tick);
    return view ? unpack(view, car) : [];
  }
}

/**
 * @param {DataView} view
 * @param {number | null} car
 */
function unpack(view, car) {
  /** @type {Shape[]} */
  const shapes = [];
  /** @type {Pen | null} Null while the shapes are of another car. */
  let pen = null;
  for (let at = 0; at < view.byteLength;) {
    const kind = view.getUint8(at++);
    const start = at;
    at += kind === Kind.pen ? 6 : 4 * NUMBERS[kind];
    const length = kind === Kind.line || kind === Kind.circle ? 0 : view.getUint16((at += 2) - 2, true);
    /** @type {boolean} */
    const wanted = kind === Kind.pen ? car === null || car === view.getUint8(start) : pen !== null;
    /** @type {string} */
    const text = wanted && length ? decoder.decode(new Uint8Array(view.buffer, view.byteOffset + at, length)) : "";
    at += length;
    if (kind === Kind.pen) {
      pen = wanted ? { car: view.getUint8(start), colour: view.getUint32(start + 2, true), layer: text } : null;
    } else if (pen) {
      const numbers = [];
      for (let index = 0; index < NUMBERS[kind]; index++) numbers.push(view.getFloat32(start + 4 * index, true));
      shapes.push({ pen, kind, numbers, text });
    }
  }
  return shapes;
}
