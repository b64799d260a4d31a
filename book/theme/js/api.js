// The only code that talks to the server.
/* exported Api, ApiError, explain */
"use strict";

/** Longer than the server's long poll, so that only a dead connection reaches it. */
const REQUEST_TIMEOUT_MS = 45_000;

class ApiError extends Error {
  /**
   * @param {number} status The HTTP status, or 0 when no reply came.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** No reply, a missing token, or a proxy that has lost the server. */
  get isOutOfReach() {
    return [0, 401, 502, 503, 504].includes(this.status);
  }
}

/** @param {unknown} error */
function explain(error) {
  return error instanceof Error ? error.message : String(error);
}

class Api {
  #root = new URL(path_to_root || ".", location.href);
  // Read for every request, so opening a restarted server's address in one tab mends the others.
  #token = new Slot("token", this.#root.pathname);

  /** Takes the token out of the address, where it would be bookmarked, projected and shared. */
  constructor() {
    const address = new URL(location.href);
    const token = address.searchParams.get("token");
    if (token === null) return;
    this.#token.write(token);
    address.searchParams.delete("token");
    history.replaceState(history.state, "", address);
  }

  /**
   * @template Reply
   * @param {string} path
   * @param {AbortSignal} [cancel]
   * @returns {Promise<Reply>}
   */
  get(path, cancel) {
    return this.#request("GET", path, null, cancel);
  }

  /**
   * @template Reply
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<Reply>}
   */
  post(path, body = {}) {
    return this.#request("POST", path, JSON.stringify(body));
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {string | null} body
   * @param {AbortSignal} [cancel]
   */
  async #request(method, path, body, cancel) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), REQUEST_TIMEOUT_MS);
    cancel?.addEventListener("abort", () => abort.abort());
    let response, text;
    try {
      response = await fetch(new URL(`api/${path}`, this.#root), {
        method,
        body,
        headers: {
          "Content-Type": "application/json",
          "X-Warpbook-Token": this.#token.read() ?? "",
        },
        cache: "no-store",
        signal: abort.signal,
      });
      text = await response.text();
    } catch {
      throw new ApiError(0, "The server cannot be reached. Your edits are kept in this browser.");
    } finally {
      clearTimeout(timer);
    }
    if (response.status === 401) {
      throw new ApiError(401, "Open the full address that warpbook printed, with its token.");
    }
    if (!response.ok) throw new ApiError(response.status, text || response.statusText);
    return response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  }
}
