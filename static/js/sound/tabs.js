// @ts-check
// Of the tabs in one browser that could play a campaign's sound, only one may, or they would echo.
// A tab says that it wants to, and goes ahead unless one with a better claim answers. A closed or frozen tab cannot.
// Web Locks would do this, but a server on a home network has no HTTPS, and so its pages have no locks.

const ANSWER_MS = 250;

/** @typedef {{hasMusic: boolean, opened: number}} Claim */
/** @typedef {"asking" | "ours" | "theirs"} Turn */

const channel = new BroadcastChannel(`sound ${document.body.dataset.campaign}`);
const opened = performance.timeOrigin + Math.random();
/** @type {Claim | null} */
let claim = null;
let timer = 0;

/** @type {Turn} */
export let turn = "asking";
/** This sends a `change` event when the turn has changed. */
export const turns = new EventTarget();

/** @param {Turn} next */
function setTurn(next) {
  clearTimeout(timer);
  turn = next;
  turns.dispatchEvent(new Event("change"));
}

/**
 * A tab with music comes first, and then the older one, so that opening a tab never interrupts another.
 * @param {Claim} one
 * @param {Claim} other
 */
function isBetter(one, other) {
  if (one.hasMusic !== other.hasMusic) return one.hasMusic;
  return one.opened < other.opened;
}

function ask() {
  if (!claim) return;
  channel.postMessage(claim);
  clearTimeout(timer);
  timer = setTimeout(() => setTurn("ours"), ANSWER_MS);
}

/** Lets another tab take over. */
export function withdraw() {
  if (!claim) return;
  claim = null;
  turn = "asking";
  clearTimeout(timer);
  channel.postMessage(null);
}

/** @param {boolean} hasMusic */
export function wantTurn(hasMusic) {
  if (claim?.hasMusic === hasMusic) return;
  // A claim that has become weaker may now lose, so the others are invited to ask again.
  if (claim?.hasMusic) channel.postMessage(null);
  claim = { hasMusic, opened };
  ask();
}

/** @param {MessageEvent<Claim | null>} message */
channel.onmessage = ({ data: theirs }) => {
  if (!claim) return;
  if (!theirs) ask();
  else if (isBetter(theirs, claim)) setTurn("theirs");
  else channel.postMessage(claim);
};
// A tab that has crashed or gone to sleep says no goodbye.
document.addEventListener("visibilitychange", () => document.hidden || ask());
