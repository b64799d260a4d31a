// Tells the reader what became of each text that came from elsewhere.

import { address, site } from "../site.js";
import { store } from "../store.js";
import { take } from "./merge.js";

const FATES = {
  taken: "is loaded.",
  same: "is the same here.",
  "in-history": "differs from your text here, which stays. The other text is in its History. ",
};

/** @param {import("./merge.js").Merged[]} merged */
export function listMerged(merged) {
  return make("ul", { class: "wb-merged" }, ...merged.map(item));
}

/** @param {import("./merge.js").Merged} merged */
function item({ name, text, fate }) {
  const link = linkTo(name);
  const words = make("span", {}, FATES[fate]);
  const swap = () => {
    take(name, text);
    store.dispatchEvent(new Event("change"));
    link.focus();
    words.textContent = "is loaded. The text that was here is in its History.";
  };
  if (fate === "in-history") words.append(button("Use the other text", "choose", swap));
  return make("li", {}, link, " ", words);
}

/** @param {string} name */
function linkTo(name) {
  /**
   * @param {string} page
   * @param {string} title
   */
  const link = (page, title) => make("a", { href: address(page) }, title);
  const [kind, first = "", kernel] = name.split("/");
  const exercise = site.exercises.find(({ id }) => name === `exercise/${id}`);
  if (exercise) return link(`${exercise.lesson}.html#exercise-${exercise.id}`, exercise.title);
  if (kind === "cell") return link(`${encodeURIComponent(first)}.html`, `The kernel ${kernel}, in ${first}`);
  if (name === "playground") return link("playground.html", "The playground");
  return make("span", { tabindex: "-1" }, `${name}, which this site has no page for,`);
}
