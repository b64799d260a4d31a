// Runs jobs one at a time in a worker, so that the page never waits for one.
//
// The first job starts a loader, which fetches the tools. A runner then does the jobs. Stopping a
// job ends its worker. The tools stay here, so the next runner starts with no download.

import { address, site } from "./site.js";

/** As for `warpbook check`. */
const MOST_SECONDS = 120;

/**
 * @typedef {object} Watcher
 * @property {AbortSignal} signal Stops the job at once, wherever it is.
 * @property {(doing: string, fraction?: number) => void} tell
 */

/**
 * A reply that the page makes, where the core could give none.
 * @param {Reply["status"]} status
 * @param {string} text
 * @returns {Reply}
 */
function plainReply(status, text) {
  return { status, text, html: "", marks: [] };
}

const STOPPED = plainReply("stopped", "You stopped this run.");
const TOO_LONG = plainReply("limit", `It was stopped at the limit of ${MOST_SECONDS} seconds.`);
const OUT_OF_MEMORY = plainReply("limit", "The browser ran out of memory. Try a smaller launch.");

/**
 * A browser compiles each part of clang when it is first used. This job uses the main ones.
 * @type {Job}
 */
const WARM_UP = {
  type: "launch",
  source: "__global__ void k(float* x, int n) { for (int i = threadIdx.x; i < n; i += 2) x[i] *= 2; }",
  launch: { kernel: "k", grid: [1], block: [2], arguments: ["iota:4", "4"] },
};

/** @param {number} bytes */
export function megabytes(bytes) {
  return (bytes / 1e6).toFixed(0);
}

/** Fires "loaded" when the tools have come. */
class Engine extends EventTarget {
  /** Whether the browser has stored the tools for later visits. */
  isKept = false;
  /** @type {Tools | null} */
  #tools = null;
  /** @type {Worker | null} */
  #runner = null;
  #runnerAddress = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #hasBeenAsked = false;
  #hasWarmedUp = false;

  /** Starts the compiler while the reader types, if that needs no download. */
  warmUp() {
    if (this.#hasWarmedUp || this.#hasBeenAsked) return;
    this.#hasWarmedUp = true;
    const unwatched = { signal: new AbortController().signal, tell() {} };
    const warm = async () => {
      const failure = await this.#load(unwatched, "storage");
      if (!failure && !this.#hasBeenAsked) await this.#ask(WARM_UP, unwatched);
    };
    // The first real job will meet the same failure, and show it.
    this.#queue = warm().catch(() => {});
  }

  /**
   * It never rejects: a failure is a reply too.
   * @param {Job} job
   * @param {Watcher} watcher
   * @returns {Promise<Reply>}
   */
  run(job, watcher) {
    this.#hasBeenAsked = true;
    watcher.tell("Waiting");
    const done = this.#queue
      .then(() => this.#runNow(job, watcher))
      .catch((error) => plainReply("failed", `This browser could not start the run: ${error}`));
    this.#queue = done;
    return new Promise((resolve) => {
      watcher.signal.addEventListener("abort", () => resolve(STOPPED));
      done.then(resolve);
    });
  }

  /**
   * @param {Job} job
   * @param {Watcher} watcher
   */
  async #runNow(job, watcher) {
    if (watcher.signal.aborted) return STOPPED;
    const failure = this.#tools ? null : await this.#load(watcher, "storage-or-site");
    return failure ?? (await this.#ask(job, watcher));
  }

  /**
   * @param {Watcher} watcher
   * @param {ToLoader["from"]} from
   * @returns {Promise<Reply | null>} Null if all went well.
   */
  #load({ signal, tell }, from) {
    tell("Loading the compiler");
    const loader = new Worker(address("runnable/workers/loader.js"), { type: "module" });
    /** @param {string} why */
    const failure = (why) =>
      plainReply("failed", `The compiler could not be loaded: ${why}\nYour text is safe.`);
    const loading = new Promise((resolve) => {
      signal.addEventListener("abort", () => resolve(STOPPED));
      loader.onerror = () => resolve(failure("the site did not answer. Check your connection."));
      loader.onmessageerror = () => resolve(failure("this browser is too old."));
      loader.onmessage = (/** @type {MessageEvent<FromLoader>} */ { data }) => {
        if (data.type === "failed") {
          resolve(failure(data.message));
        } else if (data.type === "loaded") {
          this.#keep(data.tools, data.isKept);
          resolve(null);
        } else if (data.doneBytes < data.totalBytes) {
          const amount = `${megabytes(data.doneBytes)} of ${megabytes(data.totalBytes)} MB`;
          tell(`Downloading the compiler: ${amount}`, data.doneBytes / data.totalBytes);
        } else {
          tell("Starting the compiler");
        }
      };
    });
    loader.postMessage({ downloads: site.downloads, from });
    return loading.finally(() => loader.terminate());
  }

  /**
   * @param {Tools} tools
   * @param {boolean} isKept
   */
  #keep(tools, isKept) {
    this.#tools = tools;
    this.isKept = isKept;
    const script = new Blob([tools.runnerScript], { type: "text/javascript" });
    this.#runnerAddress = URL.createObjectURL(script);
    this.dispatchEvent(new Event("loaded"));
  }

  /**
   * @param {Job} job
   * @param {Watcher} watcher
   * @returns {Promise<Reply>}
   */
  #ask(job, { signal, tell }) {
    tell("Compiling");
    const runner = (this.#runner ??= this.#startRunner());
    return new Promise((resolve) => {
      /** @param {Reply} reply */
      const finish = (reply) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", stop);
        resolve(reply);
      };
      /** @param {Reply} reply */
      const giveUp = (reply) => {
        runner.terminate();
        runner.onmessage = runner.onerror = this.#runner = null;
        finish(reply);
      };
      const stop = () => giveUp(STOPPED);
      const timer = setTimeout(() => giveUp(TOO_LONG), MOST_SECONDS * 1000);
      signal.addEventListener("abort", stop);
      runner.onerror = (event) => giveUp(plainReply("failed", `The run failed: ${event.message}`));
      runner.onmessage = (/** @type {MessageEvent<FromRunner>} */ { data }) => {
        if (data.type === "stage") tell(data.stage === "compiling" ? "Compiling" : "Simulating");
        else if (data.type === "reply") finish(data.reply);
        else if (data.type === "out-of-memory") giveUp(OUT_OF_MEMORY);
        else giveUp(plainReply("failed", data.message));
      };
      runner.postMessage(job);
    });
  }

  #startRunner() {
    const runner = new Worker(this.#runnerAddress, { type: "module" });
    runner.postMessage({ type: "start", tools: this.#tools });
    return runner;
  }
}

export const engine = new Engine();
