// What `warpbook book --runnable` wrote into this page about the site.

/** @type {Site} */
export const site = JSON.parse(
  find('meta[name="warpbook-runnable"]').getAttribute("content") ?? "",
);

/**
 * The address of one of the site's files, under whatever prefix the site has.
 * @param {string} path From the site's top folder.
 */
export function address(path) {
  return new URL(`../${path}`, import.meta.url).href;
}
