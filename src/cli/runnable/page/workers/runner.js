// A worker that hands each job to the core, and runs clang whenever the core asks.
//
// It decides nothing: the core compiles, simulates, judges and renders. src/browser/exports.rs is
// the other side. It is started from memory, so it can import none of the site's files.

/** Counting a launch, or running it with other arguments, compiles the same text again. */
const MOST_REMEMBERED = 8;

/** @param {FromRunner} message */
function tell(message) {
  postMessage(message);
}

/**
 * Gives a function from an invocation of clang to its outcome, both as JSON.
 * @param {Tools} tools
 */
async function startCompiler(tools) {
  const script = URL.createObjectURL(new Blob([tools.clangScript], { type: "text/javascript" }));
  /** @type {typeof import("./clang.js")} */
  const { startClang } = await import(script);
  const runClang = await startClang(tools.clang);
  /** @param {string} invocation */
  const run = (invocation) => {
    try {
      return { Ok: runClang(JSON.parse(invocation)) };
    } catch (error) {
      return { Err: String(error) };
    }
  };

  /** @type {Map<string, string>} */
  const remembered = new Map();
  return (/** @type {string} */ invocation) => {
    const known = remembered.get(invocation);
    if (known) return known;
    tell({ type: "stage", stage: "compiling" });
    const outcome = run(invocation);
    tell({ type: "stage", stage: "simulating" });
    const json = JSON.stringify(outcome);
    if (outcome.Ok) remembered.set(invocation, json);
    for (const old of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(old);
    return json;
  };
}

/**
 * Each job gets a new instance of the core, since an instance never gives its memory back.
 * @param {WebAssembly.Module} module
 * @param {(invocation: string) => string} clang
 * @param {object} request
 * @returns {FromRunner}
 */
function askCore(module, clang, request) {
  /** The text that the core takes next. */
  let waiting = new Uint8Array();
  /** @type {FromRunner} */
  let ending = { type: "out-of-memory" };
  const memory = () => /** @type {WebAssembly.Memory} */ (core.memory).buffer;
  /** @param {string} text */
  const offer = (text) => (waiting = new TextEncoder().encode(text)).length;
  /** @param {(text: string) => unknown} use */
  const withText = (use) => (/** @type {number} */ at, /** @type {number} */ length) =>
    use(new TextDecoder().decode(new Uint8Array(memory(), at >>> 0, length)));
  const page = {
    take: (/** @type {number} */ at) => new Uint8Array(memory()).set(waiting, at >>> 0),
    clang: withText((invocation) => offer(clang(invocation))),
    reply: withText((json) => (ending = { type: "reply", reply: JSON.parse(json) })),
    panicked: withText((why) => (ending = { type: "failed", message: ourFault(why) })),
  };
  const core = new WebAssembly.Instance(module, { ...unusedImports(module), page }).exports;
  try {
    /** @type {Function} */ (core.answer)(offer(JSON.stringify(request)));
  } catch (error) {
    // Rust stops with this error after a panic, and when it can get no more memory.
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
  }
  return ending;
}

/**
 * The plotting crate brings imports for measuring text in a page. The core never calls them.
 * @param {WebAssembly.Module} module
 */
function unusedImports(module) {
  /** @type {Record<string, WebAssembly.ModuleImports>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => {
      throw new Error(`it called ${name}`);
    };
  }
  return imports;
}

/** @param {unknown} why */
function ourFault(why) {
  return `The simulator failed, which says nothing about your code: ${why}`;
}

/** @param {Tools} tools */
async function start(tools) {
  const clang = await startCompiler(tools);
  const course = JSON.parse(tools.course);
  return (/** @type {Job} */ job) => {
    const exercise = job.type === "check" ? course.exercises[job.exercise] : undefined;
    const cell = job.type === "replay" ? course.cells[job.cell] : undefined;
    return askCore(tools.core, clang, { ...job, exercise, cell });
  };
}

/** @type {Promise<(job: Job) => FromRunner>} */
let started;

self.onmessage = (/** @type {MessageEvent<ToRunner>} */ { data }) => {
  if (data.type === "start") {
    started = start(data.tools);
    return;
  }
  started
    .then((answer) => tell(answer(data)))
    .catch((error) => tell({ type: "failed", message: ourFault(error) }));
};

export {};
