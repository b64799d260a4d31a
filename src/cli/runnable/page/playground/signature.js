// Asks the compiler which kernels a text has, and makes the settings fit the one that is chosen.

import { engine } from "../engine.js";
import { exampleOf } from "./examples.js";
import { fitSettings, guessSettings, isFor } from "./guess.js";
import { fullName, storedSettings } from "./settings.js";

/**
 * @typedef {object} Reading
 * @property {Settings} settings
 * @property {Reply} reply It has no `parameters` if the kernel did not compile.
 */

/**
 * The settings that the reader last used for a kernel of this name, or else an example's.
 * @param {string} kernel
 */
export function recall(kernel) {
  return storedSettings(kernel) ?? exampleOf(kernel)?.settings;
}

/**
 * @param {Sketch} sketch
 * @param {import("../engine.js").Watcher} watcher
 * @param {string} [wanted] Another kernel to choose.
 * @returns {Promise<Reading>}
 */
export async function readSignature({ source, settings }, watcher, wanted = settings.kernel) {
  const known = wanted === settings.kernel ? settings : recall(wanted);
  const chosen = known ?? { ...settings, kernel: wanted, templateArguments: "" };
  if (!mayHaveTemplate(source) && chosen.templateArguments) {
    return readSignature({ source, settings: { ...chosen, templateArguments: "" } }, watcher);
  }
  const reply = await engine.run({ type: "inspect", source, kernel: fullName(chosen) }, watcher);
  const { kernels = [], parameters } = reply;
  if (!parameters && kernels[0] && !kernels.includes(wanted)) {
    return readSignature({ source, settings }, watcher, kernels[0]);
  }
  if (!parameters) {
    return { reply, settings: known ?? guessSettings(wanted, [], source) };
  }
  // A kernel that was only renamed keeps its launch.
  const isAlike =
    parameters.length === chosen.arguments.length &&
    parameters.every((parameter) => chosen.arguments.some((argument) => isFor(argument, parameter)));
  if (known || isAlike) return { reply, settings: fitSettings(chosen, parameters) };
  return { reply, settings: guessSettings(wanted, parameters, source) };
}

/** @param {string} source */
export function mayHaveTemplate(source) {
  return /\btemplate\s*</.test(source);
}
