// Empties the queue, and then asks the server how the learner stands. It does so every few seconds.

import { joinedKey } from "./membership.js";
import { forgetHand, forgetReport, waitingHand, waitingReports } from "./queue.js";
import { ask } from "./server.js";

const EVERY_MS = 3000;
const MOST_AGE_SECONDS = 2 ** 32 - 1;

/** Fires "change" when anything about the class may have changed, and "refused" with words in `detail`. */
class Sender extends EventTarget {
  /**
   * What the server last said. It is never stored, since the instructor can change it.
   * @type {Standing | null}
   */
  standing = null;
  /**
   * Why the last round did not end, if it did not.
   * @type {import("./server.js").Cause | null}
   */
  obstacle = null;
  #isBusy = false;
  #isWantedAgain = false;
  #timer = 0;

  /** Call it after any change to the queue or to the membership. */
  async send() {
    this.dispatchEvent(new Event("change"));
    this.#isWantedAgain = true;
    if (this.#isBusy) return;
    this.#isBusy = true;
    clearTimeout(this.#timer);
    while (this.#isWantedAgain) {
      this.#isWantedAgain = false;
      this.obstacle = await this.#round();
    }
    this.#isBusy = false;
    this.#timer = setTimeout(() => this.send(), EVERY_MS);
    this.dispatchEvent(new Event("change"));
  }

  /** It stops at the first request that may go through later, so that reports arrive in order. */
  async #round() {
    const key = joinedKey();
    if (!key) return (this.standing = null);
    const hand = waitingHand();
    const handsObstacle = hand && (await this.#deliver("/hand", key, hand, "Your hand"));
    if (handsObstacle) return handsObstacle;
    const obstacle = await this.#askStanding(key);
    // Only now, or the button would show the hand's old state for a moment.
    forgetHand(hand);
    return obstacle ?? this.#sendReports(key);
  }

  /** @param {string} key */
  async #askStanding(key) {
    const answered = await ask("/standing", key);
    if (answered.failure) return answered.failure.cause;
    this.standing = answered.reply;
    return null;
  }

  /** @param {string} key */
  async #sendReports(key) {
    for (const report of waitingReports()) {
      if (joinedKey() !== key) break;
      const age = Math.floor((Date.now() - report.made_at_micros / 1000) / 1000);
      const aged = { ...report, age_seconds: Math.min(Math.max(age, 0), MOST_AGE_SECONDS) };
      const obstacle = await this.#deliver("/reports", key, aged, `Your check of ${report.exercise}`);
      if (obstacle) return obstacle;
      forgetReport(report);
    }
    return null;
  }

  /**
   * Gives null once the server has answered for good, with a yes or a no.
   * @param {string} path
   * @param {string} key
   * @param {object} body
   * @param {string} what
   */
  async #deliver(path, key, body, what) {
    const { failure } = await ask(path, key, body);
    if (failure?.cause !== "refused") return failure?.cause ?? null;
    const detail = `${what} did not reach the board: ${failure.reason}.`;
    this.dispatchEvent(new CustomEvent("refused", { detail }));
    return null;
  }
}

export const sender = new Sender();
