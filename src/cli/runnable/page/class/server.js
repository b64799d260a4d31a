// Requests to the class server that sent this page. The site is the folder "book" under its join address.

import { address } from "../site.js";

const TIME_LIMIT_MS = 10_000;
const MOST_REASON_CHARACTERS = 200;

export const isInClassSite = document.querySelector('meta[name="warpbook-class"]') !== null;

export const joinAddress = address("../").replace(/\/$/, "");

/** One host may serve several classes in turn, so what is stored is filed under the class's token. */
export const STORED = `class:${joinAddress.split("/").at(-1)}:`;

/**
 * "refused" would be the same again. The others may pass, so a request that meets one is kept.
 * @typedef {"refused" | "unknown-key" | "wrong-link" | "down"} Cause
 */

/** @type {Record<number, Cause>} */
const CAUSES = { 400: "refused", 401: "unknown-key", 403: "wrong-link", 413: "refused", 422: "refused" };

/**
 * @template T
 * @typedef {{reply: T, failure?: undefined} | {failure: Failure}} Answered
 */

/**
 * @typedef {object} Failure
 * @property {Cause} cause
 * @property {string} reason In the server's words, if it gave any.
 */

/**
 * A GET, or with a body a POST. It never rejects.
 * @param {string} path
 * @param {string} key
 * @param {object} [body]
 * @returns {Promise<Answered<any>>}
 */
export async function ask(path, key, body) {
  try {
    const response = await fetch(joinAddress + path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
      // A network's login page must not pass for the server's receipt.
      redirect: "error",
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    });
    if (response.ok) return { reply: await response.json() };
    const reason = (await response.text()).slice(0, MOST_REASON_CHARACTERS);
    return { failure: { cause: CAUSES[response.status] ?? "down", reason } };
  } catch {
    return { failure: { cause: "down", reason: "" } };
  }
}

/** 128 random bits. A plain http address has no `crypto.randomUUID`. */
export function token() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
