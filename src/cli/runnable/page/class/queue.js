// What is waiting to be sent to the class. It is in storage, so it outlasts the page.
//
// Everything has an id, and the server ignores a second copy. So any tab may send anything, any
// number of times, and an entry is removed only when the server has answered for it.

import { keysStarting, read, remove, write } from "../store.js";
import { STORED, token } from "./server.js";

const REPORT = `${STORED}report:`;
const HAND = `${STORED}hand`;
/** Marks an exercise whose pass the server has, or will get. */
const PASS = `${STORED}pass:`;
const MOST_MESSAGE_BYTES = 8 << 10;
const MOST_NOTE_CHARACTERS = 200;

/** @param {CheckReport | Hand} entry */
const hasId = (entry) => typeof entry.id === "string";

/** @param {Omit<CheckReport, "id">} report */
export function queueReport(report) {
  const id = token();
  const { read: fitting } = new TextEncoder().encodeInto(report.message, new Uint8Array(MOST_MESSAGE_BYTES));
  write(REPORT + id, { ...report, id, message: report.message.slice(0, fitting) });
  if (report.diagnosis === null) write(PASS + report.exercise, true);
}

/** Oldest first. */
export function waitingReports() {
  const stored = keysStarting(REPORT).map((key) => /** @type {CheckReport | null} */ (read(key, hasId)));
  const reports = stored.filter((report) => report !== null);
  return reports.sort((one, other) => one.made_at_micros - other.made_at_micros);
}

/** @param {CheckReport} report */
export function forgetReport(report) {
  remove(REPORT + report.id);
}

/** @param {string} exercise */
export function isPassReported(exercise) {
  return read(PASS + exercise, Boolean) !== null;
}

/** @param {string[]} onServer The exercises that the server has as solved. */
export function setReportedPasses(onServer) {
  const waiting = waitingReports().filter(({ diagnosis }) => diagnosis === null);
  for (const key of keysStarting(PASS)) remove(key);
  for (const exercise of [...onServer, ...waiting.map((report) => report.exercise)]) {
    write(PASS + exercise, true);
  }
}

/**
 * Only the latest wish matters, so it replaces one that is still waiting.
 * @param {boolean} raised
 * @param {string} note
 */
export function queueHand(raised, note) {
  const oneLine = note.replace(/\p{Cc}/gu, " ");
  write(HAND, { id: token(), raised, note: [...oneLine].slice(0, MOST_NOTE_CHARACTERS).join("") });
}

export function waitingHand() {
  return /** @type {Hand | null} */ (read(HAND, hasId));
}

/** @param {Hand | null} hand If a later one is waiting by now, that stays. */
export function forgetHand(hand) {
  if (hand && waitingHand()?.id === hand.id) remove(HAND);
}
