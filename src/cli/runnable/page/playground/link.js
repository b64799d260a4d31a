// A link that carries a kernel and its launch. They are in the fragment, which no host is sent.
//
// The fragment is "v1=" and then JSON, compressed with zlib, in base64url. zlib's checksum finds
// a link that was cut short.

import { areSettings } from "./settings.js";

const FORMAT = 1;
const FRAGMENT = /^#v(\d+)=(.*)$/;
const MOST_BYTES = 64 << 10;
const TOO_LARGE = `A link holds at most ${MOST_BYTES >> 10} KiB of code.`;
const DAMAGED = "This link is damaged. Check that it was copied whole.";

/** @param {Sketch} sketch */
export async function linkTo(sketch) {
  const json = new Blob([JSON.stringify(sketch)]);
  if (json.size > MOST_BYTES) throw new Error(TOO_LARGE);
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const base64url = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.origin}${location.pathname}#v${FORMAT}=${base64url}`;
}

/** @param {string} fragment */
export function isShared(fragment) {
  return FRAGMENT.test(fragment);
}

/**
 * It throws an error whose message is for the reader.
 * @param {string} fragment
 * @returns {Promise<Sketch>}
 */
export async function sketchIn(fragment) {
  const [, format, base64url = ""] = fragment.match(FRAGMENT) ?? [];
  if (Number(format) > FORMAT) throw new Error("This link was made by a later version of the site.");
  const sketch = await unpack(base64url).catch((error) => {
    throw new Error(error instanceof RangeError ? TOO_LARGE : DAMAGED);
  });
  if (typeof sketch?.source !== "string" || !areSettings(sketch.settings)) throw new Error(DAMAGED);
  return sketch;
}

/**
 * A short link could unpack to any size, so it stops at the limit.
 * @param {string} base64url
 */
async function unpack(base64url) {
  if (base64url.length > 2 * MOST_BYTES) throw new RangeError();
  const characters = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(characters, (character) => character.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let bytes = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    bytes += next.value.length;
    if (bytes > MOST_BYTES) throw new RangeError();
    chunks.push(next.value);
  }
  return JSON.parse(await new Blob(chunks).text());
}
