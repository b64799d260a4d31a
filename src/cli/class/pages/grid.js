// The table of learners by exercises.

/** @import { Board, Exercise, Learner } from "./types.js" */
/** @import { Roster } from "./roster.js" */
import { element, find, show } from "./dom.js";
import { plain, solvedCount, workOn } from "./roster.js";
import { count, duration } from "./words.js";

const alphabet = new Intl.Collator(undefined, { numeric: true });

/** @type {Record<string, (a: Learner, b: Learner) => number>} */
const ORDERS = {
  name: (a, b) => alphabet.compare(a.name, b.name),
  behind: (a, b) => solvedCount(a) - solvedCount(b),
  ahead: (a, b) => solvedCount(b) - solvedCount(a),
};

/**
 * The keyboard reaches each answer through the learner's name, so these are not tab stops.
 * @param {Learner} learner
 * @param {Exercise} exercise
 */
function cell(learner, { id }) {
  const work = workOn(learner, id);
  if (!work) return element("td", { "data-key": id });
  const label = `${id}: ${work.solved ? "solved" : work.diagnosis}, ${count(work.checks, "check")}`;
  const looks = { class: `mark ${work.solved ? "solved" : "trying"}`, title: label, "aria-label": label };
  const attributes = { ...looks, tabindex: -1, "data-learner": learner.id, "data-exercise": id };
  return element("td", { "data-key": id }, element("button", attributes, work.solved ? "✓" : String(work.checks)));
}

/**
 * @param {Learner} learner
 * @param {number} now
 */
function lastCheck({ has_left, last_check_at }, now) {
  if (has_left) return "has left";
  return last_check_at === null ? "none" : `${duration(now - last_check_at)} ago`;
}

/**
 * @param {Board} board
 * @param {Roster} roster
 */
export function drawGrid(board, roster) {
  const search = plain(find("search", HTMLInputElement).value);
  const showAll = find("all", HTMLInputElement).checked;
  const exercises = board.exercises.filter(({ solved, trying }) => showAll || solved + trying > 0);
  const learners = board.learners
    .filter((learner) => plain(`${learner.name}#${learner.id}`).includes(search))
    .sort(ORDERS[find("order", HTMLSelectElement).value]);

  const heading = (/** @type {Exercise} */ { id, title, solved, trying }) =>
    element(
      "th",
      { scope: "col", title: `${title}: ${solved} solved, ${trying} trying`, "data-key": id },
      element("span", { class: "upright" }, id),
      element("span", { class: "total" }, String(solved)),
    );
  show(
    "columns",
    element("th", { scope: "col" }, "Learner"),
    element("th", { scope: "col", class: "last-check" }, "Last check"),
    element("th", { scope: "col" }, element("span", { class: "upright" }, "Solved")),
    ...exercises.map(heading),
  );

  const row = (/** @type {Learner} */ learner) =>
    element(
      "tr",
      { "data-key": learner.id },
      element("th", { scope: "row" }, roster.button(learner)),
      element("td", { class: "last-check" }, lastCheck(learner, board.now)),
      element("td", { class: "total" }, String(solvedCount(learner))),
      ...exercises.map((exercise) => cell(learner, exercise)),
    );
  show("rows", ...learners.map(row));
  find("grid", HTMLElement).hidden = learners.length === 0;
  const why = board.learners.length ? "No learner has that name." : "Nobody has joined yet. Give learners the join link.";
  show("no-rows", learners.length ? null : why);
}
