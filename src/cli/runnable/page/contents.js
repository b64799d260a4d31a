// The table of contents: counts of solved exercises, and a link to the licences.

import { address, site } from "./site.js";
import { store } from "./store.js";
import { progressOf, work } from "./work.js";

export function startContents() {
  store.addEventListener("change", refresh);
  work.addEventListener("progress", refresh);
  refresh();
  const link = make("a", { href: address("runnable/licences.txt") }, "Licences of this site's software");
  find("main").append(make("p", { class: "wb-licences" }, link));
}

function refresh() {
  showSolved(site.exercises.map(({ id, lesson }) => ({ lesson, solved: progressOf(id).solved })));
}
