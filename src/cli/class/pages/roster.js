// The learners, and how each is named on the board.

/** @import { Learner } from "./types.js" */
import { element } from "./dom.js";

/**
 * Names that a reader would take for the same give the same text.
 * @param {string} name
 */
export function plain(name) {
  return name.normalize("NFKD").replace(/[\p{Diacritic}\p{Cf}\s]/gu, "").toLowerCase();
}

/**
 * @param {Learner} learner
 * @param {string} exercise
 */
export function workOn(learner, exercise) {
  return Object.hasOwn(learner.work, exercise) ? learner.work[exercise] : undefined;
}

/** @param {Learner} learner */
export function solvedCount(learner) {
  return Object.values(learner.work).filter((work) => work.solved).length;
}

export class Roster {
  /** @param {Learner[]} learners */
  constructor(learners) {
    this.byId = new Map(learners.map((learner) => [learner.id, learner]));
    /** @type {Map<string, number>} */
    this.bearers = new Map();
    for (const { name } of learners) this.bearers.set(plain(name), (this.bearers.get(plain(name)) ?? 0) + 1);
  }

  /**
   * Empty unless someone else has the name.
   * @param {Learner} learner
   */
  number(learner) {
    return this.bearers.get(plain(learner.name)) === 1 ? "" : `#${learner.id}`;
  }

  /** @param {Learner} learner */
  spoken(learner) {
    return `${learner.name} ${this.number(learner)}`.trim();
  }

  /**
   * The name, as a button that opens the learner's code.
   * @param {Learner} learner
   * @param {string} [exercise]
   */
  button(learner, exercise = "") {
    const number = this.number(learner);
    return element(
      "button",
      { class: "name", title: this.spoken(learner), "data-learner": learner.id, "data-exercise": exercise },
      element("bdi", {}, learner.name),
      number ? element("span", { class: "number" }, ` ${number}`) : null,
    );
  }
}
