// The dialog with a learner's latest code and what its check said.

/** @import { Answer, Board, Learner } from "./types.js" */
/** @import { Roster } from "./roster.js" */
import { element, find, show } from "./dom.js";
import { workOn } from "./roster.js";
import { ask } from "./server.js";
import { count, duration } from "./words.js";

const dialog = find("answer", HTMLDialogElement);

let chosen = { learner: 0, exercise: "" };
/** Names the check that is shown or on its way, so that it is fetched once. */
let wanted = "";
/** @type {Answer | null} */
let answer = null;

/**
 * @param {number} learner
 * @param {string} exercise Empty for the one that they are on.
 */
export function openAnswer(learner, exercise) {
  chosen = { learner, exercise };
  wanted = "";
  drawCode(null, "Loading…");
  if (!dialog.open) dialog.showModal();
}

/**
 * @param {Answer | null} latest
 * @param {string} otherwise
 */
function drawCode(latest, otherwise = "") {
  answer = latest;
  const message = latest?.message ?? otherwise;
  const cited = new Set([...message.matchAll(/(?:kernel\.cu|answer\.rs)[:(](\d+)/g)].map((match) => Number(match[1])));
  const lines = latest?.source.replace(/\n$/, "").split("\n") ?? [];
  show("finding", message);
  find("finding", HTMLElement).className = !latest ? "" : latest.diagnosis === null ? "solved" : "failed";
  show("source", ...lines.map((line, at) => element(cited.has(at + 1) ? "mark" : "span", {}, `${line}\n`)));
  find("source", HTMLElement).hidden = !latest;
}

/**
 * @param {Learner} learner
 * @param {string} exercise
 */
async function fetchCode(learner, exercise) {
  const work = workOn(learner, exercise);
  if (!work) return drawCode(null, "This learner has not checked anything yet.");
  const check = `${learner.id} ${exercise} ${work.checks}`;
  if (check === wanted) return;
  wanted = check;
  const latest = await ask(`learners/${learner.id}/exercises/${exercise}`).catch(() => null);
  if (check !== wanted) return;
  if (!latest) wanted = "";
  drawCode(latest, "The class server cannot be reached. Trying again.");
}

/**
 * @param {Board} board
 * @param {Roster} roster
 */
export async function drawAnswer(board, roster) {
  const learner = roster.byId.get(chosen.learner);
  if (!dialog.open || !learner) return;
  const tried = board.exercises.map(({ id }) => id).filter((id) => workOn(learner, id));
  const exercise = (chosen.exercise ||= learner.stuck?.exercise ?? tried.at(-1) ?? "");
  show("who", element("bdi", {}, learner.name), element("span", { class: "number" }, ` #${learner.id}`));
  const choice = (/** @type {string} */ id) => {
    const solved = workOn(learner, id)?.solved;
    const looks = { class: solved ? "solved" : "trying", "aria-pressed": String(id === exercise) };
    const attributes = { ...looks, "data-key": id, "data-learner": learner.id, "data-exercise": id };
    return element("button", attributes, solved ? `✓ ${id}` : id);
  };
  show("tried", ...tried.map(choice));
  await fetchCode(learner, exercise);
  const checks = count(workOn(learner, chosen.exercise)?.checks ?? 0, "check");
  show("when", answer && `${checks}. The latest was ${duration(board.now - answer.at)} ago.`);
}
