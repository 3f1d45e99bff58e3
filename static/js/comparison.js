// @ts-check
// The Compare page: it keeps the figures in step with the unsaved changes, and stops a run of fights.
import { handToastOn } from "./feedback.js";

const duels = /** @type {HTMLElement} */ (document.getElementById("duels"));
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
  if (target === document.getElementById("unsaved")) followTheRules();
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
