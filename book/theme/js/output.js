// A cell's live output, above the recorded one. Each says which code it belongs to.
/* exported Output */
"use strict";

const FOR_THE_ORIGINAL = ". It is for the book's original code, not for your edited version.";

class Output {
  /**
   * The code that the live output came from.
   * @type {RanCode | null}
   */
  ran = null;
  #items = make("div");
  #origin = make("p", { class: "wb-origin" }, "Your run");
  /** @type {HTMLDetailsElement | null} */
  #recorded = null;
  #recordedFor = make("strong");
  #isEdited = false;
  #showsRecording = false;
  #foldedOnce = false;

  /** @param {HTMLElement} cell */
  constructor(cell) {
    this.element = make("div", { class: "wb-live", hidden: "" }, this.#origin, this.#items);
    const recorded = cell.querySelector(".wb-recorded");
    if (recorded) {
      const origin = find(".wb-origin", recorded);
      const words = [...origin.childNodes, this.#recordedFor];
      origin.replaceWith(make("summary", { class: origin.className }, ...words));
      this.#recorded = make("details", { class: recorded.className, open: "" });
      this.#recorded.append(...recorded.childNodes);
      recorded.replaceWith(this.#recorded);
    }
  }

  clear() {
    this.ran = null;
    this.#showsRecording = false;
    this.#items.replaceChildren();
    this.element.hidden = true;
  }

  /** Back to how the page looked before any run. */
  forget() {
    this.clear();
    if (this.#recorded && this.#foldedOnce) this.#recorded.open = true;
    this.#foldedOnce = false;
  }

  /**
   * @param {"stdout" | "stderr"} stream
   * @param {string} text
   */
  addText(stream, text) {
    const classes = stream === "stderr" ? "wb-text wb-stderr" : "wb-text";
    const last = this.#items.lastElementChild;
    if (last?.className === classes) last.append(text);
    else this.#items.append(make("pre", { class: classes }, text));
    this.element.hidden = false;
  }

  /**
   * @param {string} markup Made by the server, which escapes the learner's text.
   * @param {boolean} [showsRecording] Whether it holds figures that were recorded on a card.
   */
  addHtml(markup, showsRecording = false) {
    this.#items.insertAdjacentHTML("beforeend", markup);
    this.#showsRecording ||= showsRecording;
    this.element.hidden = false;
    fitFigures(this.#items);
  }

  /** @param {string | null} reason Why the live output is out of date, or null if it is not. */
  markLive(reason) {
    this.element.classList.toggle("wb-stale", reason !== null);
    this.#origin.textContent = reason === null ? "Your run" : `Out of date: ${reason}`;
  }

  /** @param {boolean} isEdited Whether this cell, or one that it depends on, is not the book's. */
  markRecorded(isEdited) {
    this.#isEdited = isEdited;
    this.#recorded?.classList.toggle("wb-edited", isEdited);
    this.#recordedFor.textContent = isEdited ? FOR_THE_ORIGINAL : "";
  }

  /**
   * After a run, the recording folds away once: a learner who reopens it keeps it open. On the
   * simulator it stays if it shows what the run could not, since the lesson's text is about that.
   */
  finish() {
    if (!this.#recorded || this.#foldedOnce || this.element.hidden) return;
    const [, ...recorded] = this.#recorded.children;
    /** @param {Node[]} nodes */
    const text = (nodes) => nodes.map((node) => node.textContent).join("").replace(/\s/g, "");
    const isCovered = this.#showsRecording || text([this.#items]).endsWith(text(recorded));
    if (!isCovered && !this.#isEdited && document.body.classList.contains("wb-simulated")) return;
    this.#recorded.open = false;
    this.#foldedOnce = true;
  }
}
