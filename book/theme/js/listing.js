// A cell's code, highlighted, with the line numbers that errors and findings refer to.
/* exported Listing */
"use strict";

/** mdBook's highlighter knows C++, but not what CUDA adds to it. */
const CUDA_WORDS =
  /\b(__[a-z]\w*|threadIdx|blockIdx|blockDim|gridDim|warpSize|atomic[A-Z]\w*|(?:float|double|int)[24])\b/g;

/** Longer text takes so long to highlight that typing would stall. */
const MOST_HIGHLIGHTED = 50_000;

/**
 * Source code as escaped markup.
 * @param {string} source
 * @param {string} language
 */
function highlighted(source, language) {
  if (source.length > MOST_HIGHLIGHTED) return make("code", {}, source).innerHTML;
  const markup = hljs.highlight(language, source, true).value;
  return language === "cpp"
    ? markup.replace(CUDA_WORDS, '<span class="wb-cuda">$&</span>')
    : markup;
}

class Listing {
  #language;
  #code;
  #numbers = make("pre", { class: "wb-numbers", "aria-hidden": "true" });

  /** @param {HTMLElement} cell A .wb-cell as the preprocessor wrote it. */
  constructor(cell) {
    this.pre = find(":scope > pre", cell);
    this.#code = find("code", this.pre);
    this.#language = cell.dataset.language ?? "rust";
    this.original = (this.#code.textContent ?? "").replace(/\n$/, "");
    /** As large as the code, however far that scrolls. */
    this.sheet = make("div", { class: "wb-sheet" });
    const scroller = make("div", { class: "wb-scroller" }, this.sheet);
    this.element = make("div", { class: "wb-listing" }, this.#numbers, scroller);
    this.pre.replaceWith(this.element);
    this.sheet.append(this.pre);
    // mdBook's copy button would scroll away with long lines.
    this.pre.querySelector(".buttons")?.remove();
    this.show(this.original);
  }

  /** @param {string} source */
  show(source) {
    // A <pre> gives its last line no height when that line is empty.
    this.#code.innerHTML = `${highlighted(source, this.#language)}\n`;
    this.#numbers.textContent = source
      .split("\n")
      .map((_, index) => index + 1)
      .join("\n");
  }
}
