// The bar's status: the device, or how set-up is going, or why the server cannot be used.
/* exported Status */
"use strict";

const STATUS_INTERVAL_MS = { ready: 15_000, waiting: 1_500 };

/** Fires "connect" when the server first answers, and when it answers again after a gap. */
class Status extends EventTarget {
  #api;
  #bar;
  #label = make("strong", { role: "status" }, "Connecting");
  // Not a live region: set-up changes it every second or two.
  #detail = make("span");
  #connected = false;
  #timer = 0;

  /**
   * @param {Api} api
   * @param {HTMLElement} bar
   */
  constructor(api, bar) {
    super();
    this.#api = api;
    this.#bar = bar;
    bar.classList.add("wb-bar");
    bar.setAttribute("role", "region");
    bar.setAttribute("aria-label", "Session");
    bar.append(make("p", { class: "wb-status" }, this.#label, " ", this.#detail));
  }

  /** Asks now, and keeps asking. */
  async check() {
    try {
      /** @type {ServerStatus} */
      const status = await this.#api.get("status");
      const { setup, message, device, is_simulator, can_submit, in_class } = status;
      document.body.classList.toggle("wb-simulated", is_simulator);
      document.body.classList.toggle("wb-can-submit", Boolean(can_submit));
      document.body.classList.toggle("wb-in-class", Boolean(in_class));
      if (setup === "ready") this.#show(setup, device ?? "Ready", message);
      else this.#show(setup, setup === "working" ? "Setting up" : "Set-up failed", message);
      if (!this.#connected) this.dispatchEvent(new Event("connect"));
      this.#connected = true;
    } catch (error) {
      this.#connected = false;
      if (error instanceof ApiError && error.status === 401) {
        this.#show("locked", "Token needed", error.message);
      } else {
        this.#show("offline", "Reconnecting", explain(error));
      }
    }
    const pace = this.#bar.dataset.status === "ready" ? "ready" : "waiting";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.check(), STATUS_INTERVAL_MS[pace]);
  }

  /**
   * @param {string} status
   * @param {string} label
   * @param {string} detail
   */
  #show(status, label, detail) {
    this.#bar.dataset.status = status;
    if (this.#label.textContent !== label) this.#label.textContent = label;
    if (this.#detail.textContent !== detail) this.#detail.textContent = this.#detail.title = detail;
  }
}
