// What the page reads from its own HTML, and what it keeps in the browser.

interface Site {
  downloads: Download[];
  /** The kernel exercises, in course order. */
  exercises: { id: string; title: string; lesson: string }[];
  /** For each CUDA cell of this page that has launches: its name, by its number. */
  cells: Record<string, string>;
}

interface StoredText {
  text: string;
  /** Milliseconds since 1970. */
  at: number;
}

type Why = "edited" | "ran" | "passed" | "failed" | "reset" | "restored" | "other-tab" | "replaced" | "imported";

interface KeptVersion extends StoredText {
  why: Why;
}

/** The same fields as in a workspace's progress.json. */
interface Progress {
  solved: boolean;
  checks: number;
  hints: number;
  saw_solution: boolean;
}

/** A reply, with the request that it answers, as JSON. */
interface Outcome {
  asked: string;
  reply: Reply;
}
