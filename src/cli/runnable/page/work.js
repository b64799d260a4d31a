// A reader's work: the present text of each editor, its earlier versions, and progress.
//
// Each version has a key of its own, so two tabs never write over each other's history.
// An editor's name is "exercise/ID" or "cell/LESSON/KERNEL".

import { keysStarting, read, remove, write } from "./store.js";

/** The latest that a `Date` can hold. */
const LAST_DATE = 8.64e15;

/** Fires "progress" when this tab changes an exercise's progress. */
export const work = new EventTarget();

/** @param {StoredText} saved */
function isText(saved) {
  return typeof saved.text === "string" && typeof saved.at === "number" && saved.at >= 0 && saved.at <= LAST_DATE;
}

/** @param {string} name */
export function readText(name) {
  return read(`text:${name}`, isText);
}

/**
 * @param {string} name
 * @param {string} text
 */
export function writeText(name, text, at = Date.now()) {
  write(`text:${name}`, { text, at });
}

/**
 * Newest first.
 * @param {string} name
 */
export function versionsOf(name) {
  /** @type {(KeptVersion & {key: string})[]} */
  const versions = [];
  for (const key of keysStarting(`version:${name}:`)) {
    const version = /** @type {KeptVersion | null} */ (read(key, isText));
    if (version) versions.push({ ...version, key });
  }
  return versions.sort((one, other) => other.at - one.at);
}

/**
 * The same text is kept only once. A check's result then says more about it than any other reason.
 * @param {string} name
 * @param {string} text
 * @param {Why} why
 */
export function keepVersion(name, text, why, at = Date.now()) {
  const same = versionsOf(name).find((version) => version.text === text);
  if (same && why !== "passed" && why !== "failed") return;
  const unique = `${at}-${Math.random().toString(36).slice(2, 10)}`;
  write(same?.key ?? `version:${name}:${unique}`, { text, at, why });
}

/** @param {{key: string}} version */
export function deleteVersion(version) {
  remove(version.key);
}

/**
 * @param {string} exercise
 * @returns {Progress}
 */
export function progressOf(exercise) {
  /** @param {Progress} saved */
  const isSound = (saved) => Number.isInteger(saved.checks) && Number.isInteger(saved.hints);
  const untouched = { solved: false, checks: 0, hints: 0, saw_solution: false };
  return { ...untouched, ...read(`progress:${exercise}`, isSound) };
}

/**
 * @param {string} exercise
 * @param {(progress: Progress) => void} change
 */
export function updateProgress(exercise, change) {
  const progress = progressOf(exercise);
  change(progress);
  write(`progress:${exercise}`, progress);
  work.dispatchEvent(new Event("progress"));
}
