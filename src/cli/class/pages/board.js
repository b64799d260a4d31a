// The instructor's board.

/** @import { Board } from "./types.js" */
import { drawAnswer, openAnswer } from "./answer.js";
import { drawFailures, drawHands, drawStuck } from "./attention.js";
import { find, show } from "./dom.js";
import { drawGrid } from "./grid.js";
import { Roster } from "./roster.js";
import { ask, keepDrawing } from "./server.js";
import { count } from "./words.js";

/** @type {Board | null} */
let board = null;

function draw() {
  if (!board) return;
  const roster = new Roster(board.learners);
  const silent = board.learners.filter(({ work }) => Object.keys(work).length === 0).length;
  show("summary", count(board.learners.length, "learner") + (silent ? `, ${silent} with no check yet` : ""));
  find("projector", HTMLAnchorElement).href = board.projector;
  for (const part of [drawHands, drawStuck, drawFailures, drawGrid, drawAnswer]) part(board, roster);
}

const refresh = keepDrawing((/** @type {Board} */ latest) => {
  board = latest;
  draw();
});

document.addEventListener("click", async ({ target, detail: clicks }) => {
  if (target instanceof HTMLDialogElement) target.close();
  const { learner, exercise, lower } = (target instanceof Element && target.closest("button")?.dataset) || {};
  if (learner) {
    openAnswer(Number(learner), exercise ?? "");
    draw();
  } else if (lower && clicks < 2) {
    // A double click would lower the next hand too, as it moves up. If this fails, refreshing says so.
    await ask(`learners/${lower}/lower`, "POST").catch(() => null);
    await refresh();
  }
});

find("controls", HTMLElement).addEventListener("input", draw);
