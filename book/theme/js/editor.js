// Makes a listing editable: a see-through textarea lies exactly over the highlighted code.
/* exported Editor */
"use strict";

const INDENT = "    ";

/** Fires "change" when the learner edits, "text" on any new text, and "run" on Shift+Enter. */
class Editor extends EventTarget {
  #listing;
  /** Tab indents only once the learner is working here, so tabbing down the page passes through. */
  #tabIndents = false;

  /**
   * @param {Listing} listing
   * @param {string} label
   */
  constructor(listing, label) {
    super();
    this.#listing = listing;
    this.input = make("textarea", {
      "aria-label": label,
      "aria-describedby": "wb-editor-help",
      autocapitalize: "off",
      autocomplete: "off",
      autocorrect: "off",
      spellcheck: "false",
      wrap: "off",
    });
    this.input.value = listing.original;
    listing.pre.setAttribute("aria-hidden", "true");
    listing.sheet.append(this.input);
    this.input.addEventListener("keydown", (event) => this.#onKey(event));
    this.input.addEventListener("click", () => (this.#tabIndents = true));
    this.input.addEventListener("blur", () => (this.#tabIndents = false));
    // The listing scrolls, not the textarea, or the two would slide apart.
    this.input.addEventListener("scroll", () => this.input.scrollTo(0, 0));
    this.input.addEventListener("input", () => {
      this.#show();
      this.dispatchEvent(new Event("change"));
    });
  }

  get text() {
    return this.input.value;
  }

  set text(text) {
    if (text === this.text) return;
    this.input.value = text;
    this.#show();
  }

  #show() {
    this.#listing.show(this.text);
    this.dispatchEvent(new Event("text"));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    event.stopPropagation(); // mdBook's shortcuts listen on the document
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter") {
      event.preventDefault();
      if (event.shiftKey) this.dispatchEvent(new Event("run"));
      else this.#newLine();
    }
    if (event.key === "Tab") {
      if (this.#tabIndents && this.#indent(event.shiftKey)) event.preventDefault();
    } else if (event.key !== "Shift") {
      this.#tabIndents = event.key !== "Escape";
    }
  }

  #lineStart() {
    return this.text.slice(0, this.input.selectionStart).lastIndexOf("\n") + 1;
  }

  #newLine() {
    const line = this.text.slice(this.#lineStart(), this.input.selectionStart);
    const indent = line.match(/^[ \t]*/)?.[0] ?? "";
    this.#type(`\n${indent}${/[{([]\s*$/.test(line) ? INDENT : ""}`);
  }

  /**
   * Indents or outdents the selected lines, and says whether anything changed.
   * @param {boolean} outdent
   */
  #indent(outdent) {
    const { selectionStart: from, selectionEnd: to } = this.input;
    if (from === to && !outdent) {
      this.#type(INDENT);
      return true;
    }
    const start = this.#lineStart();
    const lineEnd = this.text.indexOf("\n", Math.max(from, to - 1));
    const end = lineEnd < 0 ? this.text.length : lineEnd;
    const before = this.text.slice(start, end);
    const after = outdent ? before.replace(/^( {1,4}|\t)/gm, "") : before.replace(/^/gm, INDENT);
    if (after === before) return false;
    this.input.setSelectionRange(start, end);
    this.#type(after);
    const caret = Math.max(start, from + after.length - before.length);
    if (from === to) this.input.setSelectionRange(caret, caret);
    else this.input.setSelectionRange(start, start + after.length);
    return true;
  }

  /**
   * Replaces the selection. Only execCommand does so and keeps the browser's undo history.
   * @param {string} text
   */
  #type(text) {
    if (document.execCommand("insertText", false, text)) return;
    this.input.setRangeText(text, this.input.selectionStart, this.input.selectionEnd, "end");
    this.input.dispatchEvent(new Event("input"));
  }
}
