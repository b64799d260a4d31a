// Looks after what a learner types in one cell. It has the Reset and History buttons, and asks
// which text to keep when two were written at once.
/* exported Keeper */
"use strict";

class Keeper {
  #cell;
  #text;
  #onSaved;
  #panel;
  /**
   * The version that the last reset replaced, until the text is edited again.
   * @type {string | null}
   */
  #undo = null;
  #versions = 0;
  #resetButton = button("Reset", "reset", () => this.#attempt(() => this.#resetOrUndo()));
  #historyButton = button("History", "history", () => this.#attempt(() => this.#toggleHistory()));
  /** Not the cell's own notice, which goes when the cell is run. */
  #banner = make("div", { class: "wb-banner", role: "alert", hidden: "" });
  /** The saved text, on the page only while it conflicts with the editor's. */
  #rival = make("pre", { class: "wb-text" });

  /**
   * @param {Cell} cell
   * @param {Api} api
   * @param {string} path Where the server has the text.
   * @param {Draft} draft
   * @param {(saved: Saved) => void} [onSaved]
   */
  constructor(cell, api, path, draft, onSaved) {
    this.#cell = cell;
    this.#onSaved = onSaved;
    this.#text = new SavedText(api, path, cell.editor, draft, this.#show.bind(this));
    this.#panel = new HistoryPanel(cell.name, ({ id }) => this.#attempt(() => this.#restore(id)));
    this.#historyButton.setAttribute("aria-expanded", "false");
    find(".wb-kind", cell.toolbar).before(this.#historyButton, this.#resetButton);
    cell.toolbar.after(this.#banner, this.#panel.element);
    cell.editor.input.addEventListener("focus", () => this.refresh());
    cell.editor.addEventListener("change", () => {
      this.#undo = null;
      this.#showButtons();
      this.#text.edited(() => this.refresh());
    });
    this.#showButtons();
  }

  /** The editor's text as a file. */
  get source() {
    return this.#text.source;
  }

  /** Loads or saves, and says whether the page and the saved text now agree. */
  sync() {
    return this.#text.sync();
  }

  /** The status bar reports a server that is out of reach, and the draft is safe meanwhile. */
  refresh() {
    this.sync().catch((error) => {
      if (error instanceof ApiError && error.isOutOfReach) return;
      this.#tell(`This text is not saved in your workspace. ${explain(error)}`);
    });
  }

  /**
   * @param {Saved} saved
   * @param {boolean} conflict
   */
  #show(saved, conflict) {
    const isListedWrongly = !this.#panel.element.hidden && saved.versions !== this.#versions;
    this.#undo = this.#cell.editor.text === asEdited(saved.source) ? saved.undo : null;
    this.#versions = saved.versions;
    this.#showButtons();
    this.#onSaved?.(saved);
    if (conflict) this.#askWhichToKeep(saved);
    else this.#dismiss();
    if (isListedWrongly) this.#attempt(() => this.#listHistory());
  }

  #showButtons() {
    const { editor, original, runButton } = this.#cell;
    this.#resetButton.textContent = this.#undo ? "Undo reset" : "Reset";
    setVisible(this.#resetButton, this.#undo !== null || editor.text !== original, runButton);
    setVisible(this.#historyButton, this.#versions > 0, runButton);
  }

  /** @param {Saved} saved */
  #askWhichToKeep(saved) {
    // Every focus syncs. New buttons would swallow the click that brought the focus.
    if (this.#rival.isConnected && this.#rival.textContent === saved.source) return;
    this.#rival.textContent = saved.source;
    const what = this.#cell.kind === "exercise" ? "answer" : "cell";
    this.#tell(
      `While you edited here, this ${what} was saved from somewhere else. Which do you want? ` +
        "The other is kept in History.",
      this.#rival,
      button(`Load the saved ${what}`, "choose", () => this.#attempt(() => this.#text.load())),
      button("Keep this page's text", "choose", () =>
        this.#attempt(() => this.#text.overrule(saved)),
      ),
    );
  }

  #resetOrUndo() {
    return this.#undo ? this.#text.restore(this.#undo) : this.#text.reset();
  }

  /** @param {string} version Its id. */
  async #restore(version) {
    this.#closeHistory();
    await this.#text.restore(version);
    announce(`${this.#cell.name}: the version is restored`);
  }

  async #toggleHistory() {
    if (this.#panel.element.hidden) await this.#listHistory();
    else this.#closeHistory();
  }

  async #listHistory() {
    this.#panel.show(await this.#text.history());
    this.#historyButton.setAttribute("aria-expanded", "true");
  }

  #closeHistory() {
    setVisible(this.#panel.element, false, this.#historyButton);
    this.#historyButton.setAttribute("aria-expanded", "false");
  }

  /** @param {() => Promise<unknown>} work */
  #attempt(work) {
    return work().catch((error) => this.#tell(explain(error)));
  }

  /**
   * @param {string} message
   * @param {...HTMLElement} actions
   */
  #tell(message, ...actions) {
    this.#banner.replaceChildren(make("p", {}, message), ...actions);
    this.#banner.hidden = false;
  }

  #dismiss() {
    setVisible(this.#banner, false, this.#cell.runButton);
    this.#banner.replaceChildren();
  }
}
