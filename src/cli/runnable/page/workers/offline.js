// The service worker, which lets the site open with no network.
//
// It keeps a copy of every page, and uses the copy only when the host does not answer. So a reader
// who is online never sees an old site. The build puts a line above this one, which sets SITE_COPY.
"use strict";

/** A host that has said nothing for this long counts as down. */
const SILENCE_MS = 4000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;
/** Other sites may share this host. */
const cachePrefix = `warpbook ${scope} `;
const cacheName = cachePrefix + SITE_COPY.digest;
const addresses = new Set(SITE_COPY.files.map((file) => new URL(file, scope).href));

async function copySite() {
  const cache = await caches.open(cacheName);
  /** @param {string} address */
  const copy = async (address) => {
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the site answered ${response.status} for ${address}`);
    // A new response, because a browser will not open a page from one that was redirected.
    await cache.put(address, new Response(response.body, response));
  };
  await Promise.all([...addresses].map(copy));
  await worker.skipWaiting();
}

async function dropOlderCopies() {
  for (const name of await caches.keys()) {
    if (name.startsWith(cachePrefix) && name !== cacheName) await caches.delete(name);
  }
  await worker.clients.claim();
}

/**
 * @param {Request} request
 * @param {string} address
 */
async function fromHostOrCopy(request, address) {
  const fresh = fetch(request);
  const silence = new Promise((resolve) => setTimeout(resolve, SILENCE_MS, null));
  const answer = await Promise.race([fresh, silence]).catch(() => null);
  if (answer instanceof Response && answer.status < 500) return answer;
  return (await caches.match(address, { cacheName })) ?? fresh;
}

worker.addEventListener("install", (event) => event.waitUntil(copySite()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderCopies()));
worker.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  const path = url.origin + url.pathname;
  // Some hosts leave ".html" out of a page's address.
  const address = [path, `${path}index.html`, `${path}.html`].find((each) => addresses.has(each));
  if (address && event.request.method === "GET") {
    event.respondWith(fromHostOrCopy(event.request, address));
  }
});
