// A first launch for a kernel that the reader has just written or pasted.
//
// It aims to stay inside every buffer: one thread for each element, of a row or of a square.

const LENGTH = "1024";
const SIDE = "32";
const NAMES_A_LENGTH = /^n$|^n_?el|num|len|size|count|total/i;
const NAMES_A_SIDE = /^[mnkwh]$|^n[xy]$|^ld|width|height|rows|cols|columns|pitch/i;

/**
 * @param {string} kernel
 * @param {KernelParameter[]} parameters
 * @param {string} source
 * @returns {Settings}
 */
export function guessSettings(kernel, parameters, source) {
  const isSquare = /\b(threadIdx|blockIdx)\.y\b/.test(source);
  const shape = {
    kernel,
    templateArguments: "",
    grid: isSquare ? "2, 2" : "4",
    block: isSquare ? "16, 16" : "256",
    shared: /\bextern\s+__shared__/.test(source) ? "4096" : "0",
  };
  return fitSettings({ ...shape, arguments: [], isGuessed: true }, parameters);
}

/**
 * Gives an argument for each parameter. One whose name is the same keeps its value.
 * @param {Settings} settings
 * @param {KernelParameter[]} parameters
 * @returns {Settings}
 */
export function fitSettings(settings, parameters) {
  const buffer = settings.arguments.find(({ fill }) => fill !== null && fill !== "list");
  const length = buffer?.text.split(":")[0] ?? LENGTH;
  const hasInput = parameters.some((parameter) => parameter.is_pointer && parameter.is_const);
  const sides = parameters.filter(({ name, is_pointer }) => !is_pointer && NAMES_A_SIDE.test(name));
  const isSquare = sides.length > 1 || settings.block.includes(",");

  /** @param {KernelParameter} parameter */
  const guess = ({ name, declaration, is_pointer, is_const, scalar }) => {
    if (is_pointer) {
      /** @type {Fill} */
      const fill = hasInput && !is_const ? "zeros" : "rand";
      return { declaration, fill, text: length };
    }
    let text = "1";
    if (scalar === null) text = "{0}";
    else if (/^b?f/.test(scalar)) text = "2.0";
    else if (isSquare && NAMES_A_SIDE.test(name)) text = SIDE;
    else if (NAMES_A_LENGTH.test(name) || NAMES_A_SIDE.test(name)) text = length;
    return { declaration, fill: null, text };
  };

  let isGuessed = settings.isGuessed;
  const fitted = parameters.map((parameter, index) => {
    const inPlace = settings.arguments.slice(index, index + 1);
    const known = [...inPlace, ...settings.arguments].find((argument) => isFor(argument, parameter));
    isGuessed ||= !known;
    return known ? { ...known, declaration: parameter.declaration } : guess(parameter);
  });
  return { ...settings, arguments: fitted, isGuessed };
}

/**
 * @param {Argument} argument
 * @param {KernelParameter} parameter
 */
export function isFor({ declaration, fill }, parameter) {
  if ((fill !== null) !== parameter.is_pointer) return false;
  return declaration === parameter.declaration || declaration.match(/\w+$/)?.[0] === parameter.name;
}
