// The form in which the reader chooses a kernel, its shape and its arguments.

import { FILLS, sizesIn } from "./settings.js";

const GUESSED = "Some of these values are guesses. Check them before you trust a finding.";

/** Fires "edit" when the reader changes a field, "choose" for another kernel, and "run" on Enter. */
export class LaunchForm extends EventTarget {
  /** @type {Settings} */
  #settings;
  #kernel = make("select", { name: "kernel" });
  #fields = {
    templateArguments: textField("templateArguments"),
    grid: textField("grid"),
    block: textField("block"),
    shared: textField("shared"),
  };
  #template = labelled("Template arguments", this.#fields.templateArguments);
  #arguments = make("div", { class: "wb-arguments" });
  #note = make("p", { class: "wb-note" });
  element = make("div", { class: "wb-launch-form", role: "group", "aria-label": "The launch" });

  /** @param {Settings} settings */
  constructor(settings) {
    super();
    this.#settings = settings;
    const shape = make("div", { class: "wb-shape" }, labelled("Kernel", this.#kernel), this.#template);
    shape.append(
      labelled("Blocks", this.#fields.grid),
      labelled("Threads per block", this.#fields.block),
      labelled("Dynamic shared bytes", this.#fields.shared),
    );
    this.element.append(shape, this.#arguments, this.#note);
    for (const [name, field] of Object.entries(this.#fields)) {
      field.addEventListener("input", () => this.#edit({ [name]: field.value }));
    }
    this.#kernel.addEventListener("change", () => this.dispatchEvent(new Event("choose")));
    this.element.addEventListener("keydown", (event) => {
      event.stopPropagation(); // mdBook's shortcuts listen on the document
      const isInField = event.target instanceof HTMLInputElement && !event.isComposing;
      if (event.key === "Enter" && isInField) this.dispatchEvent(new Event("run"));
    });
    this.#draw();
  }

  /** Every change makes a new object, so a caller can tell whether one has come in between. */
  get settings() {
    return this.#settings;
  }

  set settings(settings) {
    // Drawing the same again would take the focus from a field.
    if (JSON.stringify(settings) === JSON.stringify(this.#settings)) return;
    this.#settings = settings;
    this.#draw();
  }

  get chosenKernel() {
    return this.#kernel.value;
  }

  /** @param {string[]} kernels */
  offer(kernels) {
    const names = new Set([...kernels, this.#settings.kernel]);
    this.#kernel.replaceChildren(...[...names].map((name) => new Option(name, name)));
    this.#kernel.value = this.#settings.kernel;
  }

  /** @param {boolean} isAsked */
  askForTemplateArguments(isAsked) {
    this.#template.hidden = !isAsked;
  }

  #draw() {
    this.offer([]);
    const { templateArguments, grid, block, shared } = this.#fields;
    templateArguments.value = this.#settings.templateArguments;
    grid.value = this.#settings.grid;
    block.value = this.#settings.block;
    shared.value = this.#settings.shared;
    const rows = this.#settings.arguments.map((argument, index) => this.#row(argument, index));
    this.#arguments.replaceChildren(...rows);
    this.#describe();
  }

  /**
   * @param {Argument} argument
   * @param {number} index
   */
  #row({ declaration, fill, text }, index) {
    const value = textField(`argument-${index}`);
    const kind = make("select", { name: `fill-${index}`, "aria-label": `What ${declaration} holds` });
    kind.append(...Object.entries(FILLS).map(([name, words]) => new Option(words, name)));
    kind.value = fill ?? "";
    value.value = text;
    const chosenFill = () => (fill ? /** @type {Fill} */ (kind.value) : null);
    const label = () => {
      const what = chosenFill() === null ? "value" : chosenFill() === "list" ? "values" : "length";
      value.placeholder = what;
      value.ariaLabel = `The ${what} of ${declaration}`;
    };
    const edit = () => {
      label();
      const argument = { declaration, fill: chosenFill(), text: value.value };
      this.#edit({ arguments: this.#settings.arguments.with(index, argument) });
    };
    label();
    value.addEventListener("input", edit);
    kind.addEventListener("change", edit);
    return make("div", {}, make("code", {}, declaration), value, ...(fill ? [kind] : []));
  }

  /** @param {Partial<Settings>} change */
  #edit(change) {
    this.#settings = { ...this.#settings, ...change, isGuessed: false };
    this.#describe();
    this.dispatchEvent(new Event("edit"));
  }

  #describe() {
    const grid = sizesIn(this.#settings.grid);
    const block = sizesIn(this.#settings.block);
    this.#fields.grid.ariaInvalid = String(grid.length === 0);
    this.#fields.block.ariaInvalid = String(block.length === 0);
    const threads = [...grid, ...block].reduce((product, size) => product * size, 1);
    const count = grid.length && block.length ? `Threads in all: ${threads.toLocaleString("en")}. ` : "";
    const help = `${count}For two or three dimensions, write sizes such as 16, 16.`;
    this.#note.textContent = this.#settings.isGuessed ? GUESSED : help;
    this.#note.classList.toggle("wb-guessed", this.#settings.isGuessed === true);
  }
}

/** @param {string} name */
function textField(name) {
  const plain = { autocapitalize: "off", autocomplete: "off", autocorrect: "off", spellcheck: "false" };
  return make("input", { type: "text", name, ...plain });
}

/**
 * @param {string} words
 * @param {HTMLElement} field
 */
function labelled(words, field) {
  return make("label", {}, make("span", {}, words), field);
}
