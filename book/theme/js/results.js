// Keeps each result with the code that it came from.
//
// The server says which code each run saw: the cell's own, and that of the code cells above it. A
// result is out of date while the page holds any other. Nothing is remembered here, so a reload, a
// second tab and an edit that is undone all come out right.
/* exported markResults */
"use strict";

/** @param {Cell[]} cells All of a lesson's, in order. */
function markResults(cells) {
  /** @type {string[]} */
  const above = [];
  let isEdited = false;
  for (const cell of cells) {
    if (cell.standsAlone) {
      cell.showAge(whyOutOfDate(cell, []));
      cell.output.markRecorded(cell instanceof CodeCell && cell.editor.text !== cell.original);
      continue;
    }
    cell.showAge(whyOutOfDate(cell, above));
    above.push(cell.editor.text);
    isEdited ||= cell.editor.text !== cell.original;
    cell.output.markRecorded(isEdited);
  }
}

/**
 * Null if the cell has no result, or one that belongs to the code on the page.
 * @param {Cell} cell
 * @param {string[]} above The text of each cell that it depends on.
 */
function whyOutOfDate(cell, above) {
  const ran = cell.output.ran;
  if (!ran) return null;
  if (ran.source.trimEnd() !== cell.editor.text.trimEnd()) {
    return cell instanceof CodeCell
      ? "this cell has changed since. Run it again."
      : "the answer has changed since. Check it again.";
  }
  if (ran.above.some((source, place) => source.trimEnd() !== above[place]?.trimEnd())) {
    return "a cell above has changed since. Run this one again.";
  }
  return cell.state === "skipped" ? "this is from before. The latest run did not get here." : null;
}
