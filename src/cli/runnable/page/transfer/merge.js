// Adds work from elsewhere to this browser's. Neither side loses anything, and a second time changes nothing.
//
// Every text that comes goes into the history. It also becomes the present text if there is none
// here, or if it was made from the one here. src/cli/runnable/import/merge.rs has the same rule.

import { currentSettings, makeCurrent, storeSettings, storedSettings } from "../playground/settings.js";
import { store } from "../store.js";
import { addVersions, keepVersion, readText, updateProgress, versionsOf, writeText } from "../work.js";

/**
 * @typedef {object} Merged
 * @property {string} name
 * @property {string} text The one that came.
 * @property {"taken" | "same" | "in-history"} fate
 */

/**
 * @param {Work} work
 * @returns {Merged[]}
 */
export function mergeWork({ documents, progress, launches }) {
  const merged = documents.flatMap((document) => mergePresent(document) ?? []);
  for (const [exercise, theirs] of Object.entries(progress)) {
    updateProgress(exercise, (ours) => {
      ours.solved ||= theirs.solved === true;
      ours.saw_solution ||= theirs.saw_solution === true;
      ours.checks = Math.max(ours.checks, theirs.checks);
      ours.hints = Math.max(ours.hints, theirs.hints);
    });
  }
  for (const settings of launches) {
    if (!storedSettings(settings.kernel)) storeSettings(settings);
  }
  const playground = readText("playground")?.text ?? "";
  const itsLaunch = launches.find(({ kernel }) => playground.includes(`${kernel}(`));
  if (itsLaunch && !currentSettings()) makeCurrent(itsLaunch);
  // Last, so that the rest has room if storage fills up.
  for (const { name, present, versions } of documents) {
    addVersions(name, present ? [...versions, { ...present, why: "imported" }] : versions);
  }
  // An editor on this page follows, as it would another tab.
  store.dispatchEvent(new Event("change"));
  return merged;
}

/**
 * Makes a text the present one, and keeps the one that was.
 * @param {string} name
 * @param {string} text
 */
export function take(name, text) {
  const ours = readText(name);
  if (ours) keepVersion(name, ours.text, "replaced");
  writeText(name, text);
}

/**
 * @param {WorkDocument} document
 * @returns {Merged | null}
 */
function mergePresent({ name, present, versions }) {
  if (!present) return null;
  const { text } = present;
  const ours = readText(name)?.text;
  const wasSeenBefore = versionsOf(name).some((version) => version.text === text);
  if (ours === text) return { name, text, fate: "same" };
  const isMadeFromOurs = versions.some((version) => version.text === ours) && !wasSeenBefore;
  if (ours !== undefined && !isMadeFromOurs) return { name, text, fate: "in-history" };
  take(name, text);
  return { name, text, fate: "taken" };
}
