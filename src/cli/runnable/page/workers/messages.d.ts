// What the page and its workers say to each other. src/browser/protocol.rs has the core's side.

/** A gzip file in runnable/tools. */
interface Download {
  name: string;
  bytes: number;
  digest: string;
}

/** What a runner needs. The page keeps it, so a runner can start again at once, with no network. */
interface Tools {
  core: WebAssembly.Module;
  /** Clang's modules, by their file names. */
  clang: Record<string, WebAssembly.Module>;
  /** The JavaScript that comes with clang, and then our clang.js. */
  clangScript: string;
  runnerScript: string;
  /** JSON: the exercises' and lessons' launches, with their expected values. */
  course: string;
}

interface ToLoader {
  downloads: Download[];
  from: "storage" | "storage-or-site";
}

type FromLoader =
  | { type: "progress"; doneBytes: number; totalBytes: number }
  | { type: "loaded"; tools: Tools; isKept: boolean }
  | { type: "failed"; message: string };

interface Launch {
  kernel: string;
  grid: number[];
  block: number[];
  /** Bytes of dynamic shared memory. */
  shared?: number;
  arguments: string[];
}

type Job =
  | { type: "check"; source: string; exercise: string }
  | { type: "replay"; source: string; cell: string }
  | { type: "inspect"; source: string; kernel?: string }
  | { type: "launch"; source: string; launch: Launch };

type ToRunner = { type: "start"; tools: Tools } | Job;

type FromRunner =
  | { type: "stage"; stage: "compiling" | "simulating" }
  | { type: "reply"; reply: Reply }
  | { type: "out-of-memory" }
  | { type: "failed"; message: string };

interface Reply {
  /** Only "wrong" blames the code. */
  status: "ok" | "wrong" | "unsupported" | "limit" | "stopped" | "failed";
  /** Made by the core, which escapes the reader's text. Empty if there is only `text` to show. */
  html: string;
  text: string;
  marks: Mark[];
  /** For a check that reached a verdict: `diagnosis` is null for a pass. */
  verdict?: { diagnosis: string | null; message: string };
  /** For "inspect". */
  kernels?: string[];
  parameters?: KernelParameter[];
}

/** A message about one line of the reader's code. Lines and columns count from 1. */
interface Mark {
  severity: "error" | "warning";
  line: number;
  column: number;
  message: string;
}

interface KernelParameter {
  name: string;
  declaration: string;
  is_pointer: boolean;
  is_const: boolean;
  /** Such as "f32". Null for a struct or void. */
  scalar: string | null;
  bytes: number;
}
