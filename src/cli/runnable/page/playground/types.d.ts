// A launch as the playground's form holds it. Storage, links and exported files hold the same.

/** Every field is as it was typed, and may make no sense yet. */
interface Settings {
  kernel: string;
  /** What goes between < and > after the name of a template. */
  templateArguments: string;
  grid: string;
  block: string;
  shared: string;
  arguments: Argument[];
  /** Whether the page chose some of it, and the reader has not changed any since. */
  isGuessed: boolean;
}

type Fill = "rand" | "iota" | "zeros" | "empty" | "list";

interface Argument {
  /** Such as "const float* in". */
  declaration: string;
  /** Null for a number or a struct. */
  fill: Fill | null;
  /** The value, the buffer's length, or the list's values. */
  text: string;
}

/** All that a run depends on. */
interface Sketch {
  source: string;
  settings: Settings;
}

interface Example extends Sketch {
  title: string;
}
