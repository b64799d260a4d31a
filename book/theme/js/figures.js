// Shows each plot in the layout that fits. A shrunken wide plot would have text too small to read.
// The page that `warpbook run` writes includes this script by itself, so it uses no other.
/* exported fitFigures */
"use strict";

/** In CSS pixels. Below this, a wide plot's smallest text is under 11 pixels high. */
const NARROWEST_FOR_WIDE = 660;

/**
 * The wide form of each figure that shows its narrow one.
 * @type {WeakMap<Element, string>}
 */
const wideForms = new WeakMap();

/** @param {HTMLElement} figure */
function fitFigure(figure) {
  // A folded figure has no width. The page's is the best guess until it opens.
  const width = figure.clientWidth || document.documentElement.clientWidth;
  const wide = wideForms.get(figure);
  if (width < NARROWEST_FOR_WIDE && wide === undefined) {
    wideForms.set(figure, figure.innerHTML);
    figure.innerHTML = figure.dataset.narrow ?? "";
  } else if (width >= NARROWEST_FOR_WIDE && wide !== undefined) {
    wideForms.delete(figure);
    figure.innerHTML = wide;
  }
  figure.classList.toggle("wb-narrow", wideForms.has(figure));
}

const figureWatcher = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (!target.isConnected) figureWatcher.unobserve(target);
    // A change of height within this callback would be reported as a loop.
    else if (target instanceof HTMLElement) requestAnimationFrame(() => fitFigure(target));
  }
});

/** @param {ParentNode} within */
function fitFigures(within) {
  for (const figure of within.querySelectorAll(".wb-figure[data-narrow]")) {
    if (!(figure instanceof HTMLElement)) continue;
    fitFigure(figure);
    figureWatcher.observe(figure);
  }
}

fitFigures(document);
