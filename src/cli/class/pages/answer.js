// The dialog with a learner's latest code and what its check said.
//
// The board refreshes behind it. A newer check replaces the one shown only if that disturbs nobody: once the
// instructor has scrolled or selected something, a button offers it instead. A failed request takes nothing away.

/** @import { Answer, Board, Learner } from "./types.js" */
/** @import { Roster } from "./roster.js" */
import { element, find, show } from "./dom.js";
import { workOn } from "./roster.js";
import { ask } from "./server.js";
import { count, duration } from "./words.js";

const dialog = find("answer", HTMLDialogElement);
const newer = find("newer", HTMLButtonElement);

/**
 * What the dialog is open on. A reply that comes for an earlier view is dropped.
 * @typedef {object} View
 * @property {number} learner
 * @property {string} exercise Empty for the one that they are on.
 * @property {{ answer: Answer, checks: number } | null} shown
 * @property {boolean} isFetching
 */

/** @type {View} */
let view = { learner: 0, exercise: "", shown: null, isFetching: false };

export function learnerInDialog() {
  return view.learner;
}

/**
 * @param {number} learner
 * @param {string} exercise
 */
export function openAnswer(learner, exercise) {
  view = { learner, exercise, shown: null, isFetching: false };
  drawCode(null, "Loading…");
  if (!dialog.open) dialog.showModal();
}

export function showNewer() {
  openAnswer(view.learner, view.exercise);
  find("close", HTMLElement).focus();
}

/**
 * @param {Answer | null} answer
 * @param {string} otherwise
 */
function drawCode(answer, otherwise = "") {
  const message = answer?.message ?? otherwise;
  const cited = new Set([...message.matchAll(/(?:kernel\.cu|answer\.rs)[:(](\d+)/g)].map((match) => Number(match[1])));
  const lines = answer?.source.replace(/\n$/, "").split("\n") ?? [];
  show("finding", message);
  find("finding", HTMLElement).className = !answer ? "" : answer.diagnosis === null ? "solved" : "failed";
  show("source", ...lines.map((line, at) => element(cited.has(at + 1) ? "mark" : "span", {}, `${line}\n`)));
  find("source", HTMLElement).hidden = !answer;
}

function isBeingRead() {
  const hasScrolled = dialog.scrollTop > 0 || find("source", HTMLElement).scrollLeft > 0;
  return view.shown !== null && (hasScrolled || getSelection()?.type === "Range");
}

/** @param {number} checks How many the board knows of. */
async function fetchCode(checks) {
  const asking = view;
  asking.isFetching = true;
  const answer = await ask(`learners/${asking.learner}/exercises/${asking.exercise}`).catch(() => null);
  asking.isFetching = false;
  if (asking !== view || isBeingRead()) return;
  if (answer) view.shown = { answer, checks };
  drawCode(view.shown?.answer ?? null, "The class server cannot be reached. Trying again.");
}

/** @param {number} now */
function drawWhen(now) {
  if (!view.shown) return show("when");
  const { answer, checks } = view.shown;
  show("when", answer.before_joining ? "Solved before joining." : `Check ${checks}, ${duration(now - answer.at)} ago.`);
}

/**
 * @param {Learner} learner
 * @param {string} id
 */
function choice(learner, id) {
  const work = workOn(learner, id);
  const looks = { class: work?.solved ? "solved" : "trying", "aria-pressed": String(id === view.exercise) };
  const attributes = { ...looks, "data-key": id, "data-learner": learner.id, "data-exercise": id };
  return element("button", { ...attributes, title: count(work?.checks ?? 0, "check") }, work?.solved ? `✓ ${id}` : id);
}

/**
 * @param {Board} board
 * @param {Roster} roster
 */
export async function drawAnswer(board, roster) {
  const learner = roster.byId.get(view.learner);
  if (!dialog.open || !learner) return;
  const tried = board.exercises.map(({ id }) => id).filter((id) => workOn(learner, id));
  view.exercise ||= learner.current_exercise ?? tried.at(-1) ?? "";
  show("who", element("bdi", {}, learner.name), element("span", { class: "number" }, ` #${learner.id}`));
  show("tried", ...tried.map((id) => choice(learner, id)));

  const work = workOn(learner, view.exercise);
  const hasNewer = work !== undefined && work.checks !== view.shown?.checks;
  newer.hidden = !(hasNewer && isBeingRead());
  if (!work) drawCode(null, "This learner has not checked anything yet.");
  else if (hasNewer && newer.hidden && !view.isFetching) await fetchCode(work.checks);
  drawWhen(board.now);
}

find("close", HTMLElement).addEventListener("click", () => dialog.close());

// A click on its scroll bar, or a selection that ends outside it, is not a click on the backdrop.
dialog.addEventListener("mousedown", (event) => {
  const box = dialog.getBoundingClientRect();
  if (event.x >= box.left && event.x <= box.right && event.y >= box.top && event.y <= box.bottom) return;
  // It would take the focus from the button that gets it back.
  event.preventDefault();
  dialog.close();
});

// The button that opened it may have gone meanwhile, as when a learner is no longer stuck.
dialog.addEventListener("close", () => {
  if (document.activeElement !== document.body && !dialog.contains(document.activeElement)) return;
  const name = document.querySelector(`#rows .name[data-learner="${view.learner}"]`);
  (name instanceof HTMLElement ? name : find("search", HTMLElement)).focus({ preventScroll: true });
});
