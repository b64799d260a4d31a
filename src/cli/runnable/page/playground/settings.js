// A launch's settings: how they become a launch, and how they are stored.
//
// Each kernel's are stored under its name, so a text that comes back from History finds its launch again.

import { keysStarting, read, write } from "../store.js";

const CURRENT = "playground:kernel";
const OF_KERNEL = "playground:launch:";
/** One to three whole numbers. */
const SIZES = /^\s*\d{1,15}([\s,x×]+\d{1,15}){0,2}\s*$/i;
const BYTES = /^\s*\d{0,15}\s*$/;
const MOST_ARGUMENTS = 256;

/** @type {Record<Fill, string>} */
export const FILLS = {
  rand: "random values",
  iota: "0, 1, 2, …",
  zeros: "zeros",
  empty: "unset",
  list: "these values",
};

/**
 * Settings may come from anyone's link or file.
 * @param {Settings} settings
 */
export function areSettings(settings) {
  if (!Array.isArray(settings?.arguments) || settings.arguments.length > MOST_ARGUMENTS) return false;
  const { kernel, templateArguments, grid, block, shared } = settings;
  const texts = [kernel, templateArguments, grid, block, shared];
  for (const argument of settings.arguments) {
    if (argument?.fill !== null && !Object.hasOwn(FILLS, argument?.fill)) return false;
    texts.push(argument.declaration, argument.text);
  }
  return texts.every((text) => typeof text === "string");
}

/** @param {string} text */
export function sizesIn(text) {
  return SIZES.test(text) ? (text.match(/\d+/g) ?? []).map(Number) : [];
}

/**
 * What stops the settings from being a launch at all. The core judges the rest.
 * @param {Settings} settings
 */
export function problemWith({ grid, block, shared, arguments: given }) {
  const sizes = "must be one to three whole numbers, such as 256 or 16, 16.";
  if (!SIZES.test(grid)) return `The number of blocks ${sizes}`;
  if (!SIZES.test(block)) return `The number of threads per block ${sizes}`;
  if (!BYTES.test(shared)) return "The dynamic shared memory must be a whole number of bytes.";
  const blank = given.find(({ text }) => text.trim() === "");
  return blank ? `The field for ${blank.declaration} is empty.` : null;
}

/** @param {Settings} settings */
export function fullName({ kernel, templateArguments }) {
  const inside = templateArguments.trim().replace(/^<(.*)>$/, "$1");
  return inside ? `${kernel}<${inside}>` : kernel;
}

/**
 * @param {Settings} settings
 * @returns {Launch}
 */
export function launchOf(settings) {
  return {
    kernel: fullName(settings),
    grid: sizesIn(settings.grid),
    block: sizesIn(settings.block),
    shared: Number(settings.shared),
    arguments: settings.arguments.map(wordFor),
  };
}

/**
 * As src/browser/argument.rs reads it.
 * @param {Argument} argument
 */
function wordFor({ fill, text }) {
  if (fill === "list") return `[${text.trim().replace(/^[[{]|[\]}]$/g, "")}]`;
  return fill ? `${fill}:${text.trim()}` : text.trim();
}

/** @param {string} kernel */
export function storedSettings(kernel) {
  return read(OF_KERNEL + kernel, areSettings);
}

/** @param {Settings} settings */
export function storeSettings(settings) {
  write(OF_KERNEL + settings.kernel, settings);
}

export function allSettings() {
  return keysStarting(OF_KERNEL).flatMap((key) => read(key, areSettings) ?? []);
}

/** Those that the playground opens with. */
export function currentSettings() {
  const kernel = read(CURRENT, (/** @type {string} */ name) => typeof name === "string");
  return kernel === null ? null : storedSettings(kernel);
}

/** @param {Settings} settings */
export function makeCurrent(settings) {
  storeSettings(settings);
  write(CURRENT, settings.kernel);
}
