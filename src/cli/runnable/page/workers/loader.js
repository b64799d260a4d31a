// A worker that gets the tools ready: from the browser's storage, or else from the site.
//
// Each file is compressed with gzip and unpacked here, so the host needs no special headers.
// gzip's checksum also finds a damaged file, and only one that has unpacked is stored.

import { readKept, keep } from "./kept.js";

/** A download that brings nothing for this long has failed. */
const PATIENCE_MS = 30_000;

/** @param {FromLoader} message */
function tell(message) {
  postMessage(message);
}

class Loading {
  #from;
  #totalBytes = 0;
  #doneBytes = 0;
  isKept = true;

  /** @param {ToLoader} request */
  constructor({ downloads, from }) {
    this.#from = from;
    for (const download of downloads) this.#totalBytes += download.bytes;
  }

  /**
   * @param {Download} download
   * @returns {Promise<ArrayBuffer>}
   */
  async unpacked(download) {
    const url = new URL(`../tools/${download.name}.pack`, import.meta.url).href;
    const kept = await readKept(url, download.digest);
    const contents = kept && (await unpack(kept).catch(() => null));
    if (contents) {
      this.#totalBytes -= download.bytes;
      return contents;
    }
    if (this.#from === "storage") throw new Error(`${download.name} is not stored.`);
    const packed = await this.#fetch(url, download);
    const fresh = await unpack(packed).catch(() => {
      throw new Error(`${download.name} came damaged.`);
    });
    if (!(await keep(url, download.digest, packed))) this.isKept = false;
    return fresh;
  }

  /**
   * @param {string} url
   * @param {Download} download
   */
  async #fetch(url, download) {
    const stalled = new AbortController();
    let timer = setTimeout(() => stalled.abort(), PATIENCE_MS);
    const lost = () => {
      throw new Error("the download did not finish. Check your connection.");
    };
    // The digest gets past any cache on the way that holds an older file.
    const request = fetch(`${url}?${download.digest}`, { cache: "no-store", signal: stalled.signal });
    const response = await request.catch(lost);
    if (!response.ok || !response.body) {
      throw new Error(`the site answered ${response.status} for ${download.name}.`);
    }
    const counter = new TransformStream({
      transform: (chunk, next) => {
        clearTimeout(timer);
        timer = setTimeout(() => stalled.abort(), PATIENCE_MS);
        this.#doneBytes += chunk.length;
        tell({ type: "progress", doneBytes: this.#doneBytes, totalBytes: this.#totalBytes });
        next.enqueue(chunk);
      },
    });
    const packed = await new Response(response.body.pipeThrough(counter)).arrayBuffer().catch(lost);
    clearTimeout(timer);
    if (packed.byteLength !== download.bytes) {
      throw new Error(`${download.name} has the wrong size. If the site has changed, reload this page.`);
    }
    return packed;
  }
}

/** @param {ArrayBuffer} packed */
async function unpack(packed) {
  const stream = new Response(packed).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

/** @param {ToLoader} request */
async function load(request) {
  if (!("WebAssembly" in self && "DecompressionStream" in self)) {
    throw new Error("this browser is too old, or has WebAssembly turned off.");
  }
  const loading = new Loading(request);
  /** @type {Record<string, WebAssembly.Module>} */
  const modules = {};
  /** @type {Record<string, string>} */
  const texts = {};
  /** @param {Download} download */
  const prepare = async (download) => {
    const contents = await loading.unpacked(download);
    if (download.name.endsWith(".wasm")) modules[download.name] = await WebAssembly.compile(contents);
    else texts[download.name] = new TextDecoder().decode(contents);
  };
  await Promise.all(request.downloads.map(prepare));

  const { "warpbook.wasm": core, ...clang } = modules;
  const { "bundle.js": bundle, "clang.js": ours, "runner.js": runnerScript, "course.json": course } = texts;
  if (!core || !bundle || !ours || !runnerScript || !course) throw new Error("the site lacks a file.");
  const tools = { core, clang, clangScript: `${bundle}\n${ours}`, runnerScript, course };
  tell({ type: "loaded", tools, isKept: loading.isKept });
}

self.onmessage = (/** @type {MessageEvent<ToLoader>} */ event) => {
  load(event.data).catch((error) => tell({ type: "failed", message: error.message }));
};
