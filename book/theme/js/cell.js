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
const KIND_LABELS = { rust: "Rust", cuda: "CUDA", program: "Program", exercise: "Exercise" };

/** What code cells and exercises share. */
class Cell {
  /** @type {CellState} */
  state = "idle";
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
    // Options may follow a comma.
    const [plainKind = ""] = this.kind.split(",");
    /** It needs no cell above it, and no cell below needs it. */
    this.standsAlone = plainKind === "exercise" || plainKind === "program";
    const kindLabel = KIND_LABELS[plainKind] ?? plainKind;
    this.name = `${kindLabel} cell ${this.index + 1}`;

    const listing = new Listing(element);
    this.original = listing.original;
    this.editor = new Editor(listing, this.name);
    this.output = new Output(element);
    this.runButton = button("Run", "run", () => this.run());
    this.runButton.title = "Shift+Enter";
    this.stopButton = button("Stop", "stop", () => lesson.stop());
    this.stopButton.hidden = true;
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
      make("span", { class: "wb-kind", "aria-hidden": "true" }, kindLabel),
    );
    listing.element.after(this.toolbar, this.#notice, this.output.element);
    element.setAttribute("role", "group");
    element.setAttribute("aria-label", this.name);
    element.dataset.state = this.state;

    this.editor.addEventListener("run", () => this.run());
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
}

/** A Rust or CUDA cell. */
class CodeCell extends Cell {
  /**
   * @param {HTMLElement} element
   * @param {Lesson} lesson
   * @param {Api} api
   */
  constructor(element, lesson, api) {
    super(element, lesson);
    // Keyed by the original text, so an edit follows its cell when a lesson gains another.
    const key = element.dataset.key ?? "";
    const code = findAll(".wb-cell:not([data-exercise])");
    const twin = code.filter((other) => other.dataset.key === key).indexOf(element);
    const name = ["cell", lesson.id, key, twin];
    const path = `cells/${encodeURIComponent(`${lesson.id}:${key}-${twin}`)}`;
    this.keeper = new Keeper(this, api, path, new Draft(name, new Slot(...name)));
  }
}
