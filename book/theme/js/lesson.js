// A live lesson: sends its cells to the session, and hands the session's events to the cells.
/* exported Lesson */
"use strict";

/** Fires "checked" when an exercise's check ends. */
class Lesson extends EventTarget {
  #api;
  /** @type {(CodeCell | ExerciseCell)[]} */
  #cells = [];
  #runAllButton = button("Run all", "run", () => this.#runAll());
  #stopButton = button("Stop", "stop", () => this.stop());
  #notice = make("div", { class: "wb-banner", role: "alert", hidden: "" });
  /**
   * The cell whose failure explains any that are skipped next.
   * @type {Cell | null}
   */
  #failed = null;
  /**
   * The cell that holds the offer to replay.
   * @type {Cell | null}
   */
  #restartedAt = null;

  /**
   * @param {Api} api
   * @param {HTMLElement} bar
   */
  constructor(api, bar) {
    super();
    this.#api = api;
    this.id = bar.dataset.lesson ?? "";
    this.path = `lessons/${encodeURIComponent(this.id)}`;
    this.#cells = findAll(".wb-cell").map((element) =>
      element.dataset.kind === "exercise"
        ? new ExerciseCell(element, this, api)
        : new CodeCell(element, this, api),
    );
    for (const cell of this.#cells) cell.editor.addEventListener("text", () => this.markResults());
    this.markResults();
    const restart = button("Reset session", "reset", () => this.#send("restart"));
    restart.title = "Forget every variable and output. Your edits stay.";
    this.#stopButton.hidden = true;
    const actions = [this.#stopButton, this.#runAllButton, restart];
    bar.append(make("div", { class: "wb-actions" }, ...actions), this.#notice);
  }

  markResults() {
    markResults(this.#cells);
  }

  /** Picks up texts saved from elsewhere, and saves any that are waiting. */
  refreshTexts() {
    for (const cell of this.#cells) cell.keeper.refresh();
  }

  /**
   * Runs a cell. The server first runs the earlier ones that it has not run in their present form.
   * @param {Cell} target
   */
  async runTo(target) {
    const cells = target.standsAlone ? [] : this.#codeBefore(target.index);
    const before = target.state;
    target.dismiss();
    target.setState("queued");
    try {
      await this.#api.post(`${this.path}/run`, runRequest([...cells, target], false));
    } catch (error) {
      if (target.state === "queued") target.setState(before);
      target.notify(explain(error));
    }
  }

  stop() {
    return this.#send("stop");
  }

  /**
   * @param {LessonEvent[]} events
   * @param {boolean} fresh True for a session's history, which replaces what the page shows.
   */
  apply(events, fresh) {
    if (fresh) this.#forgetSession();
    for (const event of events) this.#applyOne(event, fresh);
    const busy = this.#cells.some((cell) => cell.busy);
    this.#runAllButton.setAttribute("aria-disabled", String(busy));
    setVisible(this.#stopButton, busy, this.#runAllButton);
  }

  /**
   * @param {LessonEvent} event
   * @param {boolean} quiet
   */
  #applyOne(event, quiet) {
    const cell = this.#cells.find(({ index }) => index === event.cell);
    if (event.type === "restarted") {
      this.#offerReplay(event.message, cell);
      return;
    }
    if (!cell) return;
    switch (event.type) {
      case "queued":
        this.#resume(cell);
        cell.setState("queued");
        break;
      case "start":
        // The server drops the "queued" of a cell that starts before the page has asked.
        this.#resume(cell);
        if (cell instanceof CodeCell) cell.dismiss();
        cell.output.clear();
        cell.output.ran = event;
        cell.setState("running");
        // Another tab may have run newer code than this one holds.
        if (!quiet && event.source.trimEnd() !== cell.editor.text.trimEnd()) cell.keeper.refresh();
        break;
      case "text":
        cell.output.addText(event.stream, event.text);
        break;
      case "html":
        cell.output.addHtml(event.html, event.shows_recording);
        break;
      case "done":
        cell.setState(event.status);
        cell.output.finish();
        if (event.status === "error") this.#failed = cell;
        if (event.status === "skipped") this.#explainSkip(cell);
        else if (!quiet) announce(`${cell.name}: ${STATE_LABELS[event.status]}`);
        if (cell instanceof ExerciseCell && !quiet) this.dispatchEvent(new Event("checked"));
        break;
    }
  }

  /** @param {Cell} cell */
  #resume(cell) {
    this.#failed = null;
    if (cell instanceof CodeCell) this.#dismissNotices();
  }

  /**
   * The failure may be screens above the cell that the learner ran, which is the last one waiting.
   * @param {Cell} cell
   */
  #explainSkip(cell) {
    const failed = this.#failed;
    if (!failed || this.#cells.some((other) => other.busy)) return;
    const visit = () => {
      failed.runButton.focus({ preventScroll: true });
      failed.toolbar.scrollIntoView({ block: "center" });
    };
    cell.notify("An earlier cell did not finish.", button("Go to that cell", "choose", visit));
  }

  /**
   * @param {string} message
   * @param {Cell | undefined} cell The cell that was running, if any was.
   */
  #offerReplay(message, cell) {
    const lastRun = this.#cells.findLast((each) => each instanceof CodeCell && each.state === "ok");
    const end = cell instanceof CodeCell ? cell.index : (lastRun?.index ?? -1) + 1;
    const earlier = this.#codeBefore(end);
    const replay = () => this.#send("run", runRequest(earlier, false));
    const actions = earlier.length ? [button("Replay earlier cells", "run", replay)] : [];
    this.#dismissNotices();
    for (const each of this.#codeBefore(Infinity)) if (each.state === "ok") each.setState("idle");
    this.#restartedAt = cell ?? null;
    if (cell) cell.notify(message, ...actions);
    else this.#notify(message, ...actions);
  }

  #runAll() {
    if (this.#cells.some((cell) => cell.busy)) return;
    this.#send("run", runRequest(this.#cells.filter((cell) => cell instanceof CodeCell), true));
  }

  /** @param {number} end */
  #codeBefore(end) {
    return this.#cells.filter((cell) => !cell.standsAlone && cell.index < end);
  }

  /**
   * @param {"run" | "stop" | "restart"} action
   * @param {object} [body]
   */
  async #send(action, body) {
    try {
      await this.#api.post(`${this.path}/${action}`, body);
    } catch (error) {
      this.#notify(explain(error));
    }
  }

  /**
   * @param {string} message
   * @param {...HTMLElement} actions
   */
  #notify(message, ...actions) {
    const close = button("Dismiss", "dismiss", () => this.#dismissNotices());
    this.#notice.replaceChildren(make("p", {}, message), ...actions, close);
    this.#notice.hidden = false;
  }

  #dismissNotices() {
    setVisible(this.#notice, false, this.#runAllButton);
    this.#restartedAt?.dismiss();
    this.#restartedAt = null;
  }

  #forgetSession() {
    this.#dismissNotices();
    for (const cell of this.#cells) {
      if (cell instanceof CodeCell) cell.dismiss();
      cell.output.forget();
      cell.setState("idle");
    }
  }
}

/**
 * @param {Cell[]} cells
 * @param {boolean} all Whether to run even those that have run already.
 */
function runRequest(cells, all) {
  return { cells: cells.map((cell) => cell.request()), all };
}
