// An exercise: a cell that is checked, with hints, a solution and a solved mark.
/* exported ExerciseCell */
"use strict";

class ExerciseCell extends Cell {
  #api;
  #id;
  #path;
  #submitting = false;
  #mark = make("span", { class: "wb-solved", hidden: "" });
  #hints = make("div", { class: "wb-hints", "aria-live": "polite" });
  #solution = make("div", { class: "wb-answer", hidden: "" });
  #hintButton = button("Hint", "hint", () => this.attempt(() => this.#revealHint()));
  #solutionButton = button("Solution", "solution", () =>
    this.attempt(() => this.#toggleSolution()),
  );

  /**
   * @param {HTMLElement} element
   * @param {Lesson} lesson
   * @param {Api} api
   */
  constructor(element, lesson, api) {
    super(element, lesson);
    this.#api = api;
    this.#id = element.dataset.exercise ?? "";
    this.#path = `exercises/${encodeURIComponent(this.#id)}`;
    find(".wb-kind", this.toolbar).before(this.#hintButton, this.#solutionButton);
    const name = ["exercise", this.#id];
    const draft = new Draft(name, new Slot(...name, "text"));
    this.keeper = new Keeper(this, api, this.#path, draft, (saved) =>
      this.#show(/** @type {SavedExercise} */ (saved)),
    );

    const section = element.closest(".wb-exercise") ?? element;
    find("h3", section).append(this.#mark);
    for (const fixed of findAll(".wb-hint, .wb-solution", section)) fixed.remove();
    element.after(this.#hints, this.#solution);
    this.runButton.textContent = "Check";
    const submit = button("Check on a GPU", "submit", () => this.run(true));
    submit.title = "Checks here, then times a passing answer in a short job.";
    this.runButton.after(submit);
    this.#solutionButton.setAttribute("aria-expanded", "false");
  }

  request() {
    const answer = { source: this.keeper.source, exercise: this.#id, submit: this.#submitting };
    return { ...super.request(), ...answer };
  }

  /** A check saves what it is sent, so the page must be up to date first. */
  run(submit = false) {
    this.#submitting = submit;
    return this.attempt(async () => {
      if (await this.keeper.sync()) await super.run();
    });
  }

  /** @param {string | null} whyOutOfDate */
  showAge(whyOutOfDate) {
    super.showAge(whyOutOfDate);
    const hasJustPassed = this.state === "ok" && whyOutOfDate === null;
    this.#mark.textContent = hasJustPassed ? "Solved" : "Solved earlier";
  }

  /** @param {SavedExercise} saved */
  #show(saved) {
    this.#mark.hidden = !saved.solved;
    const shown = saved.hints.length;
    this.#hintButton.textContent = shown ? `Hint (${saved.hint_count - shown} left)` : "Hint";
    setVisible(this.#hintButton, shown < saved.hint_count, this.#solutionButton);
    // Add only what is new, so that a screen reader does not repeat the earlier hints.
    if (this.#hints.childElementCount > shown) this.#hints.replaceChildren();
    for (const markup of saved.hints.slice(this.#hints.childElementCount)) {
      const title = `Hint ${this.#hints.childElementCount + 1} of ${saved.hint_count}`;
      const hint = make("div", {}, make("p", { class: "wb-origin" }, title));
      hint.insertAdjacentHTML("beforeend", markup);
      this.#hints.append(hint);
    }
  }

  async #revealHint() {
    this.#show(await this.#api.post(`${this.#path}/hint`));
  }

  async #toggleSolution() {
    if (!this.#solution.hasChildNodes()) {
      /** @type {{html: string}} */
      const reply = await this.#api.post(`${this.#path}/solution`);
      this.#solution.innerHTML = reply.html;
      this.#solution.prepend(make("p", { class: "wb-origin" }, "Solution"));
      for (const code of findAll("pre > code", this.#solution)) {
        const language = code.className.includes("rust") ? "rust" : "cpp";
        code.innerHTML = highlighted(code.textContent ?? "", language);
      }
    }
    this.#solution.hidden = !this.#solution.hidden;
    this.#solutionButton.setAttribute("aria-expanded", String(!this.#solution.hidden));
  }
}
