// The button with which a learner in a class asks for help.
//
// Only the class server knows whether the hand is up: the instructor, a terminal or another tab may change it.
/* exported addHandButton */
"use strict";

const HAND_INTERVAL_MS = 3_000;
const REMOVED = "Your instructor removed you from the board. Ask them to restore you.";

/**
 * @param {Api} api
 * @param {HTMLElement} bar
 */
function addHandButton(api, bar) {
  const problem = make("div", { class: "wb-banner", role: "alert", hidden: "" });
  const hand = button("Raise hand", "hand", toggle);
  let isRaised = false;
  let wasRemoved = false;
  /** Counts requests, so that a slow reply cannot undo a later one. */
  let newest = 0;
  let timer = 0;

  /** @param {boolean} raised */
  function showHand(raised) {
    if (raised === isRaised) return;
    isRaised = raised;
    hand.textContent = raised ? "Lower hand" : "Raise hand";
    announce(raised ? "Your hand is up." : "Your hand is down.");
  }

  /** @param {string | null} text */
  function showProblem(text) {
    problem.hidden = text === null;
    if (problem.textContent !== (text ?? "")) problem.replaceChildren(make("p", {}, text ?? ""));
  }

  function askLater() {
    clearTimeout(timer);
    timer = setTimeout(ask, HAND_INTERVAL_MS);
  }

  async function ask() {
    if (document.hidden) return;
    const turn = ++newest;
    /** @type {Standing | null | undefined} */
    const standing = await api.get("standing").catch(() => undefined);
    if (turn !== newest) return;
    askLater();
    // With no reply, the button shows what the server said last.
    if (standing === undefined) return;
    document.body.classList.toggle("wb-in-class", standing !== null);
    showHand(standing?.hand_raised ?? false);
    // An error stays until the next try, or the learner might think that their hand went up.
    if (standing?.removed) showProblem(REMOVED);
    else if (wasRemoved) showProblem(null);
    wasRemoved = standing?.removed ?? false;
  }

  async function toggle() {
    const raised = !isRaised;
    clearTimeout(timer);
    newest += 1;
    try {
      await api.post("hand", { raised, note: find("main h1").textContent });
      showHand(raised);
      showProblem(null);
    } catch (error) {
      showProblem(`Your hand was not ${raised ? "raised" : "lowered"}: ${explain(error)}`);
    }
    newest += 1;
    askLater();
  }

  (bar.querySelector(".wb-actions") ?? bar).append(hand);
  bar.append(problem);
  document.addEventListener("visibilitychange", ask);
  ask();
}
