// The instructor's board.

/** @import { Board } from "./types.js" */
import { drawAnswer, learnerInDialog, openAnswer, showNewer } from "./answer.js";
import { drawFailures, drawHands, drawStuck } from "./attention.js";
import { allowChanges, drawRemoved } from "./changes.js";
import { find, show } from "./dom.js";
import { drawGrid } from "./grid.js";
import { Roster } from "./roster.js";
import { keepDrawing } from "./server.js";
import { count } from "./words.js";

/** @type {Board | null} */
let board = null;

function draw() {
  if (!board) return;
  const roster = new Roster(board.learners);
  const silent = board.learners.filter(({ work }) => Object.keys(work).length === 0).length;
  show("summary", count(board.learners.length, "learner") + (silent ? `, ${silent} with no check yet` : ""));
  find("projector", HTMLAnchorElement).href = board.projector;
  for (const part of [drawHands, drawStuck, drawFailures, drawGrid, drawRemoved, drawAnswer]) part(board, roster);
}

const refresh = keepDrawing((/** @type {Board} */ latest) => {
  board = latest;
  draw();
});

allowChanges(() => board?.learners.find(({ id }) => id === learnerInDialog()), refresh);

document.addEventListener("click", ({ target }) => {
  const { learner, exercise } = (target instanceof Element && target.closest("button")?.dataset) || {};
  if (!learner) return;
  openAnswer(Number(learner), exercise ?? "");
  draw();
});

find("newer", HTMLElement).addEventListener("click", () => {
  showNewer();
  draw();
});

find("controls", HTMLElement).addEventListener("input", draw);
