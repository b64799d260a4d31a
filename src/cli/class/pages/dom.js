// Builds elements, and updates them in place. A string only ever becomes text, never markup.

/** @typedef {Node | string | null} Child */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children.filter((child) => child !== null));
  return made;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/**
 * Makes an element's children look like these. What is the same is left alone, so that focus,
 * scroll, selected text and open groups survive. `data-key` says which child is which in a list.
 * @param {string} id
 * @param {...Child} children
 */
export function show(id, ...children) {
  const focused = document.activeElement;
  patchChildren(find(id, HTMLElement), element("div", {}, ...children));
  // Moving an element drops its focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    const place = focused.isConnected ? focused : find(id, HTMLElement).closest("[tabindex], dialog");
    if (place instanceof HTMLElement) place.focus({ preventScroll: true });
  }
}

/** @param {Node} parent */
function childrenByKey(parent) {
  return new Map(
    [...parent.childNodes].map((node, position) => {
      const key = node instanceof HTMLElement ? node.dataset.key : undefined;
      return [`${node.nodeName} ${key ?? `at ${position}`}`, node];
    }),
  );
}

/**
 * @param {Node} parent
 * @param {Node} model
 */
function patchChildren(parent, model) {
  const [present, wanted] = [childrenByKey(parent), childrenByKey(model)];
  for (const [key, node] of present) if (!wanted.has(key)) node.remove();
  let next = parent.firstChild;
  for (const [key, fresh] of wanted) {
    const node = present.get(key) ?? fresh;
    if (!node.isEqualNode(fresh)) patch(node, fresh);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Node} node
 * @param {Node} model
 */
function patch(node, model) {
  if (!(node instanceof Element && model instanceof Element)) {
    node.nodeValue = model.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    // The reader opened it.
    if (name !== "open" && !model.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, model);
}
