// What mdBook puts on the page, and what the live server sends.

declare const path_to_root: string;
declare const hljs: {
  highlight(language: string, code: string, ignoreIllegals: boolean): { value: string };
};

interface ServerStatus {
  setup: "working" | "ready" | "failed";
  message: string;
  device: string | null;
  is_simulator: boolean;
  can_submit?: boolean;
  in_class?: boolean;
}

/** The learner, as the class server has them. */
interface Standing {
  hand_raised: boolean;
  removed: boolean;
}

interface CellRequest {
  cell: number;
  kind: string;
  source: string;
  exercise?: string;
  submit?: boolean;
}

type CellState = "idle" | "queued" | "running" | "ok" | "error" | "skipped";

/** The code that a run saw: the cell's own, and that of the code cells above it. */
interface RanCode {
  source: string;
  above: string[];
}

type LessonEvent =
  | { type: "queued"; cell: number }
  | ({ type: "start"; cell: number } & RanCode)
  | { type: "text"; cell: number; stream: "stdout" | "stderr"; text: string }
  | { type: "html"; cell: number; html: string; shows_recording: boolean }
  | { type: "done"; cell: number; status: "ok" | "error" | "skipped" }
  | { type: "restarted"; cell: number | null; message: string };

interface EventBatch {
  epoch: string;
  next: number;
  events: LessonEvent[];
}

interface ExerciseList {
  exercises: { id: string; title: string; lesson: string; solved: boolean }[];
}

interface Saved {
  source: string;
  versions: number;
  undo: string | null;
}

interface Version {
  number: number;
  id: string;
  time: string;
  description: string;
  changes: string[];
  source: string;
}

interface TextHistory {
  /** As `warpbook history` takes it. Missing if the text is in no workspace. */
  name?: string;
  versions: Version[];
}

interface HelpGiven {
  solved: boolean;
  /** The markup of those that have been revealed. */
  hints: string[];
  hint_count: number;
}

interface SavedExercise extends Saved, HelpGiven {}

/** Where an exercise's help comes from. */
interface Helper {
  revealHint(): unknown;
  /** Its markup, or nothing after a failure that has been shown. */
  revealSolution(): Promise<string | undefined>;
}
