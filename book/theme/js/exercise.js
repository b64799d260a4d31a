// An exercise: a cell that is checked, with hints, a solution and a solved mark.
/* exported ExerciseCell */
"use strict";

class ExerciseCell extends Cell {
  #api;
  #id;
  #path;
  #submitting = false;
  #help;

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
    this.#help = new Help(element, {
      revealHint: () => this.attempt(() => this.#revealHint()),
      revealSolution: () => this.#revealSolution(),
    });
    find(".wb-kind", this.toolbar).before(...this.#help.buttons);
    const name = ["exercise", this.#id];
    const draft = new Draft(name, new Slot(...name, "text"));
    this.keeper = new Keeper(this, api, this.#path, draft, (saved) =>
      this.#help.show(/** @type {SavedExercise} */ (saved)),
    );

    this.runButton.textContent = "Check";
    const submit = button("Check on a GPU", "submit", () => this.run(true));
    submit.title = "Checks here, then times a passing answer in a short job.";
    this.runButton.after(submit);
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
    this.#help.dateMark(this.state === "ok" && whyOutOfDate === null);
  }

  async #revealHint() {
    this.#help.show(await this.#api.post(`${this.#path}/hint`));
  }

  #revealSolution() {
    return this.#api.post(`${this.#path}/solution`).then(
      (/** @type {{html: string}} */ reply) => reply.html,
      (error) => void this.notify(explain(error)),
    );
  }
}
