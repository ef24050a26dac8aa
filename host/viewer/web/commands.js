// What the user can ask for, by key or by button, and the buttons' states.

import { byId, find, make, setText } from "./dom.js";
import { SPEEDS } from "./playback.js";
import { MARKS, involves } from "./timeline.js";
import { keyOf } from "./wheel.js";

/** @import { Mode } from "./camera.js" */
/** @import { Show } from "./show.js" */
/** @import { Sound } from "./sound.js" */
/** @import { Wheel } from "./wheel.js" */

/**
 * @typedef {object} Command
 * @property {string} key
 * @property {string} help
 * @property {() => unknown} run
 * @property {string} [button] The id of its button.
 * @property {() => boolean} [isOn]
 */

/** How far the arrow keys jump, and how long before a mark a jump to it lands, s. */
const [JUMP, RUN_UP] = [5, 1.5];
/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

export class Commands {
  #speed = find("rate", HTMLSelectElement);
  #commands;

  /**
   * @param {Show} show
   * @param {Sound} sound
   * @param {Wheel} wheel
   */
  constructor(show, sound, wheel) {
    this.#commands = [...timeCommands(show), ...viewCommands(show, sound)];
    for (const { key, help, run, button } of this.#commands) {
      const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
      byId("keys").append(make("div", "", make("kbd", "", name), help));
      if (button) Object.assign(byId(button), { title: `${help} (${name})`, ariaLabel: help, onclick: run });
    }
    this.#speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
    this.#speed.addEventListener("change", () => (show.playback.speed = Number(this.#speed.value)));
    addEventListener("keydown", (event) => this.#press(event, wheel));
    // A control that kept the focus after a click would take the keys for itself.
    addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && target.blur());
    addEventListener("click", ({ detail }) => {
      const focused = document.activeElement;
      if (detail > 0 && focused instanceof HTMLElement && !(focused instanceof HTMLSelectElement)) focused.blur();
    });
    for (const kind of ["keydown", "click", "change", "resize"]) addEventListener(kind, () => show.version++);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Wheel} wheel
   */
  #press(event, wheel) {
    const controls = event.key === " " ? "select, button, [type=checkbox]" : "select";
    const isForControl = event.target instanceof Element && event.target.matches(controls);
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl) return;
    const key = keyOf(event).replace("=", "+");
    const command = this.#commands.find((each) => each.key === key);
    if (wheel.press(event)) {
      event.preventDefault();
    } else if (command) {
      event.preventDefault();
      command.run();
    } else if (key === "Escape") {
      byId("help").hidden = true;
    }
  }

  /** @param {Show} show */
  draw({ playback, film }) {
    for (const { button, isOn } of this.#commands) {
      if (button && isOn) byId(button).ariaPressed = String(isOn());
    }
    if (this.#speed.value !== String(playback.speed)) this.#speed.value = String(playback.speed);
    setText(byId("live"), film.outcome ? "End" : "Live");
    byId("sound").hidden = film.scene.cars[0].engine === null;
  }
}

/**
 * @param {Show} show
 * @returns {Command[]}
 */
function timeCommands(show) {
  const { playback } = show;
  const ticks = (/** @type {number} */ seconds) => Math.round(seconds / show.film.scene.tickLength);
  const marks = () => {
    const marked = show.film.moments.filter((moment) => MARKS[moment.kind] && involves(moment, show.car));
    return marked.map((moment) => moment.tick - ticks(RUN_UP));
  };
  const toNext = () => playback.seek(marks().find((tick) => tick > playback.tick) ?? playback.tick);
  const toPrevious = () => playback.seek(marks().findLast((tick) => tick < playback.tick - ticks(1)) ?? 0);
  const isPlaying = () => playback.playing && !playback.isAtEnd;
  return [
    { key: " ", help: "Play or pause", button: "play", run: () => playback.toggle(), isOn: isPlaying },
    { key: ",", help: "A tick back", button: "step-back", run: () => playback.step(-1) },
    { key: ".", help: "A tick on", button: "step-on", run: () => playback.step(1) },
    { key: "[", help: "Slower", run: () => playback.changeSpeed(-1) },
    { key: "]", help: "Faster", run: () => playback.changeSpeed(1) },
    { key: "ArrowLeft", help: `${JUMP} s back`, run: () => playback.seek(playback.tick - ticks(JUMP)) },
    { key: "ArrowRight", help: `${JUMP} s on`, run: () => playback.seek(playback.tick + ticks(JUMP)) },
    { key: "j", help: "The car's previous mark", run: toPrevious },
    { key: "k", help: "The car's next mark", run: toNext },
    { key: "Home", help: "To the start", run: () => playback.seek(0) },
    {
      key: "End",
      help: "To the latest tick",
      button: "live",
      run: () => playback.seek(Infinity),
      isOn: () => playback.isLive,
    },
  ];
}

/**
 * @param {Show} show
 * @param {Sound} sound
 * @returns {Command[]}
 */
function viewCommands(show, sound) {
  const { camera } = show;
  const mode = (/** @type {Mode} */ name) => ({
    button: name,
    run: () => (camera.mode = camera.mode === name && name !== "overview" ? "free" : name),
    isOn: () => camera.mode === name,
  });
  const panel = (/** @type {string} */ id) => ({
    button: `show-${id}`,
    run: () => (byId(id).hidden = !byId(id).hidden),
    isOn: () => !byId(id).hidden,
  });
  const choose = (/** @type {number} */ places) => {
    show.car = show.order[show.order.indexOf(show.car) + places] ?? show.car;
  };
  return [
    { key: "ArrowUp", help: "Choose the car ahead", run: () => choose(-1) },
    { key: "ArrowDown", help: "Choose the car behind", run: () => choose(1) },
    { key: "o", help: "The whole track", ...mode("overview") },
    { key: "f", help: "Follow the chosen car", ...mode("follow") },
    { key: "r", help: "Follow, and turn with it", ...mode("chase") },
    { key: "+", help: "Zoom in", run: () => camera.zoom(1.3) },
    { key: "-", help: "Zoom out", run: () => camera.zoom(1 / 1.3) },
    { key: "c", help: "Charts", ...panel("charts") },
    { key: "d", help: "Drawing and log", ...panel("debugger") },
    { key: "s", help: "Engine sound", button: "sound", run: () => sound.toggle(), isOn: () => sound.isOn },
    { key: "?", help: "These keys", ...panel("help") },
  ];
}
