// Keeps an editor and its saved text in step, and keeps a version of whatever gets replaced.
//
// Every keystroke is saved at once, and every tab follows the saved text. So two tabs differ only
// for a moment, and the text that gives way goes into the history.

import { store } from "./store.js";
import { keepVersion, readText, writeText } from "./work.js";

/** Typing after a pause this long starts a new version. */
const PAUSE_MS = 60_000;
/** So does an edit that takes away this many characters at once. */
const LARGE_CUT = 20;

/** Fires "change" for any new text, and then "other-tab" if another tab had a part in it. */
export class StoredDraft extends EventTarget {
  #editor;
  /** The text as this tab last read or wrote it. */
  #seen;
  /** When it was last typed here. 0 if it came from storage. */
  #typedAt = 0;

  /**
   * @param {string} name
   * @param {Editor} editor
   */
  constructor(name, editor) {
    super();
    this.name = name;
    this.original = editor.text;
    this.#editor = editor;
    editor.text = this.#seen = this.#saved();
    editor.addEventListener("change", () => this.#typed());
    store.addEventListener("change", () => this.#follow());
  }

  get isEdited() {
    return this.#editor.text !== this.original;
  }

  /**
   * The book has the original, so that needs no place in the history.
   * @param {string} text
   * @param {Why} why
   */
  keep(text, why) {
    if (text !== this.original && text.trim() !== "") keepVersion(this.name, text, why);
  }

  /**
   * Puts other text in the editor.
   * @param {string} text
   * @param {Why} why What the history says about the text that it replaces.
   */
  replace(text, why) {
    this.keep(this.#editor.text, why);
    this.#editor.text = text;
    this.#save();
  }

  #saved() {
    return readText(this.name)?.text ?? this.original;
  }

  #typed() {
    const hasPaused = Date.now() - this.#typedAt > PAUSE_MS;
    if (hasPaused || lengthCut(this.#seen, this.#editor.text) >= LARGE_CUT) {
      this.keep(this.#seen, "edited");
    }
    this.#save();
  }

  #save() {
    const saved = this.#saved();
    const missedAnotherTab = saved !== this.#seen;
    if (missedAnotherTab) this.keep(saved, "other-tab");
    this.#seen = this.#editor.text;
    this.#typedAt = Date.now();
    writeText(this.name, this.#seen);
    this.dispatchEvent(new Event("change"));
    if (missedAnotherTab) this.dispatchEvent(new Event("other-tab"));
  }

  #follow() {
    const saved = readText(this.name)?.text;
    if (saved === undefined || saved === this.#seen) return;
    if (this.#typedAt) this.keep(this.#seen, "other-tab");
    this.#typedAt = 0;
    this.#editor.text = this.#seen = saved;
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("other-tab"));
  }
}

/**
 * How many characters of `before` one edit took away: all but the start and the end that stayed.
 * @param {string} before
 * @param {string} after
 */
function lengthCut(before, after) {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start += 1;
  let end = 0;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end += 1;
  return before.length - start - end;
}
