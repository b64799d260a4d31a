// An editor's History button, and the earlier versions that it lists.

import { store } from "./store.js";
import { deleteVersion, versionsOf } from "./work.js";

/** @type {Record<Why, string>} */
const REASONS = {
  edited: "before an edit",
  ran: "run",
  passed: "passed its check",
  failed: "did not pass its check",
  reset: "before Reset",
  restored: "before another version was restored",
  "other-tab": "replaced from another tab",
  replaced: "before other text took its place",
  imported: "from a file or another browser",
};

export class StoredHistory {
  #draft;
  #panel;
  #runButton;
  /** What the panel shows. Drawing the same list again would close the version that is open. */
  #listed = "";
  button = button("History", "history", () => this.#setOpen(Boolean(this.element.hidden)));

  /**
   * @param {import("./draft.js").StoredDraft} draft
   * @param {string} label
   * @param {HTMLElement} runButton Takes the focus from a button that goes away.
   */
  constructor(draft, label, runButton) {
    this.#draft = draft;
    this.#runButton = runButton;
    this.#panel = new HistoryPanel(label, this.#restore.bind(this), this.#erase.bind(this));
    this.element = this.#panel.element;
    draft.addEventListener("change", () => this.refresh());
    store.addEventListener("change", () => this.refresh());
    this.#setOpen(false);
  }

  refresh() {
    const kept = versionsOf(this.#draft.name);
    if (kept.length === 0 && !this.element.hidden) this.#setOpen(false);
    setVisible(this.button, kept.length > 0, this.#runButton);
    const listed = JSON.stringify(kept.map(({ key, why }) => [key, why]));
    if (this.element.hidden || listed === this.#listed) return;
    this.#listed = listed;
    this.#panel.show({ versions: numbered(kept.reverse(), this.#draft.original) });
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    setVisible(this.element, isOpen, this.button);
    this.button.setAttribute("aria-expanded", String(isOpen));
    this.refresh();
  }

  /** @param {Version} version */
  #restore(version) {
    this.#setOpen(false);
    this.#draft.replace(version.source, "restored");
    announce(`Version ${version.number} is restored`);
  }

  /** @param {Version} version */
  #erase(version) {
    if (!confirm(`Delete version ${version.number}? It cannot be brought back.`)) return;
    this.button.focus();
    deleteVersion({ key: version.id });
    this.refresh();
  }
}

/**
 * @param {(KeptVersion & {key: string})[]} kept Oldest first.
 * @param {string} original
 * @returns {Version[]}
 */
function numbered(kept, original) {
  /** @param {string} text */
  const lines = (text) => text.split("\n").map((line) => line.trim());
  return kept.map((version, index) => {
    const before = new Set(lines(kept[index - 1]?.text ?? original));
    return {
      number: index + 1,
      id: version.key,
      time: new Date(version.at).toISOString(),
      description: REASONS[version.why] ?? "kept",
      changes: lines(version.text).filter((line) => line && !before.has(line)),
      source: version.text,
    };
  });
}
