// Dialogs, panes, parts of a form that depend on a choice, copying, and the GM's keys.
import { handToastOn, toast, words } from "./feedback.js";
import { isEdited } from "./morph.js";
import "./edits.js";

const SENTENCE = 12;
const dialog = document.getElementById("dialog");

/** `data-when="name=a b"` shows a part of a form, and lets it be sent, only while that field is a or b. */
function showChosenParts(root) {
  const chosen = new Map();
  for (const part of root.querySelectorAll("[data-when]")) {
    const [name, values] = part.dataset.when.split("=");
    const form = part.closest("form");
    if (!chosen.has(form)) chosen.set(form, new FormData(form));
    const unwanted = !values.split(" ").includes(chosen.get(form).get(name) ?? "");
    if (part.hidden === unwanted && Boolean(part.disabled) === unwanted) continue;
    part.hidden = part.disabled = unwanted;
    // A part that has been switched off takes its fields out of the form.
    if (part.elements) chosen.delete(form);
  }
}

/** When an update takes the chosen option away, such as a target that has fallen, the suggested one is chosen. */
function keepOneChosen(root) {
  for (const suggested of root.querySelectorAll("form [type=radio][checked]:enabled")) {
    const group = [...suggested.form.elements].filter((radio) => radio.name === suggested.name);
    if (!group.some((radio) => radio.checked && !radio.disabled)) suggested.checked = true;
  }
}

/** Within `data-distinct`, a select that already had the chosen option gets one that nobody has, so the two swap. */
function keepDistinct(changed) {
  if (changed.selectedOptions[0].matches("[data-repeats]")) return;
  const selects = [...changed.closest("[data-distinct]").querySelectorAll("select")];
  const rival = selects.find((select) => select !== changed && select.value === changed.value);
  if (!rival) return;
  const taken = selects.map((select) => select.value);
  rival.value = [...rival.options].find((option) => !taken.includes(option.value)).value;
}

function refreshPreviews(root) {
  for (const preview of root.querySelectorAll("[data-preview]")) {
    const chosen = [...preview.closest("form").elements].some((each) => each.checked !== each.defaultChecked || each.value !== (each.defaultValue ?? each.value));
    if (chosen || !preview.children.length) htmx.trigger(preview, "refresh");
  }
}

/** A reply that is on its way would undo a choice made inside the preview. The change asks for a new one. */
function dropStalePreview({ target }) {
  const preview = target.closest("[data-preview][hx-trigger*=change]");
  if (preview) htmx.trigger(preview, "htmx:abort");
}

/** Esc, a phone's Back and a tap beside the dialog are easy slips, so they ask first if they would lose a sentence. */
function mayClose() {
  const typed = [...dialog.querySelectorAll("textarea, input:not([type]), input[type=text]")].filter(isEdited);
  return typed.map((field) => field.value).join("").length < SENTENCE || confirm(words.discard);
}

function open() {
  showChosenParts(dialog);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[autofocus]")?.focus();
}

document.addEventListener("change", ({ target }) => target.form && showChosenParts(target.form), true);
document.addEventListener("change", ({ target }) => target.matches("[data-distinct] select") && keepDistinct(target));
document.addEventListener("change", dropStalePreview, true);
document.addEventListener("morphed", ({ target }) => {
  keepOneChosen(target);
  showChosenParts(target);
  refreshPreviews(target);
});
document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "dialog-body" && open());
document.addEventListener("htmx:afterSettle", ({ target }) => target.id === "dialog-body" && refreshPreviews(dialog));
dialog.addEventListener("mousedown", ({ target, detail }) => target === dialog && detail < 2 && mayClose() && dialog.close());
dialog.addEventListener("cancel", (event) => mayClose() || event.preventDefault());
showChosenParts(document);

// A page with no live regions shows a change by loading again.
document.addEventListener("sent", () => {
  if (!document.querySelector("[data-reload]")) return;
  handToastOn();
  location.reload();
});

// navigator.clipboard does not exist over plain HTTP. If this fails too, the text is left selected.
function copy(field) {
  field.select();
  if (document.execCommand("copy")) toast(words.copied);
}

export function showPane(pane) {
  document.querySelector("[data-pane]").dataset.pane = pane;
  for (const tab of document.querySelectorAll(".tabs [data-shows]")) tab.setAttribute("aria-pressed", tab.dataset.shows === pane);
}

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(target)) menu.open = false;
  const button = target.closest("button");
  if (!button) return;
  const { dataset } = button;
  if ("close" in dataset) dialog.close();
  if ("print" in dataset) print();
  if (dataset.copy) copy(document.getElementById(dataset.copy));
  if (dataset.shows) showPane(dataset.shows);
  if (dataset.template) {
    document.getElementById("dialog-body").replaceChildren(document.getElementById(dataset.template).content.cloneNode(true));
    open();
  }
});

// Enter in a filled field with `data-enter` presses the button of that id, instead of the form's first.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || event.defaultPrevented || !field.dataset.enter || !field.value.trim()) return;
  event.preventDefault();
  // htmx sends a button's value only after a click on it, which requestSubmit does not make.
  document.getElementById(field.dataset.enter).click();
});

// By the key's position, so that the keys work with an input method switched on.
document.addEventListener("keydown", (event) => {
  // A dialog's field keeps the focus for a moment after the dialog has closed.
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])") && !dialog.contains(event.target);
  if (typing || dialog.open || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-hotkey~="${event.key === "?" ? "Slash" : event.code}"]`);
  if (!control || control.closest("details:not([open], .menu)")) return;
  event.preventDefault();
  control.click();
});
