// Keeps an editor in step with its text in the workspace, which another tab, a terminal or a
// notebook may also change. Whichever side changed wins. When both did, the learner chooses, and
// the other side goes into the history.
/* exported SavedText, asEdited */
"use strict";

const SAVE_DELAY_MS = 600;
const OVERTAKEN = 409;

/**
 * A file's text as a textarea holds it, without the final line ending.
 * @param {string} source
 */
function asEdited(source) {
  return source.replace(/\r\n?/g, "\n").replace(/\n$/, "");
}

class SavedText {
  #api;
  #path;
  #editor;
  #draft;
  #onSync;
  /** The saved text that the editor's text comes from. */
  #base;
  /** True from the moment that the learner chooses this page's text, until that is saved. */
  #wonConflict = false;
  #timer = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Api} api
   * @param {string} path
   * @param {Editor} editor
   * @param {Draft} draft
   * @param {(saved: Saved, conflict: boolean) => void} onSync
   */
  constructor(api, path, editor, draft, onSync) {
    this.#api = api;
    this.#path = path;
    this.#editor = editor;
    this.#draft = draft;
    this.#onSync = onSync;
    const { text, base } = draft.adopt();
    this.#base = base ?? editor.text;
    editor.text = text ?? this.#base;
  }

  /** The editor's text as a file. */
  get source() {
    return `${this.#editor.text}\n`;
  }

  /**
   * Keeps an edit in the browser now, and asks for it to be saved soon.
   * @param {() => unknown} save
   */
  edited(save) {
    this.#keepDraft();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(save, SAVE_DELAY_MS);
  }

  /** Loads or saves, and says whether the page and the saved text now agree. */
  sync() {
    return this.#inTurn(() => this.#exchange());
  }

  /**
   * Settles a conflict in favour of this page's text.
   * @param {Saved} rival
   */
  overrule(rival) {
    this.#base = asEdited(rival.source);
    this.#wonConflict = true;
    return this.sync();
  }

  /** Settles a conflict in favour of the saved text. */
  load() {
    return this.#giveWay(() => this.#api.get(this.#path));
  }

  reset() {
    return this.#giveWay(() => this.#api.post(`${this.#path}/reset`));
  }

  /** @param {string} version Its id. */
  restore(version) {
    return this.#giveWay(() => this.#api.post(`${this.#path}/restore`, { version }));
  }

  /** @returns {Promise<TextHistory>} */
  history() {
    return this.#inTurn(() => this.#api.get(`${this.#path}/history`));
  }

  /** @returns {Promise<boolean>} */
  async #exchange() {
    await this.#draft.handOverDisplaced((text) => this.#keep(`${text}\n`));
    /** @type {Saved} */
    let saved = await this.#api.get(this.#path);
    const mine = this.#editor.text;
    const theirs = asEdited(saved.source);
    if (mine === theirs || mine === this.#base) {
      this.#editor.text = this.#base = theirs;
    } else if (theirs === this.#base) {
      const body = { source: this.source, base: saved.source, conflict: this.#wonConflict };
      try {
        saved = await this.#api.post(`${this.#path}/save`, body);
      } catch (error) {
        if (error instanceof ApiError && error.status === OVERTAKEN) return this.#exchange();
        throw error;
      }
      this.#base = mine;
    } else {
      this.#onSync(saved, true);
      return false;
    }
    this.#agreeOn(saved);
    return true;
  }

  /**
   * Puts another text in the editor, once the server has the one that is there.
   * @param {() => Promise<Saved>} getOther
   */
  #giveWay(getOther) {
    return this.#inTurn(async () => {
      // Or what is typed while we wait would be in neither text.
      this.#editor.input.readOnly = true;
      try {
        if (!(await this.#exchange().catch(() => false))) await this.#keep(this.source);
        const saved = await getOther();
        this.#editor.text = this.#base = asEdited(saved.source);
        this.#agreeOn(saved);
      } finally {
        this.#editor.input.readOnly = false;
      }
    });
  }

  /** @param {string} source */
  #keep(source) {
    return this.#api.post(`${this.#path}/keep`, { source });
  }

  /** @param {Saved} saved */
  #agreeOn(saved) {
    this.#wonConflict = false;
    this.#keepDraft();
    this.#onSync(saved, false);
  }

  #keepDraft() {
    if (this.#editor.text === this.#base) this.#draft.clear();
    else this.#draft.write(this.#editor.text, this.#base);
  }

  /**
   * One exchange at a time, or a slow reply would look like a change made elsewhere.
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}
