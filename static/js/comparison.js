// @ts-check
// The Compare page: it keeps the figures in step with the unsaved changes, and stops a run of fights.
import { PREFIX } from "./drafts.js";
import { clearErrors, handToastOn } from "./feedback.js";

const BUSY = 429;
const BUSY_PAUSE_MS = 2000;

const duels = /** @type {HTMLElement} */ (document.getElementById("duels"));
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
// Under the name of a draft, the unsaved changes are forgotten on signing out.
const storageKey = `${PREFIX}${document.body.dataset.user} ${location.pathname}`;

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

/** Keeps the unsaved changes in the browser, so that they outlast this page. */
function keepChanges() {
  const changes = /** @type {HTMLInputElement} */ (document.getElementById("changes"));
  if (document.getElementById("unsaved-changes")) localStorage.setItem(storageKey, changes.value);
  else localStorage.removeItem(storageKey);
}

/** Has the server list the changes that were being tried when the page was left. */
function restoreChanges() {
  const kept = localStorage.getItem(storageKey);
  if (!kept) return;
  const form = /** @type {HTMLFormElement} */ (document.getElementById("kept-changes"));
  /** @type {HTMLInputElement} */ (form.elements[0]).value = kept;
  form.requestSubmit();
}

addEventListener("load", restoreChanges);
document.addEventListener("undone", followTheRules);
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== document.getElementById("unsaved")) return;
  keepChanges();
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
  localStorage.removeItem(storageKey);
  handToastOn();
  location.reload();
}, true);
