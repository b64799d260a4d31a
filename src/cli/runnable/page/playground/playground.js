// The playground: a workbench whose launch comes from a form, with examples and links.
//
// The form follows the kernel's signature, which only the compiler can read. So it is brought up to
// date by each Run and, once the compiler is here, by each pause in the typing.

import { isInClassSite } from "../class/server.js";
import { engine } from "../engine.js";
import { store } from "../store.js";
import { Workbench } from "../workbench.js";
import { EXAMPLES, FIRST_EXAMPLE, exampleOf } from "./examples.js";
import { LaunchForm } from "./form.js";
import { isShared, linkTo, sketchIn } from "./link.js";
import { currentSettings, launchOf, makeCurrent, problemWith } from "./settings.js";
import { mayHaveTemplate, readSignature } from "./signature.js";

const PAUSE_MS = 600;
const REVEALED_PIXELS = 320;
const SIGNATURES = /__global__[^{;]*/g;
const FROM_A_LINK = "This code came from a link. Nothing runs until you press Run.";
const CLASS_WARNING = " It also lets its holder join your class.";

export class Playground {
  #form;
  #workbench;
  #examples = new Map(EXAMPLES.map((example) => [example, this.#exampleButton(example)]));
  /** The kernels' first lines, in the text that the form was last fitted to. */
  #signatures = "";
  #isCompilerHere = false;
  #pause = 0;
  /** Stops a reading of the signature that the reader did not ask for. */
  #background = new AbortController();

  /** @param {HTMLElement} place */
  constructor(place) {
    const settings = currentSettings() ?? FIRST_EXAMPLE.settings;
    const { source } = exampleOf(settings.kernel) ?? FIRST_EXAMPLE;
    const code = make("pre", {}, make("code", { class: "hljs" }, source));
    const cell = make("div", { class: "wb-cell", "data-kind": "cuda", "data-language": "cpp" }, code);
    const examples = make("div", { class: "wb-examples", role: "group", "aria-label": "Examples" });
    examples.append(make("span", { "aria-hidden": "true" }, "Examples"), ...this.#examples.values());
    place.replaceChildren(examples, cell);
    // The arrow keys scroll wide code and tables. mdBook would turn the page.
    cell.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());

    this.#form = new LaunchForm(settings);
    this.#workbench = new Workbench(cell, {
      name: "playground",
      label: "Your kernel",
      verb: "Run",
      job: (text) => jobFor({ source: text, settings: this.#form.settings }),
      run: (text, watcher) => this.#run(text, watcher),
      finished: () => revealResult(cell),
    });
    this.#workbench.toolbar.before(this.#form.element);
    this.#workbench.toolbar.append(button("Share", "share", () => this.#share()));
    this.#listen();
    this.#refresh();
    this.#openLink();
  }

  /** @returns {Sketch} */
  get #sketch() {
    return { source: this.#workbench.editor.text, settings: this.#form.settings };
  }

  #listen() {
    const form = this.#form;
    form.addEventListener("run", () => this.#workbench.run());
    form.addEventListener("choose", () => this.#fitForm(form.chosenKernel));
    form.addEventListener("edit", () => this.#changed());
    this.#workbench.draft.addEventListener("change", () => {
      if (isShared(location.hash)) this.#adoptLink();
      this.#refresh();
      clearTimeout(this.#pause);
      this.#pause = setTimeout(() => this.#followTyping(), PAUSE_MS);
    });
    engine.addEventListener("loaded", () => (this.#isCompilerHere = true));
    window.addEventListener("hashchange", () => this.#openLink());
    store.addEventListener("change", () => {
      if (isShared(location.hash)) return;
      form.settings = currentSettings() ?? form.settings;
      this.#refresh();
    });
  }

  /** A link's launch is stored only once the reader has made its text their own. */
  #changed() {
    if (!isShared(location.hash)) makeCurrent(this.#form.settings);
    this.#refresh();
  }

  #refresh() {
    const { source } = this.#sketch;
    this.#form.askForTemplateArguments(mayHaveTemplate(source));
    for (const [example, element] of this.#examples) {
      element.ariaCurrent = String(example.source === source);
    }
    this.#workbench.refresh();
  }

  /**
   * @param {string} source
   * @param {import("../engine.js").Watcher} watcher
   * @returns {Promise<Outcome>}
   */
  async #run(source, watcher) {
    watcher.signal.addEventListener("abort", () => {
      this.#background.abort();
      this.#background = new AbortController();
    });
    const sketch = { source, settings: this.#form.settings };
    const { settings, reply } = await this.#read(sketch, watcher);
    const job = jobFor({ source, settings });
    const asked = JSON.stringify(job);
    if (!reply.parameters) return { asked, reply };
    const problem = problemWith(settings);
    if (problem) return { asked, reply: { status: "wrong", text: problem, html: "", marks: [] } };
    return { asked, reply: await engine.run(job, watcher) };
  }

  #followTyping() {
    if (this.#isCompilerHere && signaturesIn(this.#sketch.source) !== this.#signatures) this.#fitForm();
  }

  /** @param {string} [kernel] */
  #fitForm(kernel) {
    this.#read(this.#sketch, { signal: this.#background.signal, tell() {} }, kernel, false);
  }

  /**
   * Shows what it reads in the form, unless the reader has changed that meanwhile.
   * @param {Sketch} sketch
   * @param {import("../engine.js").Watcher} watcher
   * @param {string} [kernel]
   * @param {boolean} [isAsked] If not, a text that does not compile is still being typed, and changes nothing.
   */
  async #read(sketch, watcher, kernel, isAsked = true) {
    const reading = await readSignature(sketch, watcher, kernel);
    const { kernels, parameters } = reading.reply;
    const isWanted = parameters || isAsked || kernel;
    if (kernels && isWanted && this.#form.settings === sketch.settings) {
      if (parameters) this.#signatures = signaturesIn(sketch.source);
      this.#form.settings = reading.settings;
      this.#form.offer(kernels);
      this.#changed();
    }
    return reading;
  }

  /** @param {Example} example */
  #exampleButton(example) {
    return button(example.title, "example", () => {
      const { draft } = this.#workbench;
      const wasEdited = draft.isEdited;
      this.#forgetLink();
      draft.replace(example.source, "replaced");
      draft.original = example.source;
      this.#form.settings = example.settings;
      this.#workbench.clear();
      if (wasEdited) this.#workbench.notify("The text that was here is kept in History.");
      this.#changed();
    });
  }

  /** The link's text is only shown. The reader's own stays saved until they edit this one. */
  async #openLink() {
    if (!isShared(location.hash)) return;
    const { draft, editor } = this.#workbench;
    try {
      const { source, settings } = await sketchIn(location.hash);
      draft.keep(editor.text, "replaced");
      editor.text = source;
      this.#form.settings = settings;
      this.#workbench.clear();
      this.#workbench.notify(FROM_A_LINK, make("a", { href: location.pathname }, "Back to your own code"));
      this.#refresh();
    } catch (error) {
      this.#forgetLink();
      this.#workbench.notify(messageOf(error));
    }
  }

  #adoptLink() {
    this.#forgetLink();
    makeCurrent(this.#form.settings);
  }

  /** Or a reload would show the link's text again, in place of the reader's changes. */
  #forgetLink() {
    history.replaceState(null, "", location.pathname);
  }

  async #share() {
    let link;
    try {
      link = await linkTo(this.#sketch);
    } catch (error) {
      this.#workbench.notify(messageOf(error));
      return;
    }
    // There is no clipboard on a plain http address.
    const isCopied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    const field = make("input", { type: "text", class: "wb-link", readonly: "", "aria-label": "The link" });
    field.value = link;
    const words = `${isCopied ? "The link is copied" : "Copy this link"}. It holds your code and the launch.`;
    this.#workbench.notify(words + (isInClassSite ? CLASS_WARNING : ""), field);
    field.focus();
    field.select();
  }
}

/**
 * @param {Sketch} sketch
 * @returns {Job}
 */
function jobFor({ source, settings }) {
  return { type: "launch", source, launch: launchOf(settings) };
}

/**
 * Scrolls a little, if the result would start below the window. A reader who has scrolled away is left there.
 * @param {HTMLElement} cell
 */
function revealResult(cell) {
  const { top, height } = find(".wb-live", cell).getBoundingClientRect();
  const unseen = top + Math.min(height, REVEALED_PIXELS) - innerHeight;
  const isWatched = find(".wb-toolbar", cell).getBoundingClientRect().top < innerHeight;
  if (unseen > 0 && isWatched) scrollBy(0, unseen);
}

/** @param {string} source */
function signaturesIn(source) {
  return source.match(SIGNATURES)?.join("\n") ?? "";
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
