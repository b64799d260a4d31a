// Joining a class and leaving it.
//
// A learner is whoever holds their key. The browser makes the key and stores it first, so a request
// to join can be sent twice without making two learners.

import { site } from "../site.js";
import { read, write } from "../store.js";
import { mergeWork } from "../transfer/merge.js";
import { progressOf, readText, versionsOf } from "../work.js";
import { forgetHand, isPassReported, queueReport, setReportedPasses, waitingHand } from "./queue.js";
import { STORED, ask, token } from "./server.js";

const MEMBER = `${STORED}member`;
const PASSED = "Solved before joining.";
const NOT_KEPT = `${PASSED} This is the answer as it was on joining, which may not be the one that passed.`;

export function member() {
  return read(MEMBER, (/** @type {Member} */ stored) => typeof stored.key === "string");
}

/** Null for someone who is not in the class now. */
export function joinedKey() {
  const stored = member();
  return stored?.state === "joined" ? stored.key : null;
}

/** @param {string} name */
export function joinByName(name) {
  const key = member()?.key ?? token();
  if (!member()) write(MEMBER, { key, state: "joining" });
  return join(key, name.trim());
}

/**
 * For someone who joined elsewhere. It carries no name, so a mistyped key cannot make a new learner.
 * @param {string} typed
 */
export function joinByKey(typed) {
  return join(typed.trim().toLowerCase(), null);
}

/**
 * @param {string} key
 * @param {string | null} name
 * @returns {Promise<import("./server.js").Answered<Welcome>>}
 */
async function join(key, name) {
  /** @type {import("./server.js").Answered<Welcome>} */
  const answered = await ask("", "", { key, name });
  if (answered.failure) return answered;
  const solved = answered.reply.answers.filter((answer) => answer.solved);
  setReportedPasses(solved.map(({ exercise }) => exercise));
  write(MEMBER, { key, state: "joined" });
  return answered;
}

/**
 * Adds the answers that the server holds to the work that is here.
 * @param {Welcome} welcome
 */
export function restoreAnswers({ answers }) {
  /** @type {Work} */
  const work = { documents: [], progress: {}, launches: [] };
  for (const { exercise, source, solved } of answers) {
    const present = { text: source.trimEnd(), at: Date.now() };
    work.documents.push({ name: `exercise/${exercise}`, present, versions: [] });
    work.progress[exercise] = { solved, checks: 1, hints: 0, saw_solution: false };
  }
  return mergeWork(work);
}

/** The exercises that were solved outside the class, and that it has not been told of. */
export function solvedEarlier() {
  return site.exercises.filter(({ id }) => progressOf(id).solved && !isPassReported(id));
}

/**
 * An answer may be edited after it passes, and would then fail grading. So the one that passed is sent.
 * @param {string} exercise
 */
export function queueEarlier(exercise) {
  const name = `exercise/${exercise}`;
  const passed = versionsOf(name).find(({ why }) => why === "passed");
  const answer = passed ?? readText(name) ?? { text: "", at: Date.now() };
  queueReport({
    exercise,
    diagnosis: null,
    message: passed ? PASSED : NOT_KEPT,
    source: answer.text,
    made_at_micros: Math.round(answer.at) * 1000,
    before_joining: true,
  });
}

/** It works while the server is down. Says whether the server heard, and so lowered their hand. */
export async function leave() {
  const key = joinedKey() ?? "";
  write(MEMBER, { key, state: "left" });
  forgetHand(waitingHand());
  return !(await ask("/leave", key, {})).failure;
}
