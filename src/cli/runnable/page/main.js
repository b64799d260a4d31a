// Starts a page of the runnable site. The book's own scripts have run, and lend their editor.

import { startBar } from "./bar.js";
import { startContents } from "./contents.js";
import { startLesson } from "./lesson.js";
import { address } from "./site.js";

async function keepForOffline() {
  try {
    await navigator.serviceWorker.register(address("offline.js"));
  } catch {
    // There is none on a plain http address, or without storage. Pages then need the network.
  }
}

startBar();
startLesson();
startContents();
keepForOffline();
