// Errors and warnings on the reader's own lines: a band in the editor, and a link that goes there.

const MOST_LISTED = 5;

export class Marks {
  #editor;
  #bands = make("div", { class: "wb-bands", "aria-hidden": "true" });
  element = make("div", { class: "wb-marks" });

  /**
   * @param {Listing} listing
   * @param {Editor} editor
   */
  constructor(listing, editor) {
    this.#editor = editor;
    listing.pre.after(this.#bands);
  }

  /** @param {Mark[]} marks */
  show(marks) {
    const lines = this.#editor.text.split("\n");
    const placed = marks.filter((mark) => mark.line >= 1 && mark.line <= lines.length);
    this.#bands.replaceChildren(...placed.map(band));
    // A race has one message for the lines of both its sides.
    const links = [];
    for (const message of new Set(placed.map((mark) => mark.message))) {
      const [first, ...others] = placed.filter((mark) => mark.message === message);
      if (first && links.length < MOST_LISTED) links.push(this.#link(first, others));
    }
    this.element.replaceChildren(...links);
  }

  /**
   * @param {Mark} mark
   * @param {Mark[]} others With the same message.
   */
  #link(mark, others) {
    const lines = [mark, ...others].map(({ line }) => line).join(", ");
    const label = `${others.length ? "Lines" : "Line"} ${lines}: ${mark.message}`;
    const link = button(label, "mark", () => this.#visit(mark));
    link.dataset.severity = mark.severity;
    return link;
  }

  /** @param {Mark} mark */
  #visit(mark) {
    const lines = this.#editor.text.split("\n");
    let start = 0;
    for (const line of lines.slice(0, mark.line - 1)) start += line.length + 1;
    const column = Math.min(Math.max(mark.column - 1, 0), lines[mark.line - 1]?.length ?? 0);
    this.#editor.input.focus({ preventScroll: true });
    this.#editor.input.setSelectionRange(start + column, start + column);
    find(`[data-line="${mark.line}"]`, this.#bands).scrollIntoView({ block: "center" });
  }
}

/** @param {Mark} mark */
function band(mark) {
  const element = make("div", { "data-line": String(mark.line), "data-severity": mark.severity });
  element.style.setProperty("--lines-above", String(mark.line - 1));
  return element;
}
