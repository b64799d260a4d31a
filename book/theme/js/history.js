// The list of a cell's earlier versions, newest first. Each opens to show its text.
/* exported HistoryPanel */
"use strict";

class HistoryPanel {
  element = make("div", { class: "wb-history", role: "region", hidden: "" });
  #restore;
  #erase;

  /**
   * @param {string} cellName
   * @param {(version: Version) => unknown} restore
   * @param {(version: Version) => unknown} [erase] Only where room is scarce.
   */
  constructor(cellName, restore, erase) {
    this.#restore = restore;
    this.#erase = erase;
    this.element.setAttribute("aria-label", `History of ${cellName}`);
  }

  /** @param {TextHistory} history */
  show(history) {
    const advice = make("p", { class: "wb-origin" }, "Restoring keeps the present text.");
    if (history.name) {
      advice.append(" In a terminal: ", make("code", {}, `warpbook history ${history.name}`));
    }
    const items = history.versions.map((version) => this.#item(version)).reverse();
    items[0]?.toggleAttribute("open");
    this.element.replaceChildren(advice, make("div", { class: "wb-versions" }, ...items));
    this.element.hidden = false;
  }

  /** @param {Version} version */
  #item(version) {
    const time = new Date(version.time).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "medium",
    });
    const summary = make(
      "summary",
      {},
      make("strong", {}, `Version ${version.number}`),
      ` ${time}, ${version.description} `,
      make("code", {}, version.changes[0] ?? ""),
    );
    return make(
      "details",
      {},
      summary,
      button(`Restore version ${version.number}`, "choose", () => this.#restore(version)),
      this.#erase ? button("Delete", "erase", () => this.#erase?.(version)) : "",
      make("pre", { class: "wb-text", tabindex: "0" }, asEdited(version.source)),
    );
  }
}
