// @ts-check
// The Compare page: it keeps the figures in step with the unsaved changes, and stops a run of fights.
import { clearErrors, handToastOn } from "./feedback.js";

const BUSY = 429;
const BUSY_PAUSE_MS = 2000;

const duels = /** @type {HTMLElement} */ (document.getElementById("duels"));
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
let isSaved = false;

/** Abandons the batch that is being played. Since each answer asks for the next batch, that ends the run. */
function stopFights() {
  htmx.trigger(duels, "htmx:abort");
}

document.getElementById("stop-fights")?.addEventListener("click", () => {
  stopFights();
  const nextStep = document.querySelector("#next-batch button") ?? document.querySelector("#fight-request .primary");
  /** @type {HTMLElement} */ (nextStep).focus();
});

/** Throws away the fights that were played by other rules, and asks for new charts. */
function followTheRules() {
  stopFights();
  duels.replaceChildren();
  document.body.dispatchEvent(new Event("tried"));
}

document.addEventListener("undone", followTheRules);
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== document.getElementById("unsaved")) return;
  dialog.close();
  followTheRules();
});

document.addEventListener("htmx:beforeRequest", ({ target }) => clearErrors(target));

// The server may still be playing a batch that was abandoned, so the charts wait their turn.
document.getElementById("chart-request")?.addEventListener("htmx:responseError", (event) => {
  const { xhr } = /** @type {CustomEvent} */ (event).detail;
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (xhr.status === BUSY) setTimeout(() => form.requestSubmit(), BUSY_PAUSE_MS);
});

// This event does not bubble, so it is caught on its way down.
document.addEventListener("answered", ({ target }) => {
  const isSaving = target === document.getElementById("save-changes");
  if (!isSaving) return;
  isSaved = true;
  handToastOn();
  location.reload();
}, true);

addEventListener("beforeunload", (event) => {
  if (document.getElementById("unsaved-changes") && !isSaved) event.preventDefault();
});
