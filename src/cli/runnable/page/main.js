// Starts a page of the runnable site. The book's own scripts have run, and lend their editor.

import { startBar } from "./bar.js";
import { startClass } from "./class/class.js";
import { isInClassSite } from "./class/server.js";
import { startContents } from "./contents.js";
import { startLesson } from "./lesson.js";
import { Playground } from "./playground/playground.js";
import { address } from "./site.js";
import { startTransfer } from "./transfer/transfer.js";

async function keepForOffline() {
  try {
    await navigator.serviceWorker.register(address("offline.js"));
  } catch {
    // There is none on a plain http address, or without storage. Pages then need the network.
  }
}

const actions = startBar();
startLesson();
for (const place of findAll("#wb-playground")) new Playground(place);
for (const place of findAll("#wb-transfer")) startTransfer(place);
if (isInClassSite) startClass(actions);
startContents();
keepForOffline();
