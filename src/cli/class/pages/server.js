// Talks to the class server. Every address is under the page's own, which holds the token.

import { find, show } from "./dom.js";

const POLL_MS = 2000;
const PATIENCE_MS = 8000;
const FORBIDDEN = 403;

class WrongLink extends Error {}

/**
 * Throws an error whose message is fit to show.
 * @param {string} path
 * @param {object} [change] With one, the request is a POST.
 * @returns {Promise<any>}
 */
export async function ask(path, change) {
  const post = change && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(change) };
  const request = fetch(`${location.pathname}/${path}`, { ...post, signal: AbortSignal.timeout(PATIENCE_MS) });
  const response = await request.catch(() => Promise.reject(new Error("the class server cannot be reached")));
  if (response.status === FORBIDDEN) throw new WrongLink("this link is not for the class that is running");
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Draws the page's data for as long as it is open, and says when what it shows is old.
 * @param {(data: any) => void} draw
 * @returns {() => Promise<void>} Asks again at once.
 */
export function keepDrawing(draw) {
  let [timer, newest, drawnAt] = [0, 0, ""];

  /** @param {string} trouble */
  function say(trouble) {
    show("trouble", trouble && drawnAt ? `${trouble} This is the class as it was at ${drawnAt}.` : trouble || null);
    find("page", HTMLElement).classList.toggle("stale", trouble !== "");
  }

  async function poll() {
    clearTimeout(timer);
    const turn = ++newest;
    const reply = await ask("data").catch((why) => (why instanceof Error ? why : new Error()));
    // A slow reply must not undo a later one.
    if (turn !== newest) return;
    timer = setTimeout(poll, POLL_MS);
    if (reply instanceof WrongLink) {
      say("This link is not for the class that is running. Open the one that the server printed.");
    } else if (reply instanceof Error) {
      say("The class server cannot be reached. Trying again.");
    } else {
      drawnAt = new Date().toLocaleTimeString([], { timeStyle: "short" });
      say("");
      draw(reply);
    }
  }

  // Browsers slow the timers of a hidden tab.
  document.addEventListener("visibilitychange", () => document.hidden || poll());
  poll();
  return poll;
}
