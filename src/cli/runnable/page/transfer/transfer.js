// The page "Your work": saves all of it as a file, and loads such a file.

import { site } from "../site.js";
import { storageTrouble, store } from "../store.js";
import { work as localWork } from "../work.js";
import { fileOf, gatherWork, workIn } from "./file.js";
import { listMerged } from "./listing.js";
import { mergeWork } from "./merge.js";

const NOT_STORED = "This browser could not store all of it, so keep the file.";

/** @param {HTMLElement} place */
export function startTransfer(place) {
  const summary = make("p", { class: "wb-summary" });
  const result = make("div", { class: "wb-loaded", role: "status" });
  const picker = make("input", { type: "file", accept: ".json,application/json", hidden: "" });
  const actions = make("div", { class: "wb-actions" }, button("Save as a file", "export", save));
  actions.append(button("Load a file", "choose", () => picker.click()), picker);
  place.replaceChildren(make("div", { class: "wb-panel" }, summary, actions, result));

  const refresh = () => (summary.textContent = describe(gatherWork()));
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) result.replaceChildren(...(await load(file)));
    // Or choosing the same file again would do nothing.
    picker.value = "";
    refresh();
  });
  store.addEventListener("change", refresh);
  localWork.addEventListener("progress", refresh);
  refresh();
}

function save() {
  const file = fileOf(gatherWork());
  make("a", { href: URL.createObjectURL(file), download: file.name }).click();
}

/** @param {File} file */
async function load(file) {
  let work;
  try {
    work = await workIn(file);
  } catch (error) {
    const why = error instanceof Error ? error.message : error;
    return [make("p", { class: "wb-fail" }, `${file.name} was not loaded: ${why}. Nothing has changed.`)];
  }
  const merged = mergeWork(work);
  const outcome = storageTrouble()
    ? make("p", { class: "wb-fail" }, `${file.name} is loaded. ${NOT_STORED}`)
    : make("p", { class: "wb-pass" }, `${file.name} is loaded.`);
  return [outcome, listMerged(merged)];
}

/** @param {Work} work */
function describe({ documents, progress }) {
  const solved = site.exercises.filter(({ id }) => progress[id]?.solved).length;
  const versions = documents.flatMap((document) => document.versions).length;
  const counts = [
    `Kernel exercises solved: ${solved} of ${site.exercises.length}`,
    `Texts: ${documents.length}`,
    `Versions in History: ${versions}`,
  ];
  return counts.join(" · ");
}
