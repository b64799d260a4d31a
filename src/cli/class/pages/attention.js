// The three lists that say where to go next: hands, who is stuck, and shared failures.

/** @import { Board, Learner } from "./types.js" */
/** @import { Roster } from "./roster.js" */
import { element, show } from "./dom.js";
import { workOn } from "./roster.js";
import { count, duration } from "./words.js";

const LONG_SECONDS = 5 * 60;
const TOO_LONG_SECONDS = 10 * 60;

/** @param {number} seconds */
function wait(seconds) {
  const level = seconds >= TOO_LONG_SECONDS ? "too-long" : seconds >= LONG_SECONDS ? "long" : "";
  return element("span", { class: `wait ${level}` }, duration(seconds));
}

/**
 * @param {string} id
 * @param {HTMLElement[]} items
 * @param {string} otherwise
 */
function list(id, items, otherwise) {
  show(`${id}-count`, items.length ? String(items.length) : null);
  show(id, ...(items.length ? items : [element("li", { class: "none" }, otherwise)]));
}

/** @param {Learner} learner */
function latestFailure(learner) {
  const work = workOn(learner, learner.current_exercise ?? "");
  return work?.diagnosis ? `${work.diagnosis} in ${learner.current_exercise}` : null;
}

/**
 * Why a learner needs help, if they do.
 * @param {Learner} learner
 * @param {number} now
 */
function need(learner, now) {
  const { stuck, idle_since, last_check_at } = learner;
  if (stuck) {
    const failing = `${stuck.diagnosis} in ${stuck.exercise}, ${count(stuck.checks, "check")}`;
    const quiet = stuck.reason === "quiet" ? `, then quiet for ${duration(now - (last_check_at ?? now))}` : "";
    return { learner, since: stuck.since, why: failing + quiet };
  }
  if (idle_since === null) return null;
  const why = last_check_at === null ? "no check yet, while the room is working" : "quiet, while the room is working";
  return { learner, since: idle_since, why };
}

/**
 * @param {Board} board
 * @param {Roster} roster
 */
export function drawHands(board, roster) {
  const raised = board.learners.flatMap((learner) => (learner.hand ? [{ learner, ...learner.hand }] : []));
  raised.sort((a, b) => a.since - b.since);
  const items = raised.map(({ learner, since, note }) => {
    const failing = latestFailure(learner);
    const label = `Lower the hand of ${roster.spoken(learner)}`;
    return element(
      "li",
      { class: "person", "data-key": learner.id },
      element(
        "div",
        {},
        roster.button(learner),
        note ? element("p", { class: "note" }, element("bdi", {}, note)) : null,
        failing ? element("p", {}, failing) : null,
      ),
      wait(board.now - since),
      element("button", { class: "action", "data-lower": learner.id, "aria-label": label }, "Lower"),
    );
  });
  list("hands", items, "No hand is up.");
  document.title = `${raised.length ? `(${raised.length}) ` : ""}Class board`;
}

/**
 * @param {Board} board
 * @param {Roster} roster
 */
export function drawStuck(board, roster) {
  const stuck = board.learners.flatMap((learner) => need(learner, board.now) ?? []);
  stuck.sort((a, b) => a.since - b.since);
  const items = stuck.map(({ learner, since, why }) =>
    element(
      "li",
      { class: "person", "data-key": learner.id },
      element("div", {}, roster.button(learner), element("p", {}, why)),
      wait(board.now - since),
    ),
  );
  list("stuck", items, "Nobody is stuck.");
}

/**
 * @param {Board} board
 * @param {Roster} roster
 */
export function drawFailures(board, roster) {
  const items = board.failures.map(({ exercise, diagnosis, learners, recent }) => {
    const lately = `, ${recent || "none"} in the last hour`;
    const people = element("strong", {}, `${count(learners.length, "person", "people")}:`);
    const names = learners
      .flatMap((id) => roster.byId.get(id) ?? [])
      .map((learner) => element("li", { "data-key": learner.id }, roster.button(learner, exercise)));
    return element(
      "li",
      { "data-key": `${exercise} ${diagnosis}` },
      element(
        "details",
        {},
        element(
          "summary",
          {},
          people,
          " ",
          element("bdi", { class: "diagnosis" }, diagnosis),
          ` in ${exercise}`,
          recent < learners.length ? element("span", { class: "recent" }, lately) : null,
        ),
        element("ul", { class: "names" }, ...names),
      ),
    );
  });
  list("failures", items, "No check is failing.");
}
