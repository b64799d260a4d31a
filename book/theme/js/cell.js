// One live cell: its editor, buttons, state and output.
/* exported CodeCell */
"use strict";

/** @type {Record<CellState, string>} */
const STATE_LABELS = {
  idle: "",
  queued: "Waiting",
  running: "Running",
  ok: "Done",
  error: "Failed",
  skipped: "Not run",
};

/** @type {Record<string, string>} */
const KIND_LABELS = { rust: "Rust", cuda: "CUDA", exercise: "Exercise" };

/** What code cells and exercises share. */
class Cell {
  /** @type {CellState} */
  state = "idle";
  /**
   * The learner's text from before Reset, until they edit again.
   * @type {string | null}
   */
  beforeReset = null;
  #lesson;
  #stateLabel = make("span", { class: "wb-state" });
  #notice = make("div", { class: "wb-banner", role: "alert", hidden: "" });

  /**
   * @param {HTMLElement} element
   * @param {Lesson} lesson
   */
  constructor(element, lesson) {
    this.element = element;
    this.#lesson = lesson;
    this.index = Number(element.dataset.cell);
    this.kind = element.dataset.kind ?? "rust";
    const kindLabel = KIND_LABELS[this.kind] ?? this.kind;
    this.name = `${kindLabel} cell ${this.index + 1}`;

    const listing = new Listing(element);
    this.original = listing.original;
    this.editor = new Editor(listing, this.name);
    this.output = new Output(element);
    this.runButton = button("Run", "run", () => this.run());
    this.runButton.title = "Shift+Enter";
    this.stopButton = button("Stop", "stop", () => lesson.stop());
    this.resetButton = button("Reset", "reset", () => this.#resetOrUndo());
    this.stopButton.hidden = this.resetButton.hidden = true;
    this.toolbar = make(
      "div",
      { class: "wb-toolbar" },
      this.runButton,
      this.stopButton,
      this.#stateLabel,
      make(
        "span",
        { class: "wb-keys", "aria-hidden": "true" },
        "Shift+Enter runs · Esc, Tab leaves",
      ),
      this.resetButton,
      make("span", { class: "wb-kind", "aria-hidden": "true" }, kindLabel),
    );
    listing.element.after(this.toolbar, this.#notice, this.output.element);
    element.setAttribute("role", "group");
    element.setAttribute("aria-label", this.name);
    element.dataset.state = this.state;

    this.editor.addEventListener("run", () => this.run());
    this.editor.addEventListener("change", () => {
      this.beforeReset = null;
      this.edited();
    });
  }

  get busy() {
    return this.state === "queued" || this.state === "running";
  }

  /** @returns {CellRequest} */
  request() {
    return { cell: this.index, kind: this.kind, source: this.editor.text };
  }

  async run() {
    if (!this.busy) await this.#lesson.runTo(this);
  }

  /** @param {CellState} state */
  setState(state) {
    this.state = state;
    this.#lesson.markResults();
    this.runButton.setAttribute("aria-disabled", String(this.busy));
    setVisible(this.stopButton, this.busy, this.runButton);
  }

  /**
   * Shows the state. "Done" and "Failed" are said only of the code that is on the page.
   * @param {string | null} whyOutOfDate Null if the result belongs to that code.
   */
  showAge(whyOutOfDate) {
    const isStale = whyOutOfDate !== null && !this.busy && this.state !== "skipped";
    this.element.dataset.state = isStale ? "stale" : this.state;
    this.#stateLabel.textContent = isStale ? "Out of date" : STATE_LABELS[this.state];
    this.output.markLive(whyOutOfDate);
  }

  /**
   * Shows one message under the code, with any buttons that answer it.
   * @param {string} message
   * @param {...HTMLElement} actions
   */
  notify(message, ...actions) {
    this.#notice.replaceChildren(make("p", {}, message), ...actions);
    this.#notice.hidden = false;
  }

  dismiss() {
    setVisible(this.#notice, false, this.runButton);
    this.#notice.replaceChildren();
  }

  /**
   * Waits for a request, and shows its failure here.
   * @param {() => Promise<unknown>} work
   */
  async attempt(work) {
    try {
      await work();
    } catch (error) {
      this.notify(explain(error));
    }
  }

  /** Called after every change that the learner makes to the text. */
  edited() {
    const undo = this.beforeReset !== null;
    this.resetButton.textContent = undo ? "Undo reset" : "Reset";
    setVisible(this.resetButton, undo || this.editor.text !== this.original, this.runButton);
  }

  /** Puts the original text back, and keeps the learner's for Undo. */
  async reset() {
    this.beforeReset = this.editor.text;
    this.editor.text = this.original;
  }

  async #resetOrUndo() {
    if (this.beforeReset === null) {
      await this.attempt(() => this.reset());
    } else {
      this.editor.text = this.beforeReset;
      this.beforeReset = null;
    }
    this.edited();
  }
}

/** A Rust or CUDA cell. Its edits live in this browser only. */
class CodeCell extends Cell {
  #draft;

  /**
   * @param {HTMLElement} element
   * @param {Lesson} lesson
   */
  constructor(element, lesson) {
    super(element, lesson);
    // Keyed by the original text, so an edit follows its cell when a lesson gains another.
    const key = element.dataset.key ?? "";
    const twins = findAll(".wb-cell").filter((other) => other.dataset.key === key);
    this.#draft = new Slot("cell", lesson.id, key, twins.indexOf(element));
    this.editor.text = this.#draft.read() ?? this.original;
    super.edited();
  }

  edited() {
    super.edited();
    this.#draft.write(this.editor.text === this.original ? null : this.editor.text);
  }
}
