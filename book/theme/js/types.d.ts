// What mdBook puts on the page, and what the live server sends.

declare const path_to_root: string;
declare const hljs: {
  highlight(language: string, code: string, ignoreIllegals: boolean): { value: string };
};

interface ServerStatus {
  setup: "working" | "ready" | "failed";
  message: string;
  device: string | null;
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

type LessonEvent =
  | { type: "queued" | "start"; cell: number }
  | { type: "text"; cell: number; stream: "stdout" | "stderr"; text: string }
  | { type: "html"; cell: number; html: string }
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

interface SavedExercise {
  source: string;
  solved: boolean;
  hints: string[];
  hint_count: number;
}
