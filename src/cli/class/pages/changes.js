// The instructor's changes to a learner. None asks "Are you sure?", because each can be undone.

/** @import { Board, Learner } from "./types.js" */
import { element, find, show } from "./dom.js";
import { ask } from "./server.js";

const dialog = find("answer", HTMLDialogElement);
const form = find("renaming", HTMLFormElement);
const newName = find("new-name", HTMLInputElement);
const notice = find("notice", HTMLElement);
const undoButton = find("undo", HTMLButtonElement);

/**
 * @typedef {object} Change
 * @property {number} learner
 * @property {"lower" | "rename" | "remove" | "restore"} verb
 * @property {string} [name]
 * @property {string} [done] What to say afterwards.
 * @property {Change} [undo]
 */

/** @type {Change | undefined} */
let undo;

/**
 * @param {string} text
 * @param {Change} [undoing]
 */
function tell(text, undoing) {
  undo = undoing;
  undoButton.hidden = !undo;
  notice.hidden = false;
  show("notice-text", text);
  (undo ? undoButton : find("dismiss", HTMLElement)).focus();
}

/** @param {Board} board */
export function drawRemoved({ removed }) {
  const items = removed.map(({ id, name }) =>
    element(
      "li",
      { class: "person", "data-key": id },
      element("div", {}, element("bdi", {}, name), element("span", { class: "number" }, ` #${id}`)),
      element("button", { class: "action", "data-restore": id, "aria-label": `Restore ${name} #${id}` }, "Restore"),
    ),
  );
  show("removed", ...items);
  find("removed-section", HTMLElement).hidden = items.length === 0;
}

/**
 * @param {() => Learner | undefined} chosen The learner whose dialog is open.
 * @param {() => Promise<void>} refresh
 */
export function allowChanges(chosen, refresh) {
  /** @param {Change} change */
  async function make({ learner, verb, name, done, undo: undoing }) {
    try {
      await ask(`learners/${learner}/${verb}`, { name });
    } catch (why) {
      const text = `That did not work: ${why instanceof Error ? why.message : why}.`;
      return dialog.open ? show("refusal", text) : tell(text, undo);
    }
    if (done) {
      dialog.close();
      tell(done, undoing);
    }
    await refresh();
  }

  /**
   * @param {string} id
   * @param {string} type
   * @param {(learner: Learner) => unknown} act
   */
  function onChosen(id, type, act) {
    find(id, HTMLElement).addEventListener(type, (event) => {
      event.preventDefault();
      const learner = chosen();
      if (learner) act(learner);
      else show("refusal", "This learner was removed on another board.");
    });
  }

  onChosen("rename", "click", ({ name, own_name }) => {
    form.hidden = false;
    newName.value = name;
    show("own-name", name === own_name ? null : `Their own choice is “${own_name}”.`);
    newName.select();
    newName.focus();
  });
  onChosen("renaming", "submit", ({ id, name }) => {
    const back = { learner: id, name, done: `The name is “${name}” again.` };
    const done = `“${name}” is now “${newName.value.trim()}”.`;
    return make({ learner: id, verb: "rename", name: newName.value, done, undo: { ...back, verb: "rename" } });
  });
  onChosen("remove", "click", ({ id, name }) => {
    const back = { learner: id, done: `“${name}” is back.` };
    return make({ learner: id, verb: "remove", done: `“${name}” is removed.`, undo: { ...back, verb: "restore" } });
  });
  undoButton.addEventListener("click", () => undo && make(undo));

  document.addEventListener("click", ({ target, detail: clicks }) => {
    const { lower, restore } = (target instanceof Element && target.closest("button")?.dataset) || {};
    // A double click would take the next learner too, as the list moves up.
    if (clicks > 1) return;
    if (lower) make({ learner: Number(lower), verb: "lower" });
    if (restore) make({ learner: Number(restore), verb: "restore", done: "They are back, with all of their work." });
  });
}

find("dismiss", HTMLElement).addEventListener("click", () => {
  notice.hidden = true;
  find("grid", HTMLElement).focus({ preventScroll: true });
});

dialog.addEventListener("close", () => {
  form.hidden = true;
  show("refusal");
});
