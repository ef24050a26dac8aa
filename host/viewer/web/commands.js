// What the user can ask for, by key or by button, and the buttons' states.

import { involves } from "./commentary.js";
import { byId, find, make, setText } from "./dom.js";
import { SPEEDS } from "./playback.js";
import { MARKS } from "./timeline.js";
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
/** How long the pointer rests before the broadcast hides its controls, ms. */
const IDLE_TIME = 2500;
/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

export class Commands {
  #speed = find("rate", HTMLSelectElement);
  #commands;
  /** Whether the focus was last moved by the keyboard. Only then may the control that has it take keys. */
  #isTabbing = false;

  /**
   * @param {Show} show
   * @param {Sound} sound
   * @param {Wheel} wheel
   */
  constructor(show, sound, wheel) {
    this.#commands = [...timeCommands(show), ...viewCommands(show, sound)];
    for (const { key, help, run, button } of this.#commands) {
      const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
      byId("keys").append(make("div", "", make("kbd", "", name), make("span", "", help)));
      if (button) Object.assign(byId(button), { title: `${help} (${name})`, ariaLabel: help, onclick: run });
    }
    this.#speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
    this.#speed.addEventListener("change", () => (show.playback.speed = Number(this.#speed.value)));
    addEventListener("keydown", (event) => this.#press(event, wheel));
    addEventListener("pointerdown", () => (this.#isTabbing = false));
    for (const button of document.querySelectorAll(".close")) {
      button.addEventListener("click", () => button.closest("section")?.setAttribute("hidden", ""));
    }
    hideWhenIdle();
    for (const kind of ["keydown", "click", "change", "resize"]) addEventListener(kind, () => show.version++);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Wheel} wheel
   */
  #press(event, wheel) {
    this.#isTabbing = event.key === "Tab" || (this.#isTabbing && event.key !== "Escape");
    const controls = event.key === " " ? "select, button, [type=checkbox]" : event.key.length > 1 && "select";
    const isForControl =
      this.#isTabbing && controls && event.target instanceof Element && event.target.matches(controls);
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl) return;
    const key = keyOf(event).replace("=", "+");
    const command = this.#commands.find((each) => each.key === key);
    if (!this.#isTabbing && event.target instanceof HTMLElement) event.target.blur();
    if (wheel.press(event)) {
      event.preventDefault();
    } else if (command) {
      event.preventDefault();
      command.run();
    } else if (key === "Escape") {
      byId(byId("help").hidden ? "result" : "help").hidden = true;
    }
  }

  /** @param {Show} show */
  draw({ playback, film, human, director }) {
    for (const { button, isOn } of this.#commands) {
      if (button && isOn) byId(button).ariaPressed = String(isOn());
    }
    if (this.#speed.value !== String(playback.speed)) this.#speed.value = String(playback.speed);
    setText(byId("live"), film.outcome ? "End" : "Live");
    byId("sound").hidden = film.scene.cars[0].engine === null;
    byId("show-broadcast").hidden = human !== null && !film.outcome;
    // With `:has()` in their place, every change of a text would restyle the panels.
    document.body.classList.toggle("shows-result", !byId("result").hidden);
    document.body.classList.toggle("shows-tools", !director && !(byId("charts").hidden && byId("debugger").hidden));
  }
}

/** Marks the page while the pointer rests, for the broadcast to hide its controls. */
function hideWhenIdle() {
  let timer = 0;
  const wake = () => {
    clearTimeout(timer);
    document.body.classList.remove("idle");
    timer = setTimeout(() => document.body.classList.add("idle"), IDLE_TIME);
  };
  for (const kind of ["pointermove", "pointerdown"]) addEventListener(kind, wake);
  wake();
}

/**
 * @param {Show} show
 * @returns {Command[]}
 */
function timeCommands(show) {
  const { playback } = show;
  const after = (/** @type {number} */ seconds, tick = playback.tick) => Math.round(show.film.tickAfter(tick, seconds));
  const marks = () => {
    const marked = show.film.moments.filter((moment) => MARKS[moment.kind] && involves(moment, show.car));
    return marked.map((moment) => after(-RUN_UP, moment.tick));
  };
  const toNext = () => playback.seek(marks().find((tick) => tick > playback.tick) ?? playback.tick);
  const toPrevious = () => playback.seek(marks().findLast((tick) => tick < after(-1)) ?? 0);
  const isPlaying = () => playback.playing && !playback.isAtEnd;
  return [
    { key: " ", help: "Play or pause", button: "play", run: () => playback.toggle(), isOn: isPlaying },
    { key: ",", help: "A tick back", button: "step-back", run: () => playback.step(-1) },
    { key: ".", help: "A tick on", button: "step-on", run: () => playback.step(1) },
    { key: "[", help: "Slower", run: () => playback.changeSpeed(-1) },
    { key: "]", help: "Faster", run: () => playback.changeSpeed(1) },
    { key: "ArrowLeft", help: `${JUMP} s back`, run: () => playback.seek(after(-JUMP)) },
    { key: "ArrowRight", help: `${JUMP} s on`, run: () => playback.seek(after(JUMP)) },
    { key: "j", help: "The car's previous mark", run: toPrevious },
    { key: "k", help: "The car's next mark", run: toNext },
    { key: "Home", help: "To the start", run: () => playback.seek(0) },
    {
      key: "End",
      help: "To the latest tick, or the result",
      button: "live",
      run: () => {
        playback.goLive();
        if (playback.isAtEnd) byId("result").hidden = false;
      },
      isOn: () => playback.isLive && playback.playing,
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
    run: () => show.setView(camera.mode === name && ["follow", "chase"].includes(name) ? "free" : name),
    isOn: () => camera.mode === name,
  });
  const panel = (/** @type {string} */ id) => ({
    button: `show-${id}`,
    run: () => (byId(id).hidden = !byId(id).hidden),
    isOn: () => !byId(id).hidden,
  });
  const choose = (/** @type {number} */ places) => {
    show.car = show.order[show.order.indexOf(show.car) + places] ?? show.car;
    show.director?.stayWith(show.car);
  };
  return [
    { key: "ArrowUp", help: "Choose the car ahead", run: () => choose(-1) },
    { key: "ArrowDown", help: "Choose the car behind", run: () => choose(1) },
    { key: "o", help: "The whole track", ...mode("overview") },
    { key: "f", help: "Follow the chosen car", ...mode("follow") },
    { key: "r", help: "Follow, and turn with it", ...mode("chase") },
    { key: "v", help: "3D, from behind the car", ...mode("behind") },
    { key: "t", help: "3D, from the trackside", ...mode("trackside") },
    {
      key: "b",
      help: "The broadcast, for an audience",
      button: "show-broadcast",
      run: () => show.setBroadcast(!show.director),
      isOn: () => show.director !== null,
    },
    { key: "+", help: "Zoom in", run: () => camera.zoom(1.3) },
    { key: "-", help: "Zoom out", run: () => camera.zoom(1 / 1.3) },
    { key: "c", help: "Charts", ...panel("charts") },
    { key: "d", help: "Drawing and log", ...panel("debugger") },
    { key: "s", help: "Engine sound", button: "sound", run: () => sound.toggle(), isOn: () => sound.isOn },
    { key: "?", help: "These keys", ...panel("help") },
  ];
}
