// An edit that the server does not have yet, kept in the browser so that it outlasts a reload.
//
// All tabs share the place where it is kept. A tab that finds another's draft there moves it to a
// list, and the next tab to reach the server puts that list in the history.
/* exported Draft */
"use strict";

class Draft {
  #text;
  #base;
  #displaced;
  /**
   * What this tab last put there.
   * @type {string | null}
   */
  #ours = null;

  /**
   * @param {(string | number)[]} name
   * @param {Slot} text Its name differs between cells and exercises.
   */
  constructor(name, text) {
    this.#text = text;
    this.#base = new Slot(...name, "base");
    this.#displaced = new Slot(...name, "displaced");
  }

  /** Takes over any draft that is there. `base` is the saved text that it was edited from. */
  adopt() {
    this.#ours = this.#text.read();
    return { text: this.#ours, base: this.#base.read() };
  }

  /**
   * @param {string} text
   * @param {string} base
   */
  write(text, base) {
    const there = this.#text.read();
    if (there !== null && there !== this.#ours) this.#setDisplaced([...this.#listDisplaced(), there]);
    this.#ours = text;
    this.#text.write(text);
    this.#base.write(base);
  }

  /** Another tab's draft stays. */
  clear() {
    if (this.#text.read() !== this.#ours) return;
    this.#ours = null;
    this.#text.write(null);
    this.#base.write(null);
  }

  /** @param {(text: string) => Promise<unknown>} keep */
  async handOverDisplaced(keep) {
    for (const text of this.#listDisplaced()) {
      await keep(text);
      this.#setDisplaced(this.#listDisplaced().filter((other) => other !== text));
    }
  }

  /** @returns {string[]} */
  #listDisplaced() {
    try {
      return [...JSON.parse(this.#displaced.read() ?? "[]")];
    } catch {
      return [];
    }
  }

  /** @param {string[]} texts */
  #setDisplaced(texts) {
    this.#displaced.write(texts.length ? JSON.stringify(texts) : null);
  }
}
