// The list of a cell's earlier versions, newest first. Each opens to show its text.
/* exported HistoryPanel */
"use strict";

class HistoryPanel {
  element = make("div", { class: "wb-history", role: "region", hidden: "" });
  #restore;

  /**
   * @param {string} cellName
   * @param {(version: Version) => unknown} restore
   */
  constructor(cellName, restore) {
    this.#restore = restore;
    this.element.setAttribute("aria-label", `History of ${cellName}`);
  }

  /** @param {TextHistory} history */
  show(history) {
    const command = make("code", {}, `warpbook history ${history.name}`);
    const items = history.versions.map((version) => this.#item(version)).reverse();
    items[0]?.toggleAttribute("open");
    this.element.replaceChildren(
      make("p", { class: "wb-origin" }, "Restoring keeps the present text. In a terminal: ", command),
      make("div", { class: "wb-versions" }, ...items),
    );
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
      make("pre", { class: "wb-text", tabindex: "0" }, asEdited(version.source)),
    );
  }
}
