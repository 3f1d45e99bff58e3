// @ts-check
// Remembers where a GM was reading their notes, and has a button lead back there from a map, the route or a fight.
import { showPane } from "./widgets.js";

/** @typedef {{ page: string, block: number }} Place A block is a paragraph or the like, counted from 0. */

const KEY = `bookmark ${document.body.dataset.user} ${document.body.dataset.campaign}`;
const PAUSE_MS = 1500;

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const notes = element("live-notes");
const buttons = document.querySelectorAll("[data-bookmark]");

/** @type {Place | null} */
let place = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
let isReturning = false;
let pause = 0;

const shownPage = () => notes.querySelector("article")?.dataset.key;
const blocks = () => [...notes.querySelectorAll("article > *")];
const isOnStage = () => element("live-view").textContent === "stage" && !element("live-route").childElementCount;

/** Away from the stage, a glance at a pin's or a place's page does not move the bookmark. */
function mark(/** @type {number} */ block) {
  const page = shownPage();
  if (!page || isReturning) return;
  if (place && page !== place.page && !isOnStage()) return;
  place = { page, block };
  sessionStorage.setItem(KEY, JSON.stringify(place));
}

/** Marks the block that is in the middle of what the pane shows. */
function markMiddle() {
  const pane = element("actions").getBoundingClientRect();
  const middle = (Math.max(pane.top, 0) + Math.min(pane.bottom, innerHeight)) / 2;
  const block = blocks().findLastIndex((each) => each.getBoundingClientRect().top < middle);
  if (pane.height && block >= 0) mark(block);
}

/** Away from the stage, the GM scrolls through the notes to reach the controls above, so only a pause counts. */
function scrolled(/** @type {Event} */ event) {
  if (!(event.target instanceof Node) || !event.target.contains(notes)) return;
  clearTimeout(pause);
  if (isOnStage()) markMiddle();
  else pause = setTimeout(markMiddle, PAUSE_MS);
}

function follow() {
  if (shownPage() !== place?.page) mark(0);
  else if (place && isReturning) {
    isReturning = false;
    (blocks()[place.block] ?? notes).scrollIntoView({ block: "center" });
  }
  const isNeeded = place && (!isOnStage() || shownPage() !== place.page);
  for (const button of buttons) button.toggleAttribute("hidden", !isNeeded);
}

/** @param {(page: string) => void} openNotes Asks for a page beside the table. */
export function keepPlace(openNotes) {
  function goBack() {
    if (!place) return;
    isReturning = true;
    openNotes(place.page);
    showPane("panel");
    follow();
  }

  for (const button of buttons) button.addEventListener("click", goBack);
  document.addEventListener("scroll", scrolled, true);
  // Asking for another page ends a return, which never would if its page has been deleted.
  document.addEventListener("click", () => (isReturning = false), true);
  // One update changes several regions, so they are looked at once it is whole.
  for (const name of ["notes", "view", "route"]) {
    element(`live-${name}`).addEventListener("morphed", () => queueMicrotask(follow));
  }
  follow();
  // The GM may have scrolled before this script arrived.
  if (isOnStage()) markMiddle();
}
