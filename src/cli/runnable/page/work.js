// A reader's work: the present text of each editor, its earlier versions, and progress.
//
// Each version has a key of its own, so two tabs never write over each other's history.
// An editor's name is "exercise/ID", "cell/LESSON/KERNEL" or "playground".

import { keysStarting, read, remove, write, writeAll } from "./store.js";

/** The latest that a `Date` can hold. */
const LAST_DATE = 8.64e15;

/** Fires "progress" when this tab changes an exercise's progress. */
export const work = new EventTarget();

/** @param {StoredText} saved */
export function isText(saved) {
  return typeof saved.text === "string" && typeof saved.at === "number" && saved.at >= 0 && saved.at <= LAST_DATE;
}

/** @param {Progress} saved */
export function isProgress(saved) {
  return [saved.checks, saved.hints].every((count) => Number.isInteger(count) && count >= 0);
}

/** The names of the editors that have a text or a version. */
export function writtenNames() {
  const withText = keysStarting("text:").map((key) => key.slice("text:".length));
  const withVersion = keysStarting("version:").map((key) => key.slice("version:".length, key.lastIndexOf(":")));
  return [...new Set([...withText, ...withVersion])].sort();
}

export function touchedExercises() {
  return keysStarting("progress:").map((key) => key.slice("progress:".length));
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
  if (!same || isVerdict(why)) write(same?.key ?? newKey(name, at), { text, at, why });
}

/**
 * Adds versions from elsewhere. Where both sides have checked a text, this side's result stands.
 * @param {string} name
 * @param {KeptVersion[]} versions
 */
export function addVersions(name, versions) {
  const known = new Map(versionsOf(name).map(({ text, key, why }) => [text, { key, why }]));
  const added = new Map();
  for (const { text, at, why } of versions) {
    const same = known.get(text);
    if (same && (isVerdict(same.why) || !isVerdict(why))) continue;
    const key = same?.key ?? newKey(name, at);
    known.set(text, { key, why });
    added.set(key, { text, at, why: String(why) });
  }
  writeAll(added);
}

/** @param {Why} why */
function isVerdict(why) {
  return why === "passed" || why === "failed";
}

/**
 * @param {string} name
 * @param {number} at
 */
function newKey(name, at) {
  return `version:${name}:${at}-${Math.random().toString(36).slice(2, 10)}`;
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
  const untouched = { solved: false, checks: 0, hints: 0, saw_solution: false };
  return { ...untouched, ...read(`progress:${exercise}`, isProgress) };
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
