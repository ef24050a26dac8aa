// The chosen car's engine note, synthesised from its speed and its cylinders.

import { Flag } from "./frames.js";

/** @import { Show } from "./show.js" */

/** How quickly the sound follows the engine, s. */
const RESPONSE = 0.02;

export class Sound {
  /** @type {{context: AudioContext, note: OscillatorNode, muffler: BiquadFilterNode, volume: GainNode} | null} */
  voice = null;
  isOn = false;
  #cylinders = 0;

  /** Browsers make no sound before a click or a key, so the voice is made only here. */
  toggle() {
    this.isOn = !this.isOn;
    if (this.voice) return;
    const context = new AudioContext();
    const [note, muffler] = [new OscillatorNode(context), new BiquadFilterNode(context, { Q: 2 })];
    const volume = new GainNode(context, { gain: 0 });
    note.connect(muffler).connect(volume).connect(context.destination);
    note.start();
    this.voice = { context, note, muffler, volume };
  }

  /** @param {Show} show */
  update({ film, frames, car, playback }) {
    const [{ engine }, frame] = [film.scene.cars[car], frames[car]];
    if (!this.voice || !engine || !frame) return;
    const { context, note, muffler, volume } = this.voice;
    if (this.#cylinders !== engine.cylinders) note.setPeriodicWave(waveOf(context, engine.cylinders));
    this.#cylinders = engine.cylinders;
    // A four-stroke engine repeats itself every two turns.
    const cycles = Math.max(1, frame.rpm + frame.wobble) / 120;
    const load = Math.max(0, frame.pedal);
    const runs = playback.playing && !playback.isAtEnd && playback.speed <= 2 && !document.hidden;
    const isHeard = this.isOn && runs && !(frame.flags & (Flag.stalled | Flag.retired));
    note.frequency.setTargetAtTime(cycles, context.currentTime, RESPONSE);
    muffler.frequency.setTargetAtTime(
      300 + cycles * engine.cylinders * (1.5 + 4 * load),
      context.currentTime,
      RESPONSE,
    );
    volume.gain.setTargetAtTime(isHeard ? 0.1 + 0.12 * load : 0, context.currentTime, RESPONSE);
  }
}

/**
 * One cycle of the engine. The firings are the loud harmonics, and the rest is their unevenness.
 * @param {AudioContext} context
 * @param {number} cylinders
 */
function waveOf(context, cylinders) {
  const strengths = Array.from({ length: 10 * cylinders }, (_, harmonic) => {
    const share = harmonic % cylinders === 0 ? 1 : harmonic % (cylinders / 2) === 0 ? 0.45 : 0.14;
    return harmonic && share / Math.max(1, harmonic / cylinders);
  });
  const [real, imag] = [Math.cos, Math.sin].map((part) => strengths.map((strength, at) => strength * part(at * at)));
  return new PeriodicWave(context, { real, imag });
}
