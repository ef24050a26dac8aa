// Where races come from: the server, or the page itself when it is an export.

/** @import { Bulletin, Link } from "./types.js" */

/**
 * What the page has of a run; run 0 asks for the newest.
 * @typedef {{run: number, ticks: number, moments: number | null, complete: boolean}} Known
 * @typedef {Server | Export} Source
 */

export class Server {
  live = true;
  #base = location.pathname.replace(/\/?$/, "/");

  /**
   * Answers when there is news, or after a second.
   * @param {Known} known
   * @returns {Promise<Bulletin>}
   */
  async news(known) {
    return (await this.#ask("news", known)).json();
  }

  /**
   * A part of a run's film, from byte `from` on.
   * @param {number} run
   * @param {string} name
   * @param {number} from
   */
  async part(run, name, from) {
    return new Uint8Array(await (await this.#ask(`part/${run}/${name}/${from}`)).arrayBuffer());
  }

  /** @returns {Promise<Link | null>} */
  async link() {
    return null;
  }

  /** @param {object} wish What the page asks of the race. */
  async wish(wish) {
    await (await this.#ask("wish", wish)).text();
  }

  /**
   * @param {string} path
   * @param {object} [body]
   */
  async #ask(path, body) {
    const response = await fetch(this.#base + path, body && { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }
}

export class Export {
  live = false;

  /** @returns {Promise<Bulletin>} */
  async news() {
    return { run: 1, latest: 1, paced: false, human: null, notice: "", news: await this.#json("news") };
  }

  /** @returns {Promise<Link | null>} */
  link() {
    return this.#json("link");
  }

  /** @param {string} name */
  async #json(name) {
    return JSON.parse(new TextDecoder().decode(await this.part(1, name, 0)) || "null");
  }

  /**
   * @param {number} _run
   * @param {string} name
   * @param {number} from
   */
  async part(_run, name, from) {
    const text = document.getElementById(`part-${name}`)?.textContent;
    if (!text) return new Uint8Array();
    const letters = atob(text);
    const packed = new Uint8Array(letters.length);
    for (let at = 0; at < letters.length; at++) packed[at] = letters.charCodeAt(at);
    const inflated = new Response(packed).body?.pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(inflated).arrayBuffer(), from);
  }

  async wish() {}
}

/** @returns {Source} */
export function findSource() {
  return document.getElementById("part-news") ? new Export() : new Server();
}
