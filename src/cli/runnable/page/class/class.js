// Starts what a page does in a class: it asks the learner to join, and then reports their checks.

import { checks } from "../exercise.js";
import { store } from "../store.js";
import { work } from "../work.js";
import { joinedKey } from "./membership.js";
import { ClassPanel } from "./panel.js";
import { queueReport } from "./queue.js";
import { sender } from "./sender.js";
import { startStatus } from "./status.js";

/** @param {HTMLElement} actions The place for the bar's buttons. */
export function startClass(actions) {
  const isWorkPage = document.getElementById("wb-transfer") !== null;
  const panel = new ClassPanel(isWorkPage);
  if (isWorkPage) find("main").append(panel.element);
  else find(".wb-bar").after(panel.element);
  startStatus(actions);

  checks.addEventListener("checked", (event) => {
    if (!joinedKey()) return;
    const { exercise, source, verdict } = /** @type {CustomEvent} */ (event).detail;
    const { diagnosis, message } = verdict;
    queueReport({ exercise, source, diagnosis, message, made_at_micros: Date.now() * 1000, before_joining: false });
    sender.send();
  });
  store.addEventListener("change", () => sender.dispatchEvent(new Event("change")));
  work.addEventListener("progress", () => panel.refresh());
  // A browser slows the timers of a tab that is not in front.
  window.addEventListener("focus", () => sender.send());
  sender.send();
}
